// Are the sitemaps sound, and may every page in them be crawled and indexed?

import * as z from "zod/mini";
import { unjudgedPage } from "../../checks/page/assess.ts";
import { notAsked, PAGE_RULES, type PageResult } from "../../checks/page/judge.ts";
import { REFUSED_FILE_RULES, withDoubtFrom } from "../../checks/site/refused-files.ts";
import { findingOnName } from "../../checks/site/sections.ts";
import { SITEMAP_RULES } from "../../checks/sitemap/rules.ts";
import { sumOf } from "../../core/collections.ts";
import { reaches } from "../../core/finding.ts";
import { folded, type Omission } from "../../core/outcome.ts";
import { typedUrl } from "../../core/site.ts";
import { peek } from "../../core/streams.ts";
import { count, figure, list } from "../../core/text.ts";
import { httpUrl, pathOf } from "../../core/url.ts";
import { filesByName } from "../../crawl/files-by-name.ts";
import { addToTally, NO_RENDERING, type RenderTally } from "../../crawl/render-plan.ts";
import { Sample } from "../../crawl/sample.ts";
import { type EntryContext, SitemapChecker } from "../../crawl/sitemap-checker.ts";
import type { OccurrenceRow, SitemapFinding, SitemapSummary } from "../../crawl/sitemap-result.ts";
import { homeAt, walkSitemaps } from "../../crawl/sitemap-walk.ts";
import { isUnder } from "../../crawl/source.ts";
import { nearMisses } from "../../crawlers/select.ts";
import { bulkOf, Coverage, type CoverageSummary } from "../../site/coverage.ts";
import type { Env } from "../../site/env.ts";
import { type InputFile, isInputFile } from "../../site/input.ts";
import type { SiteRules } from "../../site/rules.ts";
import { readSitemap } from "../../sitemap/read.ts";
import { oneCrawler, origin, renderInput, robotsSource, source } from "../input.ts";
import { defineJob } from "../job.ts";
import { pageCount } from "../options.ts";
import { optionalRobots } from "../sources.ts";
import { type FilteredFindings, threshold, withoutIgnored } from "../threshold.ts";
import { checkPages } from "./listed-pages.ts";

/** What a result says of a site's sitemaps. */
export interface SitemapsChecked
  extends Omit<SitemapSummary, "findings" | "unread" | "refusal">,
    FilteredFindings<SitemapFinding> {
  /** Why we did not ask for some sitemap or page, as where robots.txt keeps canicrawl out. */
  notAsked?: string;
}

export interface SitemapReport extends SitemapsChecked, CoverageSummary {
  crawler: string;
  /** The page check's results, where it was asked for. */
  pages: PageResult[];
  scripts: RenderTally;
  /** How many of those pages have the same text and images, no text of their own or a holding page's title, from three up. Otherwise 0. */
  identical: number;
  /** How many were also asked for under the crawler's name. */
  askedByName: number;
}

export function sitemapsChecked(
  { findings, unread: _, refusal, ...summary }: SitemapSummary,
  ignore: ReadonlySet<string>,
): SitemapsChecked {
  return { ...summary, ...withoutIgnored(findings, ignore), notAsked: refusal?.message };
}

/** A local file is checked offline, so the sitemaps that an index lists are not opened. */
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
    coverage.inferOrigin(entries, ({ loc }) => httpUrl(loc)?.origin);
    if (coverage.origin)
      context[kind === "sitemapindex" ? "indexScope" : "scope"] ??= { origin: coverage.origin, folder: "/" };
    return checker.add(reading, context, entries, kind);
  });
  const children = reading.children.map(({ loc }) => loc);
  for (const child of children) checker.notChecked.push(child);
  const reason = `The ${count(children.length, "sitemap")} that this index lists ${children.length > 1 ? "were" : "was"} not checked: ${list(children, 3)}. Give the index's URL to check them.`;
  if (children.length > 0)
    reading.unchecked.push({ kind: "setAside", cause: "local-index", count: children.length, unit: "sitemap", reason });
  checker.close(reading);
}

