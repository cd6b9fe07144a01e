// Gathers every part's findings into one list, the most harmful first.

import { FindingLog, type Folded } from "../../checks/log.ts";
import { CHAIN_RULES } from "../../checks/page/chain.ts";
import { PAGE_RULES, type PageResult } from "../../checks/page/judge.ts";
import { isFailing } from "../../checks/page/state.ts";
import { CLOSED_SECTION_RULES } from "../../checks/site/closed-sections.ts";
import { DEAD_END_RULES } from "../../checks/site/dead-ends.ts";
import { ENTRY_POINT_RULES, type EntryPoints } from "../../checks/site/entry-points.ts";
import { EXCLUDED_RULES } from "../../checks/site/excluded.ts";
import { FRONT_PAGE_RULES } from "../../checks/site/front-pages.ts";
import { type GraphPage, lacksOwnHome } from "../../checks/site/graph.ts";
import { HOST_RULES } from "../../checks/site/host.ts";
import { LEAVING_RULES } from "../../checks/site/leaving.ts";
import { LINK_RULES } from "../../checks/site/links.ts";
import { weighingLostBodies } from "../../checks/site/lost-bodies.ts";
import { MADE_UP_RULES } from "../../checks/site/made-up.ts";
import { OWN_TEXT_RULES } from "../../checks/site/own-text.ts";
import { ACROSS_RULES, knownCause, sharedCanonicalsOf } from "../../checks/site/pages.ts";
import { PLACEHOLDER_RULES } from "../../checks/site/placeholders.ts";
import { REFUSED_FILE_RULES } from "../../checks/site/refused-files.ts";
import { SITE_RESOURCE_RULES } from "../../checks/site/resources.ts";
import { SAME_TEXT_RULES } from "../../checks/site/same-text.ts";
import { UNLIKE_CANONICAL_RULES } from "../../checks/site/unlike-canonical.ts";
import { VARIANT_RULES, type Variant } from "../../checks/site/variants.ts";
import { WASTE_RULES } from "../../checks/site/waste.ts";
import { ALTERNATE_RULES } from "../../checks/sitemap/alternates.ts";
import { SITEMAP_RULES } from "../../checks/sitemap/rules.ts";
import type { FindingPlace } from "../../compare/findings.ts";
import { ensure, sumOf, unique } from "../../core/collections.ts";
import { bySeverity, type Finding } from "../../core/finding.ts";
import { placeName, type RulePlace } from "../../core/hosts.ts";
import { urlOf } from "../../core/url.ts";
import type { CrawlResult } from "../../crawl/result.ts";
import { type LintFinding, lintCompiled } from "../../lint/lint.ts";
import { NOT_PROVED_ID } from "../../lint/problems.ts";
import { LINT_RULES } from "../../lint/rules.ts";
import { completes } from "../../proof/budget.ts";
import { isKnown } from "../../site/source.ts";
import { type AccessReport, crawlerAccess } from "../crawlers.ts";

const GRAPH_RULES = [
  ...EXCLUDED_RULES,
  ...CLOSED_SECTION_RULES,
  ...PLACEHOLDER_RULES,
  ...OWN_TEXT_RULES,
  ...SAME_TEXT_RULES,
  ...MADE_UP_RULES,
  ...ACROSS_RULES,
  ...UNLIKE_CANONICAL_RULES,
  ...LEAVING_RULES,
  ...DEAD_END_RULES,
  ...FRONT_PAGE_RULES,
  ...LINK_RULES,
  ...ALTERNATE_RULES,
  ...SITE_RESOURCE_RULES,
  ...REFUSED_FILE_RULES,
  ...WASTE_RULES,
];
export const SITE_RULES = [...ENTRY_POINT_RULES, ...VARIANT_RULES, ...HOST_RULES, ...GRAPH_RULES];
export const AUDIT_RULES = [...SITE_RULES, ...PAGE_RULES, ...SITEMAP_RULES, ...LINT_RULES, { id: NOT_PROVED_ID }];

export interface AuditFinding extends Folded<string> {
  /** The first file or page with this finding. `line` refers to it. */
  url: string;
  fix: string;
  /** How many more places have it. */
  more: number;
  /** The clicks or traffic of the affected pages, where a list gave them. */
  value?: number;
}

/** The results of the audit's checks other than the crawl. */
export interface OtherChecks extends Pick<EntryPoints, "closed"> {
  lint: LintFinding[];
  variants: Variant[];
  /** The URLs that a folder's rules redirect. A comparison judges these as pages. */
  oldUrls?: PageResult[];
}

