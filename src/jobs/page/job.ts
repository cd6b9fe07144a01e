// Can these pages be indexed?

import { pMapIterable } from "p-map";
import * as z from "zod/mini";
import { isIndexable, judgeVisit, PAGE_RULES, type PageResult } from "../../checks/page/judge.ts";
import { CanicrawlError } from "../../core/errors.ts";
import { reaches } from "../../core/finding.ts";
import { FETCH_LIMITS, PAGE_LIMITS } from "../../core/limits.ts";
import { count, figure } from "../../core/text.ts";
import {
  isSampled,
  NO_RENDERING,
  type RenderPlan,
  type RenderTally,
  renderInput,
  renderPlan,
  tallied,
} from "../../crawl/render-plan.ts";
import { actionsOn, visit } from "../../crawl/visit.ts";
import { nearMisses } from "../../crawlers/select.ts";
import { toBytes } from "../../robots/bytes.ts";
import { Coverage } from "../../site/coverage.ts";
import { type ListInfo, type Row, typedRows, writtenPath } from "../../url-list/row.ts";
import { callback, file, listSource, oneCrawler, origin, robotsSource, texts, url } from "../input.ts";
import { defineJob, type Env, foundIf, incomplete } from "../job.ts";
import { isSkip, NO_SITE, type Skip, SkipLog, type Skipped } from "../skips.ts";
import { openList, optionalRobots } from "../sources.ts";
import { threshold, withoutIgnored } from "../threshold.ts";
import { checkFile } from "./file.ts";

export interface CheckedPage extends PageResult {
  /** Clicks or traffic, where the list has them. */
  value?: number;
}

export interface PageSummary extends Skipped {
  crawler: string;
  checked: number;
  /** URLs that can be indexed themselves, and those that redirect to a page that can. */
  indexable: number;
  redirecting: number;
  /** Of both, those where some finding says that the verdict may be otherwise. */
  uncertain: number;
  /** URLs that lead to no such page, or have a finding at the threshold. */
  failed: number;
  /** URLs that could not be checked, and why the first could not. */
  unreachable: number;
  firstUnreachable: string | null;
  ignored: number;
  scripts: RenderTally;
  list?: ListInfo;
}

/** Results that may wait behind a slow site, while other sites go on. */
const WAITING_RESULTS = 5000;

async function allRows(typed: Row[], batches: AsyncIterable<Row[]> | undefined): Promise<Row[]> {
  const rows = [...typed];
  for await (const batch of batches ?? []) {
    for (const row of batch) rows.push(row);
    if (rows.length > PAGE_LIMITS.urls)
      throw new CanicrawlError(
        "too-large",
        `The list is past the limit of ${figure(PAGE_LIMITS.urls)} rows for the page check.`,
      );
  }
  return rows;
}

async function handOverScreenshot(
  { rendering }: PageResult,
  take: (png: Uint8Array) => unknown,
  { notice }: Env,
): Promise<void> {
  if (!rendering?.screenshot)
    return notice(
      `There is no screenshot, as no page was drawn.${rendering?.ran === false ? ` ${rendering.why ?? ""}` : ""}`,
    );
  await take(toBytes(atob(rendering.screenshot)));
  rendering.screenshot = undefined;
}

