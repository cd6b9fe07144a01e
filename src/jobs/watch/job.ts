// One pass over many sites: what has changed since the last?

import pMap from "p-map";
import * as z from "zod/mini";
import { type Cause, compareSites, isHarmful, type PageChange, type Surveyed } from "../../compare/compare.ts";
import { groupBy, uniqueBy } from "../../core/collections.ts";
import { CanicrawlError } from "../../core/errors.ts";
import { WATCH_LIMITS } from "../../core/limits.ts";
import { typedUrl } from "../../core/site.ts";
import { clip, count, figure } from "../../core/text.ts";
import { hrefOf } from "../../core/url.ts";
import { crawlInput, Survey, type SurveyOptions } from "../../crawl/crawl.ts";
import { openTarget, type Target } from "../../crawl/source.ts";
import { isActionLink } from "../../page/actions.ts";
import { NOT_PROVED } from "../../proof/budget.ts";
import type { Change } from "../../proof/diff.ts";
import { writtenPath } from "../../url-list/row.ts";
import { callback, type InputFile, listSource, texts } from "../input.ts";
import { defineJob, type Env, foundIf, incomplete } from "../job.ts";
import { NO_SITE, SkipLog, type Skipped } from "../skips.ts";
import { openList } from "../sources.ts";
import { patient } from "./retries.ts";

/** What is kept of one site between runs. */
export interface SiteState {
  baseline: InputFile | undefined;
  /** The last run failed, and that was delivered. */
  isFailing: boolean;
  save(lines: string[]): Promise<void>;
  setFailing(isFailing: boolean): Promise<void>;
}

export interface WatchedSite {
  site: string;
  state: "first" | "same" | "changed" | "failed";
  /** Of robots.txt, and of the pages. */
  changes: Change[];
  pages: PageChange[];
  causes: Cause[];
  /** A page was lost, or a verdict of robots.txt changed. */
  isHarmful: boolean;
  /** What could not be checked. */
  failure: string | null;
  /** There is something to tell that has not been delivered before. */
  isNews: boolean;
  /** When the baseline was made. */
  since: string | null;
  checked: number;
}

export interface Watch extends Skipped {
  sites: WatchedSite[];
}

interface Pass {
  result: WatchedSite;
  /** The new baseline, where there is to be one. */
  lines?: string[];
}

const NOTHING = {
  changes: [],
  pages: [],
  causes: [],
  isHarmful: false,
  failure: null,
  isNews: false,
  since: null,
  checked: 0,
};

async function surveyed(target: Target, options: SurveyOptions, env: Env): Promise<Surveyed> {
  const survey = new Survey(target, options, env);
  const site = await survey.finish();
  survey.rules.known();
  return { survey, site };
}

async function checkSite(
  site: string,
  typed: URL[],
  state: SiteState,
  options: SurveyOptions,
  env: Env,
): Promise<Pass> {
  const before = state.baseline && (await surveyed(await openTarget(state.baseline, undefined, env), {}, env));
  const live = await openTarget(site, undefined, env);
  const silent: string[] = [];
  const gatherer = patient(live.gatherer, before?.survey.target.gatherer, (url, cause) =>
    silent.push(`${clip(hrefOf(url))}: ${cause}`),
  );
  // A site that sends its home page to www is watched there, and so are its typed URLs.
  const home = before?.survey.home.origin ?? site;
  // A baseline that was made without credentials may hold links that now act.
  const mayAct = live.hasCredentials && !before?.survey.target.hasCredentials;
  const known = before?.site.pages.filter(({ url, inSitemap }) => !mayAct || inSitemap || !isActionLink(new URL(url)));
  const first = uniqueBy(
    [...typed.map((url) => hrefOf(url).replace(site, home)), ...(known?.map(({ url }) => url) ?? [])],
    String,
  ).map((url) => ({ url }));
  const lines: string[] = [];
  const maxPages = before ? first.length + 1 : Math.max(options.maxPages ?? WATCH_LIMITS.pages, first.length + 1);
  const after = await surveyed(
    { ...live, gatherer },
    { ...options, first, maxPages, isFixed: before !== undefined, record: (line) => lines.push(line) },
    env,
  );
  const changes = before && (await compareSites(before, after));
  after.survey.recorder?.end();

  const unanswered =
    silent.length > 0 ? `${count(silent.length, "page")} could not be checked, such as ${silent.sort()[0]}.` : null;
  const failure = changes?.equivalent === null ? NOT_PROVED : (unanswered ?? after.survey.extent.notAsked ?? null);
  const shared = { ...NOTHING, site, failure, checked: after.site.pages.length };
  if (!before || !changes) {
    const isUsable = after.site.pages[0]?.reason !== "unreachable" && after.survey.extent.stoppedBy !== "down";
    return isUsable
      ? { result: { ...shared, state: "first" }, lines }
      : { result: { ...shared, failure: failure ?? "It answers with errors.", state: "failed" } };
  }
  const isChanged = changes.changes.length + changes.pages.length > 0;
  const { pages, causes } = changes;
  const result = {
    ...shared,
    changes: changes.changes,
    pages,
    causes,
    isHarmful: isHarmful(changes),
    since: before.survey.target.saved?.date ?? null,
  };
  const isNew =
    isChanged ||
    after.site.pages.length > before.site.pages.length ||
    after.survey.rules.bytes !== before.survey.rules.bytes;
  return {
    result: { ...result, state: isChanged ? "changed" : failure ? "failed" : "same" },
    // What a crawl that ended early did not reach must not drop out of the baseline.
    lines: isNew && !after.survey.crawl.stoppedBy ? lines : undefined,
  };
}