/** Within one severity: what hides the whole site, then what hides pages, then the rest. */
const HARM = [
  "robots-fails",
  "blocks-everything",
  "home-not-indexable",
  "not-robots-txt",
  "wrong-encoding",
  "search-closed",
  "holding-page",
  "shared-canonical",
  "most-pages-excluded",
  "blocked-url",
  "noindex-hidden-by-robots",
  "page-not-indexable",
  "sitemap-blocked",
  "fetch-failed",
  "xml-syntax",
  "differs-by-user-agent",
  "script-error",
  "resource-too-large",
  "app-shell",
  "soft-404",
  "error-page",
  "default-page",
  "placeholder-pages",
  "no-own-text",
  "same-text",
  "empty-page",
  "gated-page",
  "unclosed-tag",
  "noindex-pages",
  "blocked-pages",
  "section-excluded",
  "redirect-to-front-page",
  "redirect-to-gate",
  "host-rule",
  "broken-resource",
  "resource-host-down",
  "broken-link",
  "variant-fails",
  "variant-differs",
  "blocked-resource",
  "blocks-resources",
];

/** These findings affect all of the site's clicks. */
const WHOLE_SITE = HARM.slice(0, HARM.indexOf("shared-canonical")).filter((id) => id !== "home-not-indexable");
const ABOUT_CHAIN = new Set<string>([...CHAIN_RULES.map(({ id }) => id), "differs-by-user-agent"]);

function fromLint(url: string, finding: LintFinding): Folded<string> {
  const { lines, message } = finding;
  const occurrences = (lines.length > 0 ? lines : [null]).map((line) => ({ url, line, message }));
  return { ...finding, count: occurrences.length, occurrences };
}

const ROBOTS_NOT_SERVED = ["not-robots-txt", "robots-unknown", "robots-fails", "no-robots-txt"];

/** Where a host's rule answers for robots.txt or the sitemap, that rule is at fault for the wrong response, and not the file. */
function withHostRule(finding: Folded<string>, host: CrawlResult["host"]): Folded<string> {
  const [{ url = "" } = {}] = finding.occurrences;
  const at = (rule: RulePlace, path: string): Folded<string> => ({
    ...finding,
    line: rule.line,
    fix: `Keep this rule from applying to ${path}, and add that file if the build has none.`,
    occurrences: finding.occurrences.map((each) => ({ ...each, ...rule })),
  });
  const { robotsRule, robotsFile, sitemapRule } = host ?? {};
  if (sitemapRule && ["fetch-failed", "sitemap-lost"].includes(finding.id) && url.endsWith("/sitemap.xml"))
    return at(sitemapRule, "sitemap.xml");
  if (!robotsRule) return finding;
  if (finding.id === "robots-unknown")
    return {
      ...at(robotsRule, "robots.txt"),
      message: "By this rule, crawlers get something other than a robots.txt.",
    };
  if (ROBOTS_NOT_SERVED.includes(finding.id)) return at(robotsRule, "robots.txt");
  const isOfOtherFile = robotsFile && robotsFile !== "robots.txt" && finding.id === "blocks-everything";
  const fix = `The rule on ${placeName(robotsRule)} sends this file as robots.txt. If it is meant for another site, remove that rule.`;
  return isOfOtherFile ? { ...finding, fix } : finding;
}

/** Dropped from page and sitemap findings, since the audit reports on robots.txt itself. */
const ABOUT_ROBOTS_TXT = ["robots-forbidden", "robots-unreadable", "robots-fails"];

const ABOUT_SITEMAPS = ["no-sitemap", "other-site-sitemap"];

/** Filters out noise: a redirect's target is reported as its own page, and a linked download need not be indexed. */
function isReported({ id, uncertain, cause }: Finding, page: PageResult, isHome: boolean): boolean {
  if (ABOUT_ROBOTS_TXT.includes(id)) return false;
  if (id === "wrong-content-type") return isHome || (uncertain === true && !page.redirected);
  return !page.redirected || ABOUT_CHAIN.has(id) || cause === "redirect";
}

