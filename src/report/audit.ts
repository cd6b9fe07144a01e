import type { Variant } from "../checks/site/variants.ts";
import { hasFailed } from "../compare/outage.ts";
import { groupBy } from "../core/collections.ts";
import type { Outcome } from "../core/outcome.ts";
import { capitalise, clip, count, figure } from "../core/text.ts";
import { pathOf } from "../core/url.ts";
import { extentText } from "../crawl/extent.ts";
import { hostCaveats } from "../hosts/served.ts";
import type { AuditFinding } from "../jobs/audit/findings.ts";
import type { Audit, SitePage } from "../jobs/audit/job.ts";
import type { Health } from "../jobs/audit/summary.ts";
import {
  type Block,
  code,
  facts,
  firstAndRest,
  omissionLines,
  outcomeBlocks,
  paragraph,
  type Series,
  section,
  table,
} from "./blocks.ts";
import { wasteBlocks } from "./closing.ts";
import { accessSummary, accessTable, declarationBlocks } from "./crawlers.ts";
import type { CsvFormat } from "./csv.ts";
import { findingBlocks, ignoredClause, tallyText } from "./findings.ts";
import type { Annotation } from "./github.ts";
import { hostText } from "./host.ts";
import { toHtmlPage } from "./html.ts";
import { byNameText, indexableText, PAGE_CSV, pageTable, verdictText, worstFirst } from "./page.ts";
import type { Presentation } from "./presentation.ts";
import { scriptsText } from "./scripts.ts";
import { fileTable } from "./sitemap.ts";
import { sourceLine } from "./source.ts";
import { blockerText } from "./verdict.ts";

export const HEALTH: Record<Health, Series> = {
  indexable: { name: "indexable", colour: "good" },
  uncertain: { name: "uncertain", colour: 2 },
  aside: { name: "redirected or copies", colour: "muted" },
  "kept-out": { name: "kept out", colour: "warn" },
  failing: { name: "failing", colour: "bad" },
};

const HEALTHS = Object.keys(HEALTH) as Health[];
const SHOWN_SECTIONS = 10;
const SHOWN_ACTIONS = 20;
const SHOWN_BLOCKED = 3;

const VARIANTS: Record<Variant["state"], string> = {
  same: "the same rules",
  different: "other rules",
  "no-file": "no robots.txt",
  error: "a server error",
  absent: "no answer, which is no fault",
};

export function whereText({ count: places, value }: AuditFinding): string {
  return [places > 1 && `${figure(places)} places`, value && `${count(value, "click")} at stake`]
    .filter(Boolean)
    .join(", ");
}

function sitemapLine({ sitemaps }: Audit): string {
  if (!sitemaps) return "none found";
  const { urls, files, blocked, complete } = sitemaps;
  return `${count(urls, "URL")} in ${count(files.length, "file")}, ${figure(blocked.length)} blocked${complete ? "" : " (a partial check)"}`;
}

function auditHeadline(audit: Audit & Outcome): Block[] {
  const { findings, indexable, pages, site, scripts } = audit;
  const tally = capitalise(tallyText(findings, { withPlaces: false }) || "no findings");
  const uncertain = pages.filter((page) => page.state === "indexable" && page.uncertain).length;
  const isPart = audit.known > pages.length || audit.stoppedBy === "user";
  const all = count(pages.length, isPart ? "checked page" : "page");
  const [lead, doubt] = indexableText(indexable, uncertain, all);
  return outcomeBlocks(
    audit,
    `${lead} by Googlebot on ${site}. ${tally}${ignoredClause(audit)}.`,
    doubt,
    scriptsText(scripts),
    audit.unseenResources > 0 &&
      `This tester did not get ${figure(audit.unseenResources)} of the site's stylesheets and scripts. Check that Googlebot does.`,
    pages[0]?.directives?.nofollow === true && "The home page is nofollow, so its links lead a crawler nowhere.",
    audit.failedInList?.[0] &&
      `${count(audit.failedInList.length, "URL of your list ends", "URLs of your list end")} in an error, such as ${clip(audit.failedInList[0])}`,
    audit.notSaved && "The snapshot was not saved.",
    ...hostCaveats(audit.host),
  );
}

function charts({ reasons, sections }: Audit): Block[] {
  const series = Object.values(HEALTH);
  const rows = reasons.map(({ name, health, pages }) => ({
    label: name,
    values: HEALTHS.map((each) => (each === health ? pages : 0)),
  }));
  const bySection = (some: Audit["sections"]): Block => ({
    kind: "bars",
    series,
    rows: some.map((each) => ({ label: clip(each.path, 40), values: HEALTHS.map((health) => each[health]) })),
  });
  return [
    ...section("Pages, as Search Console would sort them", [
      { kind: "bars", series: series.map(({ colour }) => ({ name: "", colour })), rows },
    ]),
    ...section("Sections", sections.length > 1 ? firstAndRest(sections, bySection, { most: SHOWN_SECTIONS }) : []),
  ];
}

