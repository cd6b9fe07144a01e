// Checks many sites once, and reports what has changed since the last run.

import pMap from "p-map";
import * as z from "zod/mini";
import { groupBy, unique } from "../../core/collections.ts";
import { CanicrawlError } from "../../core/errors.ts";
import { reaches } from "../../core/finding.ts";
import { WATCH_LIMITS } from "../../core/limits.ts";
import { type Assessment, decide, errorIf, type Omission, type Outcome } from "../../core/outcome.ts";
import { typedUrl } from "../../core/site.ts";
import { figure } from "../../core/text.ts";
import { hrefOf } from "../../core/url.ts";
import { partOf } from "../../crawl/source.ts";
import { writtenPath } from "../../url-list/row.ts";
import { comparisonThreshold } from "../compare-crawls.ts";
import { callback, crawlInput, flag, listSource, texts } from "../input.ts";
import { defineJob } from "../job.ts";
import { NO_SITE, SkipLog, type Skipped } from "../skips.ts";
import { openList } from "../sources.ts";
import type { WatchedSite } from "./news.ts";
import { harmIn } from "./sentences.ts";
import { watchSite } from "./site.ts";
import type { SiteState } from "./state.ts";

export interface Watch extends Skipped {
  sites: WatchedSite[];
}

/** Sends the news. A site's state moves on only once `onTold` has its name, so no alert is lost. */
export type Deliver = (watch: Watch & Outcome, onTold: (sites: readonly string[]) => Promise<void>) => Promise<void>;

/** Groups URLs by site. With `byPath`, a URL with a path is a site of its own. */
function bySite(urls: readonly URL[], byPath: boolean): [site: string, typed: URL[]][] {
  const siteOf = (url: URL): string => {
    const { home, start = home } = partOf(url);
    return byPath && home.pathname !== "/" ? hrefOf(start) : url.origin;
  };
  return [...groupBy(urls, siteOf)];
}

function assessWatch({ sites, omissions }: Watch): Assessment {
  const failed = sites.flatMap(({ site, failure }): Omission[] =>
    failure
      ? [{ kind: "unjudged", cause: "failed", count: 1, unit: "site", reason: `${site}: ${failure}`, examples: [site] }]
      : [],
  );
  return {
    judged: sites.length - failed.length,
    omissions: [...failed, ...omissions],
    findings: errorIf(sites.some((site) => site.isHarmful)),
    isUncertain: sites.some(
      ({ pages, findings }) => pages.some(({ change }) => change !== "gained") || reaches(findings, "warning"),
    ),
  };
}

export const watchJob = defineJob({
  input: z.object({
    sites: z._default(texts, []),
    list: z.optional(listSource),
    maxPages: crawlInput.maxPages,
    render: crawlInput.render,
    byPath: flag,
    storeFor: callback<(site: string) => SiteState>(),
    deliver: callback<Deliver>(),
    ...comparisonThreshold,
  }),

  async run({ sites, list, byPath, storeFor, deliver, ...options }, env): Promise<Watch> {
    const urls = sites.map(typedUrl);
    const skips = new SkipLog();
    for await (const batch of list ? (await openList(list, null, env)).batches : []) {
      for (const row of batch) {
        if (row.target?.origin) urls.push(new URL(row.target.origin + writtenPath(row)));
        else if (row.target) skips.add(row, { ...NO_SITE, choose: undefined });
        else skips.add(row, { kind: "unjudged", why: row.why });
      }
    }
    const watched = bySite(urls, byPath);
    if (watched.length === 0 || watched.length > WATCH_LIMITS.sites)
      throw new CanicrawlError("invalid-input", `Give from 1 to ${figure(WATCH_LIMITS.sites)} sites to watch.`);

    const pending = new Map<string, Record<"onTold" | "onUnsent", () => Promise<void>>>();
    const watchOne = async ([site, typed]: [string, URL[]]): Promise<WatchedSite> => {
      const state = storeFor(site);
      const progress = (message: string): void => env.progress(`${site}: ${message}`);
      const { result, told, lines } = await watchSite(site, typed, state, options, { ...env, progress });
      const onTold = (): Promise<void> => state.save(told, lines);
      const unsent = unique([...(state.told.unsent ?? []), ...(result.isHarmful ? harmIn(result) : [])]);
      const onUnsent = async (): Promise<void> => {
        if (unsent.length > 0) await state.save({ ...state.told, unsent }, undefined);
      };
      if (result.isNews) pending.set(site, { onTold, onUnsent });
      else await onTold();
      return result;
    };
    const watch = {
      sites: await pMap(watched, watchOne, { concurrency: WATCH_LIMITS.sitesAtOnce }),
      ...skips.summary(),
    };
    await deliver({ ...watch, ...decide(assessWatch(watch)) }, async (told) => {
      for (const site of told) {
        await pending.get(site)?.onTold();
        pending.delete(site);
      }
    }).catch(async (error) => {
      // The first error is the one to report. A run that has lost its lock cannot save either.
      for (const { onUnsent } of pending.values()) await onUnsent().catch(() => {});
      throw error;
    });
    return watch;
  },

  assess: assessWatch,
});