/** Runs every check on a crawl, and on `more` pages beside it. `onPlace` is told of each place that has a finding. */
function gather(
  site: CrawlResult,
  { lint, variants, closed, oldUrls = [] }: OtherChecks,
  onPlace: (place: FindingPlace) => void,
  more: readonly PageResult[] = [],
): Folded<string>[] {
  const home = site.pages[0] as GraphPage;
  const robots = site.rules.source;
  const logOf = (scopeOf: (id: string, url: string) => FindingPlace["scope"]): FindingLog<string> =>
    new FindingLog((finding, occurrence, { about }) =>
      onPlace({ finding, occurrence, scope: scopeOf(finding.id, occurrence.url), about }),
    );
  const across = logOf((id, url) =>
    id === "host-rule" ? "host" : ABOUT_SITEMAPS.includes(id) ? "sitemap" : url === robots.name ? "robots" : "site",
  );
  const entryPoints = {
    robots,
    closed,
    home,
    homeCause: knownCause(home, site),
    isAllMissing: site.pages.every(({ finalState }) => isFailing(finalState)),
    isOnlyPrefix: lacksOwnHome(site),
    livesAtIndexFile:
      home.finalState === "canonicalised" &&
      home.canonical?.url.replace(/index\.\w+$/, "") === home.finalUrl &&
      site.pageAt(home.canonical.url)?.state === "indexable",
    hasSitemap: site.listing.summary !== null || !site.seesRobots,
  };
  across.run(ENTRY_POINT_RULES, entryPoints, { url: robots.name });
  for (const variant of variants) across.run(VARIANT_RULES, variant, { url: `${variant.origin}/robots.txt` });
  across.run(HOST_RULES, { site, oldUrls }, { url: robots.name });
  across.run(GRAPH_RULES, site, { url: robots.name });

  // Pages share templates, and so findings: each cause is reported once, with the pages that have it.
  const onPages = logOf(() => "page");
  const withSharedCanonical = new Set<PageResult>(sharedCanonicalsOf(site).flatMap(([, pages]) => pages));
  const likeMadeUp = new Set<PageResult>(site.madeUp?.matches);
  const isToldAcross = ({ id }: Finding, page: PageResult): boolean =>
    id === "soft-404" ? likeMadeUp.has(page) : id.startsWith("canonical-target") && withSharedCanonical.has(page);
  const weighed = weighingLostBodies(site.pages);
  for (const page of [...site.pages, ...more])
    for (const finding of page.findings)
      if (isReported(finding, page, "depth" in page && page.depth === 0) && !isToldAcross(finding, page))
        onPages.add(finding, weighed(finding), {
          url: page.url,
        });

  const files = {
    robots: lint.map((finding) => fromLint(robots.name, finding)),
    sitemap: site.listing.summary?.findings.filter(({ id }) => !ABOUT_ROBOTS_TXT.includes(id)) ?? [],
  };
  for (const scope of ["robots", "sitemap"] as const)
    for (const finding of files[scope])
      for (const occurrence of finding.occurrences) onPlace({ finding, occurrence, scope });
  return [...across.findings, ...files.robots, ...files.sitemap, ...onPages.findings];
}

/** The checks of robots.txt that an audit makes. */
export function robotsChecks({ rules, home }: CrawlResult): Omit<OtherChecks, "variants"> & { access: AccessReport } {
  let access: AccessReport = { crawlers: [], declarations: [] };
  if (isKnown(rules.source)) completes(() => (access = crawlerAccess(rules.robots)));
  const lint = lintCompiled(rules.robots, { origin: home.startsWith("/") ? null : urlOf(home).origin });
  return { lint, access, closed: access.crawlers.filter((each) => each.access === "closed") };
}

/** For a comparison, which tells new findings from old ones by their places. */
export function findingPlaces(site: CrawlResult, more: readonly PageResult[]): FindingPlace[] {
  const places: FindingPlace[] = [];
  gather(site, { ...robotsChecks(site), variants: [] }, (place) => places.push(place), more);
  return places;
}

function harmOf({ id }: Finding): number {
  return HARM.includes(id) ? HARM.indexOf(id) : HARM.length;
}

/** Names each finding's files on disk, and puts the most harmful first. */
export function ranked(
  { host, fileOf }: CrawlResult,
  findings: readonly Folded<string>[],
  clicksOf?: (finding: Finding) => number,
): AuditFinding[] {
  // Any other finding's `file` is a URL.
  const ruleFiles = new Set([...(host?.files ?? []), ...(host?.problems ?? []).map(({ rule }) => rule?.file)]);
  return findings
    .map((found): AuditFinding => {
      const finding = withHostRule(found, host);
      const { id, severity, line, message, fix = "Correct it, if it is not meant.", cause, count } = finding;
      const [{ url: first = "", file = first } = {}] = finding.occurrences;
      const url = ruleFiles.has(file) ? first : file;
      const occurrences = finding.occurrences.map((each) => ({
        ...each,
        file: fileOf(each.file ?? each.url) ?? each.file,
      }));
      return {
        id,
        severity,
        line,
        message,
        fix,
        cause,
        url,
        file: ruleFiles.has(file) ? file : fileOf(url),
        value: clicksOf?.(found),
        more: count - 1,
        count,
        occurrences,
      };
    })
    .sort((a, b) => bySeverity(a, b) || (b.value ?? 0) - (a.value ?? 0) || harmOf(a) - harmOf(b));
}

export function auditFindings(
  site: CrawlResult,
  others: OtherChecks,
): { findings: AuditFinding[]; idsByPage: Map<GraphPage, string[]> } {
  const idsByPage = new Map<GraphPage, string[]>();
  const affected = new Map<Finding, Set<GraphPage>>();
  const found = gather(site, others, ({ finding, occurrence: { url }, scope, about = url }) => {
    if (scope === "sitemap" && finding.id !== "blocked-url") return;
    const [page, target] = [scope === "page" || scope === "sitemap" ? undefined : site.pageAt(url), site.pageAt(about)];
    if (page) idsByPage.set(page, unique([...(idsByPage.get(page) ?? []), finding.id]));
    if (target?.value) ensure(affected, finding, () => new Set()).add(target);
  });
  const sum = (pages: Iterable<GraphPage>): number => sumOf(pages, ({ value = 0 }) => value);
  const total = sum(site.pages);
  const clicksOf = (finding: Finding): number =>
    WHOLE_SITE.includes(finding.id) ? total : sum(affected.get(finding) ?? []);
  return { findings: ranked(site, found, total > 0 ? clicksOf : undefined), idsByPage };
}