function blockingRules({ pages }: Audit): Block[] {
  const blocked = pages.flatMap(({ state, url, hops: [first] }) =>
    state === "blocked" && first?.robots?.line ? { path: clip(pathOf(url), 60), rule: blockerText(first.robots) } : [],
  );
  const byRule = [...groupBy(blocked, ({ rule }) => rule)].sort(([, a], [, b]) => b.length - a.length);
  return table(
    ["Rule", "URLs", "Such as"],
    byRule,
    ([rule, same]) => [
      rule,
      figure(same.length),
      code(
        same
          .slice(0, SHOWN_BLOCKED)
          .map(({ path }) => path)
          .join(", "),
      ),
    ],
    { most: SHOWN_SECTIONS },
  );
}

export function auditSummary(audit: Audit & Outcome): Block[] {
  const {
    findings,
    pages: [home],
    target,
  } = audit;
  const hasNoHome = findings.some(({ id, severity }) => id === "home-not-indexable" && severity === "note");
  const order = findings.some(({ value }) => value) ? "by severity and the clicks at stake" : "the most harmful first";
  return [
    ...auditHeadline(audit),
    ...charts(audit),
    facts([
      [capitalise(target.kind), target.kind !== "live" && target.name],
      ["Host", audit.host ? hostText(audit.host) : false],
      ["Crawl", audit.complete && capitalise(extentText(audit))],
      ["By name", audit.askedByName > 0 && byNameText(audit.askedByName, audit.pages.length)],
      ["Home page", hasNoHome ? "None, but the pages under this path were checked" : home && verdictText(home)],
      ["robots.txt", sourceLine({ ...audit.robots, ms: null })],
      ["Sitemaps", sitemapLine(audit)],
    ]),
    ...section(`Findings, ${order}`, findingBlocks(findings, whereText)),
    ...section("What robots.txt blocks for Googlebot", blockingRules(audit)),
    ...(audit.waste ? wasteBlocks(audit.waste, audit.robots, audit.waste.robotsFile) : []),
    ...section(
      "Not followed, since they look like actions and the crawl carried credentials",
      table(["URL"], audit.notFollowed, (url) => [code(clip(url))], { most: SHOWN_ACTIONS }),
    ),
    ...section("Whom robots.txt lets in", accessSummary(audit, ["AI training", "AI search", "Search"])),
  ];
}

export function auditDetails(audit: Audit): Block[] {
  const { sitemaps, crawlers, variants } = audit;
  return [
    ...section("Crawler access", crawlers.length > 0 ? [accessTable(crawlers)] : []),
    ...declarationBlocks(audit),
    ...section(
      "Other host names",
      table(["Origin", "Its robots.txt gives"], variants, ({ origin, state }) => [code(origin), VARIANTS[state]]),
    ),
    ...section("Sitemaps", sitemaps ? fileTable(sitemaps) : []),
  ];
}

/** The number of pages that failed, or Infinity if the run was cancelled or met an outage. */
function troubleOf({ outage, notSaved, pages }: Audit): number {
  if (outage || notSaved) return Infinity;
  return pages.filter(hasFailed).length;
}

export function auditPage(audit: Audit & Outcome): string {
  return toHtmlPage(
    `Crawl audit of ${URL.parse(audit.site)?.host || audit.site}`,
    [
      ...auditSummary(audit),
      ...auditDetails(audit),
      ...section(
        "Pages checked",
        pageTable(
          worstFirst(audit.pages),
          audit.pages.length,
          audit.pages.some(({ value }) => value) ? "Clicks" : undefined,
        ),
      ),
      paragraph(
        `Made with canicrawl from facts of ${audit.date.slice(0, 10)}. Rules are judged as Google judges them.`,
        "muted",
      ),
    ],
    troubleOf(audit),
  );
}

export const SITE_PAGE_CSV: CsvFormat<SitePage> = {
  header: [...PAGE_CSV.header, "depth", "inlinks", "in_sitemap", "site_findings", "file"],
  toValues: (page) => [
    ...PAGE_CSV.toValues(page),
    page.depth,
    page.inlinks,
    page.inSitemap,
    page.siteFindings.join(" "),
    page.file,
  ],
};

export function findingAnnotation({ id, severity, file, url, line, message, fix, more }: AuditFinding): Annotation {
  const place = `${url}${more > 0 ? `, and ${count(more, "more place")}` : ""}`;
  return { severity, file: file ?? null, line, title: id, message: `${message} At ${place}. Fix: ${fix}` };
}

function annotations(audit: Audit): Annotation[] {
  const partial: Annotation = {
    severity: "warning",
    file: null,
    line: null,
    title: "Partial audit",
    message: `${extentText(audit)}.`,
  };
  return [...(audit.complete ? [] : [partial]), ...audit.findings.map(findingAnnotation)];
}

export const AUDIT: Presentation<Audit, SitePage> = {
  blocks: auditSummary,
  page: auditPage,
  csv: SITE_PAGE_CSV,
  annotations,
  sideNotes: (audit, format) => (format === "csv" ? omissionLines(audit) : []),
};
