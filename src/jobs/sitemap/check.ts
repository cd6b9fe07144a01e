// Are the sitemaps sound, and may every page in them be crawled and indexed?

import pMap from "p-map";
import * as z from "zod/mini";
import { judgeVisit, notAsked, type PageResult } from "../../checks/page/judge.ts";
import { LISTED_PAGE_RULES } from "../../checks/sitemap/pages.ts";
import { SITEMAP_RULES } from "../../checks/sitemap/rules.ts";
import { reaches } from "../../core/finding.ts";
import { FETCH_LIMITS, PAGE_LIMITS } from "../../core/limits.ts";
import { typedUrl } from "../../core/site.ts";
import { peek } from "../../core/streams.ts";
import { count, figure, list } from "../../core/text.ts";
import { httpUrl } from "../../core/url.ts";
import { isSampled, renderInput, renderPlan } from "../../crawl/render-plan.ts";
import { type ListedUrl, Sample } from "../../crawl/sample.ts";
import { type EntryContext, SitemapChecker } from "../../crawl/sitemap-checker.ts";
import type { OccurrenceRow, SitemapReport } from "../../crawl/sitemap-result.ts";
import { walkSitemaps } from "../../crawl/sitemap-walk.ts";
import { actionsOn, visit } from "../../crawl/visit.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import { nearMisses } from "../../crawlers/select.ts";
import { bulkOf, Coverage } from "../../site/coverage.ts";
import type { SiteRules } from "../../site/rules.ts";
import { readSitemap } from "../../sitemap/read.ts";
import { type InputFile, isInputFile, oneCrawler, origin, robotsSource, source, wholeNumber } from "../input.ts";
import { defineJob, type Env, foundIf, incomplete } from "../job.ts";
import { ORIGIN_UNCLEAR } from "../skips.ts";
import { optionalRobots } from "../sources.ts";
import { threshold, withoutIgnored } from "../threshold.ts";

/** A file needs no network, so none of an index's sitemaps is opened. */
async function checkFile(
  file: InputFile,
  checker: SitemapChecker,
  coverage: Coverage,
  given: SiteRules | undefined,
): Promise<void> {
  // Opened first, so that a missing file is the user's mistake and not a finding.
  const { all } = await peek(file.open(), 1);
  const reading = checker.open(file.name);
  const site = coverage.origin ?? bulkOf(given?.robots.sitemaps.map((url) => httpUrl(url)?.origin) ?? []);
  const context: EntryContext = {
    scope: null,
    indexScope: null,
    site,
    rulesFor: (each) => (!given ? "unasked" : coverage.excludes(each) ? "unknown" : given),
  };
  reading.facts = await readSitemap(all, (entries, kind) => {
    coverage.meet(entries, ({ loc }) => httpUrl(loc)?.origin);
    if (coverage.origin)
      context[kind === "sitemapindex" ? "indexScope" : "scope"] ??= { origin: coverage.origin, folder: "/" };
    return checker.add(reading, context, entries, kind);
  });
  const children = reading.children.map(({ loc }) => loc);
  for (const child of children) checker.notChecked.push(child);
  if (children.length > 0)
    reading.unchecked.push(
      `The ${count(children.length, "sitemap")} that this index lists were not checked: ${list(children, 3)}. Give the index's URL to check them.`,
    );
  checker.close(reading);
}

async function checkPages(
  chosen: ListedUrl[],
  checker: SitemapChecker,
  { crawler, render }: { crawler: Crawler; render?: boolean },
  { web, now, progress }: Env,
): Promise<PageResult[]> {
  let done = 0;
  const checkOne = async (listed: ListedUrl, position: number): Promise<[ListedUrl, PageResult]> => {
    const visited = await visit(web.live, new URL(listed.url), {
      crawler,
      now,
      isOneOfMany: true,
      looksBehindBlock: false,
      leaves: actionsOn(web),
      render: renderPlan(render, isSampled(position) ? "scripted" : "shells"),
    });
    progress(`Checked ${figure(++done)} of ${count(chosen.length, "page")}`);
    return [listed, judgeVisit(visited)];
  };
  const inOrder = chosen.toSorted((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
  return (await pMap(inOrder, checkOne, { concurrency: FETCH_LIMITS.sites })).map(([listed, page]) => {
    checker.complete &&= page.reason !== "unreachable";
    checker.log.run(LISTED_PAGE_RULES, page, listed);
    const unasked = notAsked(page);
    checker.notAsked ??= unasked;
    if (unasked) checker.log.add({ ...unasked, id: "not-checked" }, { ...unasked, line: listed.line }, listed);
    return page;
  });
}

export const sitemapCheckJob = defineJob({
  input: z.object({
    /** A site, a sitemap's URL or a file. */
    source,
    robots: z.optional(robotsSource),
    origin,
    crawler: oneCrawler,
    /** How many of the listed URLs get the page check. */
    pages: z._default(wholeNumber(PAGE_LIMITS.urls), 0),
    render: renderInput,
    ...threshold(SITEMAP_RULES),
  }),

  async run(input, env: Env<OccurrenceRow>): Promise<SitemapReport> {
    const { crawler, ignore } = input;
    for (const message of nearMisses([crawler.name])) env.notice(message);
    const given = (await optionalRobots(input.robots, env))?.answered();
    const coverage = new Coverage(input.origin, given);
    const sample = new Sample(input.pages);
    const checker = new SitemapChecker({
      ...env,
      crawler,
      ignore,
      onListed: (listed, _, isFetchable) => isFetchable && sample.add(listed),
    });
    const standIn = (): void => {
      if (given && coverage.origin) env.web.live.standIn(coverage.origin, given);
    };
    if (isInputFile(input.source)) await checkFile(input.source, checker, coverage, given);
    else {
      const url = typedUrl(input.source);
      coverage.origin ??= url.origin;
      standIn();
      await walkSitemaps(env.web.live, url, coverage.origin, checker);
    }
    standIn();
    const pages = await checkPages(sample.chosen, checker, input, env);
    await checker.flush();
    return { ...sitemapSummary(checker, ignore), crawler: crawler.name, ...coverage.summary(), pages };
  },

  outcome({ findings, complete, originUnclear, notAsked: unasked }, input) {
    if (reaches(findings, input.failOn)) return foundIf(true);
    if (originUnclear) return incomplete(ORIGIN_UNCLEAR, "origin");
    if (unasked) return incomplete(unasked);
    const challenge = findings.find(({ id }) => id === "challenged");
    // Leaving out a local index's sitemaps is what was asked for.
    return challenge
      ? incomplete(challenge.message)
      : foundIf(!complete && !isInputFile(input.source) && findings.some(({ id }) => id === "not-checked"));
  },
});

export function sitemapSummary(
  checker: SitemapChecker,
  ignore: ReadonlySet<string>,
): Omit<SitemapReport, "crawler" | "pages" | "originUnclear" | "otherOrigins"> {
  const { files, blocked, urls, judged, complete, notChecked, findings } = checker;
  return {
    files,
    blocked,
    ...withoutIgnored(findings, ignore),
    urls,
    judged,
    complete: complete && notChecked.length === 0,
    notChecked,
    notAsked: checker.notAsked?.message,
  };
}