export const pageJob = defineJob({
  input: z.object({
    urls: z.pipe(z._default(texts, []), z.transform(typedRows)),
    list: z.optional(listSource),
    /** HTML, and the URL that it will have. */
    files: z._default(z.array(file), []),
    address: z.optional(url),
    /** Stands in for one origin's file. Other origins are judged by their own. */
    robots: z.optional(robotsSource),
    crawler: oneCrawler,
    origin,
    render: renderInput,
    /** Takes a PNG of the one page, which is rendered for that. */
    screenshot: z.optional(callback<(png: Uint8Array) => unknown>()),
    ...threshold(PAGE_RULES),
  }),

  async run(input, env: Env<CheckedPage | Skip>): Promise<PageSummary> {
    const { crawler, files, address } = input;
    const { now, web } = env;
    if (address && files.length !== 1)
      throw new CanicrawlError("invalid-input", "An address is for one HTML file, so give exactly one.");
    for (const message of nearMisses([crawler.name])) env.notice(message);
    const given = await optionalRobots(input.robots, env);
    const coverage = new Coverage(input.origin, given);
    const list = input.list && (await openList(input.list, coverage.origin, env));
    const rows = await allRows(input.urls, list?.batches);
    const planFor = (usual: RenderPlan["pages"] | null): RenderPlan | undefined => {
      const plan = renderPlan(input.render, input.screenshot ? "all" : usual);
      return plan && { ...plan, hasScreenshot: input.screenshot !== undefined };
    };
    if (input.screenshot && rows.length + files.length > 1)
      throw new CanicrawlError("invalid-input", "A screenshot is of one page, so give exactly one.");
    const local: CheckedPage[] = [];
    for (const each of files)
      local.push(
        await checkFile(each, { address, given, origin: coverage.origin, crawler, render: planFor(null) }, env),
      );
    coverage.meet(rows, ({ target }) => target?.origin);
    if (given && coverage.origin) web.live.standIn(coverage.origin, given);

    const skips = new SkipLog();
    const checkRow = async (row: Row, position: number): Promise<CheckedPage | Skip> => {
      if (!row.target) return skips.add(row, row.why);
      const at = row.target.origin ?? coverage.origin;
      if (!at) return skips.add(row, NO_SITE);
      const isTyped = position < input.urls.length;
      const render = planFor(isTyped || isSampled(position) ? "scripted" : "shells");
      const options = {
        crawler,
        now,
        render,
        askAs: isTyped ? [crawler] : [],
        looksBehindBlock: true,
        leaves: actionsOn(web),
        isOneOfMany: rows.length > 1,
      };
      return { ...judgeVisit(await visit(web.live, new URL(at + writtenPath(row)), options)), value: row.value };
    };
    const live = pMapIterable(rows, checkRow, {
      concurrency: FETCH_LIMITS.sites * FETCH_LIMITS.perHost,
      backpressure: WAITING_RESULTS,
    });

    const sums = { checked: 0, indexable: 0, redirecting: 0, uncertain: 0, failed: 0, unreachable: 0, ignored: 0 };
    let scripts = NO_RENDERING;
    let firstUnreachable: string | null = null;
    for (const results of [local, live]) {
      for await (const result of results) {
        if (!isSkip(result)) {
          scripts = tallied(scripts, result);
          if (input.screenshot) await handOverScreenshot(result, input.screenshot, env);
          const { findings, ignored } = withoutIgnored(result.findings, input.ignore);
          result.findings = findings;
          sums.checked++;
          sums.ignored += ignored;
          if (result.reason === "ok") sums[isIndexable(result) ? "indexable" : "redirecting"]++;
          if (result.uncertain) sums.uncertain++;
          if (result.reason !== "ok" || reaches(findings, input.failOn)) sums.failed++;
          if (result.reason === "unreachable" && sums.unreachable++ === 0) firstUnreachable = result.summary;
        }
        await env.rows([result]);
        env.progress(`Checked ${figure(sums.checked)} of ${count(rows.length + local.length, "page")}`);
      }
    }
    return { crawler: crawler.name, ...sums, scripts, firstUnreachable, ...skips.summary(), list: list?.info };
  },

  outcome({ checked, skipped: [skip], firstUnreachable, failed }) {
    if (checked === 0)
      return incomplete(
        `No page was checked: ${skip?.why ?? "none was given"}.`,
        skip?.why.includes("no site") ? "origin" : undefined,
      );
    return firstUnreachable ? incomplete(firstUnreachable) : foundIf(failed > 0);
  },
});
