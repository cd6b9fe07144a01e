// Can these pages be indexed?

import * as z from "zod/mini";
import { assessPage } from "../../checks/page/assess.ts";
import { judgeVisit, PAGE_RULES, type PageResult } from "../../checks/page/judge.ts";
import { CanicrawlError } from "../../core/errors.ts";
import type { Severity } from "../../core/finding.ts";
import { PAGE_LIMITS } from "../../core/limits.ts";
import { decide, errorIf, OmissionLog } from "../../core/outcome.ts";
import { count, figure } from "../../core/text.ts";
import { MadeUpAnswers } from "../../crawl/made-up.ts";
import { checkMany } from "../../crawl/many.ts";
import { NewScripts } from "../../crawl/new-scripts.ts";
import {
  addToTally,
  isSampled,
  NO_RENDERING,
  type RenderPlan,
  type RenderTally,
  renderPlan,
  scriptsMatter,
} from "../../crawl/render-plan.ts";
import { actionsOn, visit } from "../../crawl/visit.ts";
import { nearMisses } from "../../crawlers/select.ts";
import { toBytes } from "../../robots/bytes.ts";
import { Coverage } from "../../site/coverage.ts";
import type { Env } from "../../site/env.ts";
import { type ListInfo, type Row, typedRows, writtenPath } from "../../url-list/row.ts";
import { callback, file, listSource, oneCrawler, origin, renderInput, robotsSource, texts, url } from "../input.ts";
import { defineJob } from "../job.ts";
import { isSkip, NO_SITE, type Skip, SkipLog, type Skipped } from "../skips.ts";
import { openList, optionalRobots } from "../sources.ts";
import { threshold, withoutIgnored } from "../threshold.ts";
import { checkFile } from "./file.ts";
import { withRobotsByName } from "./robots-by-name.ts";

export interface CheckedPage extends PageResult {
  /** Clicks or traffic, where the list has them. */
  value?: number;
}

export interface PageSummary extends Skipped {
  crawler: string;
  failOn: Severity;
  checked: number;
  /** URLs that can be indexed themselves, and those that redirect to a page that can. */
  indexable: number;
  redirecting: number;
  /** How many of `indexable` and `redirecting` have a finding that puts the verdict in doubt. */
  uncertain: number;
  /** URLs that lead to no indexable page, or have a finding as severe as `failOn`. */
  failed: number;
  /** URLs that could not be checked. */
  unreachable: number;
  /** URLs that pass with no warning or doubt. */
  sound: number;
  ignored: number;
  /** URLs that were also asked for under the crawler's name, as typed ones are. */
  askedByName: number;
  scripts: RenderTally;
  list?: ListInfo;
}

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

/** Passes the screenshot to `take`, and returns the page without it. */
async function handOverScreenshot(
  page: CheckedPage,
  take: (png: Uint8Array) => unknown,
  { notice }: Env,
): Promise<CheckedPage> {
  const { rendering } = page;
  if (rendering?.screenshot) await take(toBytes(atob(rendering.screenshot)));
  else
    notice(`There is no screenshot, as no page was drawn.${rendering?.ran === false ? ` ${rendering.why ?? ""}` : ""}`);
  return { ...page, rendering: rendering && { ...rendering, screenshot: undefined } };
}

export const pageJob = defineJob({
  input: z.object({
    urls: z.pipe(z._default(texts, []), z.transform(typedRows)),
    list: z.optional(listSource),
    /** Local HTML files. `address` is the URL that one will be published at. */
    files: z._default(z.array(file), []),
    address: z.optional(url),
    /** Replaces one origin's robots.txt. Other origins are judged by their own. */
    robots: z.optional(robotsSource),
    crawler: oneCrawler,
    origin,
    render: renderInput,
    /** Called with a PNG of the page. It forces rendering, and allows only one page. */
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
    coverage.inferOrigin(rows, ({ target }) => target?.origin);
    if (given && coverage.origin) web.live.overrideRobots(coverage.origin, given);

    const skips = new SkipLog();
    const leaves = actionsOn(web);
    const madeUp = new MadeUpAnswers(web.live, { crawler, now, leaves });
    const newScripts = new NewScripts();
    let askedByName = 0;
    const checkRow = async (row: Row, position: number, runsScripts: boolean): Promise<CheckedPage | Skip> => {
      if (!row.target) return skips.addUnread(row);
      const at = row.target.origin ?? coverage.origin;
      if (!at) return skips.add(row, NO_SITE);
      const isTyped = position < input.urls.length;
      const render = planFor(runsScripts ? "scripted" : "shells");
      const options = {
        crawler,
        now,
        render,
        askAs: isTyped ? [crawler] : [],
        fetchesBlocked: true,
        leaves,
        isOneOfMany: rows.length > 1,
      };
      const target = new URL(at + writtenPath(row));
      const first = await visit(web.live, target, options);
      const isNew = input.render === undefined && newScripts.callForRender(first);
      const visited = isNew ? await visit(web.live, target, { ...options, render: planFor("scripted") }) : first;
      if (visited.probes.length > 0) askedByName++;
      const page = await madeUp.compared(judgeVisit(visited), visited);
      return { ...(isTyped ? await withRobotsByName(web.live, page, crawler) : page), value: row.value };
    };
    const live = checkMany(rows, {
      isSampled: (position) => input.render === undefined && (position < input.urls.length || isSampled(position)),
      check: checkRow,
      pageOf: (result) => (isSkip(result) ? undefined : result),
    });

    const sums = {
      checked: 0,
      indexable: 0,
      redirecting: 0,
      uncertain: 0,
      failed: 0,
      unreachable: 0,
      sound: 0,
      ignored: 0,
    };
    const unjudged = new OmissionLog();
    let scripts = NO_RENDERING;
    const counted = async (whole: CheckedPage): Promise<CheckedPage> => {
      const { findings, ignored } = withoutIgnored(whole.findings, input.ignore);
      const page = { ...whole, findings };
      const { outcome, mark, omissions } = decide(assessPage(page, input.failOn));
      for (const omission of omissions) unjudged.add(omission);
      scripts = addToTally(scripts, whole);
      sums.checked++;
      sums.ignored += ignored;
      sums.unreachable += omissions.length;
      if (page.finalState === "indexable") sums[page.state === "indexable" ? "indexable" : "redirecting"]++;
      if (page.uncertain && page.finalState === "indexable") sums.uncertain++;
      if (outcome === "found") sums.failed++;
      if (mark === "✓") sums.sound++;
      return input.screenshot ? handOverScreenshot(page, input.screenshot, env) : page;
    };
    for (const results of [local, live]) {
      for await (const result of results) {
        await env.rows([isSkip(result) ? result : await counted(result)]);
        env.progress(`Checked ${figure(sums.checked)} of ${count(rows.length + local.length, "page")}`);
      }
    }
    const skipped = skips.summary();
    return {
      crawler: crawler.name,
      failOn: input.failOn,
      ...sums,
      askedByName,
      scripts,
      ...skipped,
      omissions: [...unjudged.all, ...skipped.omissions],
      list: list?.info,
    };
  },

  assess: ({ checked, unreachable, sound, failed, omissions, scripts }) => ({
    judged: checked - unreachable,
    omissions,
    findings: errorIf(failed > 0),
    isUncertain: sound < checked || scriptsMatter(scripts),
  }),
});
