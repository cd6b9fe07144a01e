// Does each old URL lead where the map says?

import pMap from "p-map";
import * as z from "zod/mini";
import { type Hop, isPermanentHop, judgeVisit, type PageResult } from "../../checks/page/judge.ts";
import { unique } from "../../core/collections.ts";
import { ChoiceNeeded } from "../../core/errors.ts";
import { wasNotRequested } from "../../core/fetcher.ts";
import { FETCH_LIMITS } from "../../core/limits.ts";
import { isLocalName, typedUrl } from "../../core/site.ts";
import { count, figure } from "../../core/text.ts";
import { addressOf, pathOf, urlOf } from "../../core/url.ts";
import { renderPlan } from "../../crawl/render-plan.ts";
import { actionsOn, visit } from "../../crawl/visit.ts";
import { GOOGLEBOT } from "../../crawlers/select.ts";
import { bulkOf } from "../../site/coverage.ts";
import type { Env } from "../../site/env.ts";
import { Site } from "../../site/site.ts";
import { origin, renderInput } from "../input.ts";
import { defineJob } from "../job.ts";
import { isSkip, type Skip, withoutSkips } from "../skips.ts";
import { type MapRow, mapRow, mapSource, readMap } from "./map.ts";
import { assessRedirects, type RedirectReport, type RedirectResult, redirectReport } from "./result.ts";

function outcomeOf(
  { expected }: MapRow,
  { reason, finalState, hops, redirected }: PageResult,
): RedirectResult["outcome"] {
  const isExpected = ({ url }: Hop): boolean =>
    (expected?.startsWith("/") ? pathOf(url) : addressOf(urlOf(url))) === expected;
  // A redirect that leaves a preview is not followed, so its target is assumed to be indexable.
  const ending = reason === "leaves-site" ? "indexable" : finalState;
  if (ending === "http-error" || ending === "unknown") return "broken";
  if (ending !== "indexable") return "not-indexable";
  if (expected !== null && !hops.slice(Number(redirected)).some(isExpected))
    return redirected ? "wrong-target" : "no-redirect";
  if (!hops.every(isPermanentHop)) return "temporary";
  return hops.length > 2 ? "chain" : "right";
}

/** Decides which of the two origins is the preview. If only one is local, it is that one; otherwise `site`. */
function previewOf(address: string, site: string | null): [preview: string, address: string] {
  if (!site || site === address) throw new ChoiceNeeded(`Where is the preview that will be ${address}?`, "origin");
  const [isAddressLocal, isSiteLocal] = [address, site].map((each) => isLocalName(new URL(each).hostname));
  return isAddressLocal && !isSiteLocal ? [address, site] : [site, address];
}

export const redirectsJob = defineJob({
  input: z.object({
    /** A list, or rows that were read from one. */
    map: z.union([mapSource, z.array(mapRow)]),
    origin,
    /** The address that the preview at `origin` will have. */
    as: origin,
    render: renderInput,
  }),

  async run(input, env: Env<RedirectResult>): Promise<RedirectReport> {
    const { web, now, progress } = env;
    const map = Array.isArray(input.map)
      ? { rows: input.map, skipped: [], skippedCount: 0, omissions: [] }
      : await readMap(input.map, input.origin ?? input.as, env);
    const moved = input.as
      ? previewOf(input.as, input.origin ?? bulkOf(map.rows.map(({ from }) => URL.parse(from)?.origin)))
      : undefined;
    const site = moved ? new Site(web.preview(...moved)) : web.live;
    const atAddress = (url: string): string =>
      moved && url.startsWith(`${moved[0]}/`) ? moved[1] + url.slice(moved[0].length) : url;
    let done = 0;
    const checkRow = async ({ row, from, expected }: MapRow): Promise<RedirectResult | Skip> => {
      const pair = { row, from: atAddress(from), expected: expected && atAddress(expected) };
      const options = {
        crawler: GOOGLEBOT,
        now,
        isOneOfMany: true,
        fetchesBlocked: false,
        render: renderPlan(input.render, "shells"),
        leaves: actionsOn(web, moved && new URL(moved[0])),
      };
      const visited = await visit(site, typedUrl(pair.from), options);
      const page = judgeVisit(visited);
      progress(`Checked ${figure(++done)} of ${count(map.rows.length, "row")}`);
      const { last } = visited;
      if (last.kind === "failed" && wasNotRequested(last.failure))
        return { row, text: pair.from, why: last.failure.cause };
      return {
        ...pair,
        finalUrl: page.finalUrl,
        outcome: outcomeOf(pair, page),
        reason: page.reason,
        finalState: page.finalState,
        summary: page.summary,
        hops: page.hops,
      };
    };
    // Under a Crawl-delay rows run one at a time, so that a job that times out still has some finished rows.
    const origins = unique(map.rows.map(({ from }) => typedUrl(atAddress(from)).origin));
    const rules = origins.length === 1 ? await site.rules(origins.join()) : null;
    const concurrency = rules && web.crawlDelay(rules) > 0 ? 1 : FETCH_LIMITS.sites;
    const all = await pMap(map.rows, checkRow, { concurrency });
    const results = withoutSkips(all);
    await env.rows(results);
    return redirectReport(results, map, all.filter(isSkip));
  },

  assess: assessRedirects,
});