export const sitemapCheckJob = defineJob({
  input: z.object({
    /** A site, a sitemap's URL or a file. */
    source,
    robots: z.optional(robotsSource),
    origin,
    crawler: oneCrawler,
    /** How many of the listed URLs get the page check. */
    pages: z._default(pageCount, 0),
    render: renderInput,
    ...threshold([...SITEMAP_RULES, ...PAGE_RULES]),
  }),

  async run(input, env: Env<OccurrenceRow>): Promise<SitemapReport> {
    const { crawler, ignore } = input;
    for (const message of nearMisses([crawler.name])) env.notice(message);
    const given = (await optionalRobots(input.robots, env))?.answered();
    const coverage = new Coverage(input.origin, given);
    const sample = new Sample(input.pages);
    let [fetchable, outside] = [0, 0];
    let home: URL | undefined;
    const checker = new SitemapChecker({
      ...env,
      crawler,
      ignore,
      skips({ origin: host, path }) {
        const isOutside = home?.origin === host && !isUnder(path, pathOf(home.href));
        if (isOutside) outside++;
        return isOutside;
      },
      onListed(listed, _, isFetchable) {
        if (!isFetchable) return;
        fetchable++;
        sample.add(listed);
      },
    });
    const overrideRobots = (): void => {
      if (given && coverage.origin) env.web.live.overrideRobots(coverage.origin, given);
    };
    if (isInputFile(input.source)) await checkFile(input.source, checker, coverage, given);
    else {
      const url = typedUrl(input.source);
      coverage.origin ??= url.origin;
      overrideRobots();
      home = await homeAt(env.web.live, url);
      await walkSitemaps(env.web.live, { url, home }, coverage.origin, checker);
    }
    overrideRobots();
    const { pages: seen, identical, askedByName } = await checkPages(sample.chosen, checker, input, env);
    const { live } = env.web;
    // Where a page refuses the name, that has been told.
    const files =
      seen.length > 0 && coverage.origin && !seen.some(findingOnName)
        ? await filesByName(
            live,
            await live.rules(coverage.origin),
            { sitemaps: checker.summary().files, pages: seen, isListed: (address) => checker.listed.has(address) },
            crawler,
          )
        : [];
    for (const file of files)
      checker.log.run(REFUSED_FILE_RULES, { filesByName: [file] }, { url: file.url, file: file.url });
    const pages = seen.map((page) => ({
      ...withDoubtFrom(files, page),
      findings: withoutIgnored(page.findings, ignore).findings,
    }));
    await checker.flush();
    const checked = sitemapsChecked(checker.summary(), ignore);
    const unknown = pages.filter(({ finalState }) => finalState === "unknown");
    const beyond = input.pages > 0 ? fetchable - pages.length : 0;
    const omissions = folded([
      ...checked.omissions.map((each): Omission => {
        if (each.cause !== "uncovered" || !given) return each;
        return coverage.isStated ? { ...each, kind: "setAside" } : { ...each, choose: "origin" };
      }),
      ...unknown.map(unjudgedPage),
      {
        kind: checked.urls > 0 ? "setAside" : "unjudged",
        cause: "other-part",
        count: outside,
        unit: "listed URL",
        reason: `The sitemaps list ${checked.urls > 0 ? "URLs outside" : "no URL under"} ${home?.href}`,
      },
      {
        kind: "setAside",
        cause: "sample",
        count: beyond,
        unit: "URL",
        reason: `The page check took a sample of ${figure(pages.length)}`,
        isSample: true,
      },
    ]);
    return {
      ...checked,
      ignored: checked.ignored + sumOf(seen, ({ findings }) => withoutIgnored(findings, ignore).ignored),
      omissions,
      complete: checked.complete && unknown.length === 0,
      notAsked: checked.notAsked ?? pages.map(notAsked).find(Boolean)?.message,
      crawler: crawler.name,
      ...coverage.summary(),
      pages,
      identical,
      askedByName,
      scripts: pages.reduce(addToTally, NO_RENDERING),
    };
  },

  // `judged` counts both the sitemap files and the URLs that they list.
  assess: ({ files, urls, findings, omissions, pages, scripts, complete }, { failOn }) => ({
    judged:
      files.filter(({ entries }) => entries !== null).length +
      sumOf(findings, ({ id, count: times }) => (id === "unsupported-format" ? times : 0)) +
      urls -
      sumOf(omissions, (each) => (each.unit === "URL" ? each.count : 0)),
    omissions,
    // A page's error fails the check only where it keeps the page out, and that is a finding of the sitemap's.
    findings: pages.some((page) => reaches(page.findings, "warning"))
      ? [...findings, { severity: "warning" }]
      : findings,
    failOn,
    isUncertain: !complete || scripts.unrendered > 0 || pages.some((page) => page.uncertain),
  }),
});