export const watchJob = defineJob({
  input: z.object({
    sites: z._default(texts, []),
    list: z.optional(listSource),
    maxPages: crawlInput.maxPages,
    render: crawlInput.render,
    stateOf: callback<(origin: string) => SiteState>(),
    /** No state moves on until this has ended well, so no alert is lost. */
    deliver: callback<(watch: Watch) => Promise<void>>(),
  }),

  async run({ sites, list, stateOf, deliver, ...options }, env): Promise<Watch> {
    const urls = sites.map(typedUrl);
    const skips = new SkipLog();
    for await (const batch of list ? (await openList(list, null, env)).batches : []) {
      for (const row of batch) {
        if (row.target?.origin) urls.push(new URL(row.target.origin + writtenPath(row)));
        else skips.add(row, row.target ? NO_SITE : row.why);
      }
    }
    const bySite = [...groupBy(urls, ({ origin }) => origin)];
    if (bySite.length === 0 || bySite.length > WATCH_LIMITS.sites)
      throw new CanicrawlError("invalid-input", `Give from 1 to ${figure(WATCH_LIMITS.sites)} sites to watch.`);

    const pending: (() => Promise<void>)[] = [];
    const watchOne = async ([site, typed]: [string, URL[]]): Promise<WatchedSite> => {
      const state = stateOf(site);
      const { result, lines } = await checkSite(site, typed, state, options, {
        ...env,
        progress: (message) => env.progress(`${site}: ${message}`),
      }).catch((error): Pass => {
        if (!(error instanceof CanicrawlError) || error.code === "overloaded") throw error;
        return { result: { ...NOTHING, site, state: "failed", failure: error.message } };
      });
      const isNews = result.isHarmful || (result.failure !== null && !state.isFailing);
      const moveOn = async (): Promise<void> => {
        if (lines) await state.save(lines);
        await state.setFailing(result.failure !== null);
      };
      if (isNews) pending.push(moveOn);
      else await moveOn();
      return { ...result, isNews };
    };
    const watch = {
      sites: await pMap(bySite, watchOne, { concurrency: WATCH_LIMITS.sitesAtOnce }),
      ...skips.summary(),
    };
    await deliver(watch);
    await Promise.all(pending.map((moveOn) => moveOn()));
    return watch;
  },

  outcome({ sites, skipped: [skip] }) {
    const failed = sites.filter(({ failure }) => failure);
    if (sites.some((site) => site.isHarmful)) return foundIf(true);
    if (failed.length > 0)
      return incomplete(`${figure(failed.length)} of ${count(sites.length, "site")} could not be checked in full.`);
    return skip ? incomplete(`Row ${skip.row} of the list was not watched: ${skip.why}.`) : foundIf(false);
  },
});
