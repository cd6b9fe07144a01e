// What is new in one run's crawl of a site.

import { isEligible } from "../../checks/page/state.ts";
import type { GraphPage } from "../../checks/site/graph.ts";
import { isHoldingPage } from "../../checks/site/placeholders.ts";
import { alertsIn } from "../../compare/alerts.ts";
import { isHarmful, releaseFindings } from "../../compare/compare.ts";
import { coverageIn } from "../../compare/coverage.ts";
import type { AuditedSide } from "../../compare/findings.ts";
import { hasFailed, isOutage } from "../../compare/outage.ts";
import { pairsOf } from "../../compare/pairs.ts";
import { textAlertsIn } from "../../compare/text-alerts.ts";
import { pathIn } from "../../compare/version.ts";
import { unique } from "../../core/collections.ts";
import { isTemporaryFailure } from "../../core/fetcher.ts";
import { type Finding, reaches, type Severity } from "../../core/finding.ts";
import { omissionText } from "../../core/outcome.ts";
import { capitalise } from "../../core/text.ts";
import { toTarget } from "../../core/url.ts";
import { extentText } from "../../crawl/extent.ts";
import type { CrawlOptions } from "../../crawl/plan.ts";
import type { CrawlResult } from "../../crawl/result.ts";
import { NOT_PROVED } from "../../proof/budget.ts";
import { type Comparison, type Crawled, comparisonOf, sidesOf } from "../compare-crawls.ts";
import type { Failure } from "./answers.ts";
import { harmIn, isOwn, lateNews, outstandingIn, recoveriesOf, warningsOn } from "./sentences.ts";
import { DOWN, GONE, type Told } from "./state.ts";
import { suspendedAfter, withoutSuspended } from "./suspended.ts";
import { toldPlacesAfter } from "./told-places.ts";
import { type Trouble, troublesIn } from "./troubles.ts";

export interface WatchedSite extends Pick<Comparison, "changes" | "pages" | "causes" | "findings"> {
  site: string;
  state: "first" | "same" | "changed" | "failed";
  /** A page was lost, a verdict of robots.txt changed, or a new finding reaches `failOn`. */
  isHarmful: boolean;
  /** What could not be checked. */
  failure: string | null;
  /** The part of that which has not been told before. */
  newFailure: string | null;
  /** What was told as lost or failing, and works again. */
  recoveries: string[];
  /** What has been told, and has not been put right. */
  outstanding: string[];
  /** Lesser harm, which is told and fails nothing: a page's text, or a warning of the comparison's own. */
  warnings: string[];
  /** There is harm, a warning, a new failure or a recovery. */
  isNews: boolean;
  /** When the baseline was made. */
  since: string | null;
  checked: number;
}

export interface SiteOptions extends Pick<CrawlOptions, "maxPages" | "render"> {
  failOn: Severity;
  ignore: ReadonlySet<string>;
}

/** What a run saw, before its failures are held against those that were told. */
export type Seen = Partial<Omit<WatchedSite, "site">> & {
  lines?: string[];
  troubles: Trouble[];
  failing?: string[];
  told?: Partial<Told>;
};

/** Equal for two crawls if a later run would find the same against either. */
function digestOf({ pages, contentAt, rules, listing, refusals, resources }: CrawlResult): string {
  const ofPage = (page: GraphPage): string => {
    const { url, state, status, finalUrl, title, inSitemap, findings } = page;
    const { alternates = [], textLength = 0 } = contentAt(page) ?? {};
    const size = Math.round(Math.log2(textLength + 1) * 2);
    return [
      url,
      state,
      status,
      finalUrl,
      title,
      inSitemap,
      alternates.length,
      size,
      findings.map(({ id }) => id),
    ].join();
  };
  const { files = [], findings = [], hasAlternates } = listing.summary ?? {};
  const sitemaps = [
    listing.count,
    files.map(({ kind }) => kind),
    findings.map(({ id, count: places }) => id + places),
    hasAlternates,
  ];
  return JSON.stringify([
    rules.bytes,
    refusals,
    listing.wasRead,
    sitemaps,
    resources.map(({ url, answer }) => [url, answer?.failure]),
    pages.map(ofPage).sort(),
  ]);
}

function outageText(after: CrawlResult): string {
  if (after.wasInterrupted) return after.extent.notAsked ?? `${capitalise(extentText(after.extent))}.`;
  return "It answers with errors, or with a holding page.";
}

/** A crawl of a failing site finds few of its pages, and so makes no baseline. */
export function firstRun(after: CrawlResult, troubles: Trouble[], lines: string[]): Seen {
  const [home] = after.pages;
  const isDown = !home || home.reason === "unreachable" || isTemporaryFailure(home.status ?? 0) || isHoldingPage(home);
  return isDown || after.wasInterrupted
    ? { state: "failed", troubles: [{ key: DOWN, text: outageText(after) }] }
    : { state: "first", troubles, lines };
}

/** Pages that failed in the baseline too do not count. */
function isNewOutage(before: CrawlResult, after: CrawlResult, fails: (page: GraphPage) => boolean): boolean {
  const hadFailed = ({ url }: GraphPage): boolean => {
    const was = before.pageAt(url);
    return was !== undefined && (hasFailed(was) || (was.depth === 0 && isHoldingPage(was)));
  };
  const pages = after.pages.filter((page) => !hadFailed(page));
  return pages.some((page) => before.pageAt(page.url)) && isOutage(after, pages, fails);
}

function withErrorsIn({ pages, listing: { summary } }: CrawlResult, told: Told): string[] {
  return [
    ...pages.filter(hasFailed).map(({ url }) => url),
    ...(summary?.files ?? []).flatMap(({ url, kind }) => (kind ? [] : url)),
    // A sitemap that nothing names has no entry while it is missing.
    ...(summary ? [] : told.failures.filter((key) => /sitemap[^/]*$/.test(key))),
  ];
}

/** Whether the end of this finding is told for each of its pages instead. */
function isFollowedByPage({ id, cause }: Pick<Finding, "id" | "cause">): boolean {
  return id === "redirect-lost" || (id === "content-lost" && cause === "text");
}

/** Of the `told` findings, those that undoing this run's changes would raise again, as the comparison's or the audit's. */
function mendedIn([before, after]: [AuditedSide, AuditedSide], told: readonly string[]): string[] {
  if (told.length === 0) return [];
  const undone = releaseFindings(
    after.crawled,
    before.crawled,
    pairsOf(after, before, { acceptsShells: true }),
    undefined,
  );
  const has = ({ places }: AuditedSide, id: string): boolean => places.some(({ finding }) => finding.id === id);
  return told.filter(
    (id) =>
      undone.some((finding) => finding.id === id && !isFollowedByPage(finding)) || (has(before, id) && !has(after, id)),
  );
}

export async function laterRun(
  [earlier, later]: [Crawled, Crawled],
  failures: ReadonlyMap<string, Failure>,
  told: Told,
  { failOn, ignore }: SiteOptions,
): Promise<Seen & { isDue?: boolean }> {
  const [[, before], [, after]] = [earlier, later];
  const standsIn = ({ hops }: GraphPage): boolean => hops.some(({ url }) => failures.has(url));
  const isDown = isNewOutage(before, after, (page) => standsIn(page) || hasFailed(page));
  const [home] = after.pages;
  const silence = home && standsIn(home) ? home.hops.flatMap(({ url }) => failures.get(url) ?? [])[0] : undefined;
  if (after.wasInterrupted || (isDown && silence)) {
    const text =
      isDown && silence ? `Nearly every page fails. For the home page, ${silence.cause}.` : outageText(after);
    return { state: "failed", troubles: [{ key: DOWN, text }] };
  }

  const sides = await sidesOf(earlier, later);
  const statuses = new Map([...failures].map(([url, { status }]) => [url, status]));
  const compared = pairsOf(...sides, { acceptsShells: true, addsUp: true });
  const { pairs: withCuts, texts, cut, restored } = textAlertsIn(compared, told.texts ?? {});
  const { pairs, losses, recoveries } = alertsIn(withCuts, told.losses, statuses);
  const { pages, causes, changes, equivalent, omissions, findings: all } = comparisonOf(sides, pairs, { ignore });
  if (isDown) {
    const harm = told.failures.includes(GONE) ? {} : { pages, causes, isHarmful: isHarmful({ changes: [], causes }) };
    return { ...harm, state: "failed", troubles: [{ key: GONE, text: outageText(after) }] };
  }

  const isOnLostPage = ({ url }: { url: string }): boolean => toTarget(url) !== null && pathIn(after, url) in losses;
  const findings = withoutSuspended(all, told.suspended ?? []).filter(
    (finding) => isOwn(finding) || !finding.occurrences.every(isOnLostPage),
  );
  const mended = mendedIn(sides, told.findings ?? []);
  const lasting = findings.filter((finding) => isOwn(finding) && !isFollowedByPage(finding)).map(({ id }) => id);
  const standing = unique([...(told.findings ?? []).filter((id) => !mended.includes(id)), ...lasting]);
  const hasLoss = isHarmful({ changes, causes });
  const isHarmed = hasLoss || lasting.length > 0;
  const suspended = suspendedAfter(sides, told.suspended ?? [], isHarmed);
  const start = told.peaks ?? coverageIn(before, {}, []).peaks;
  const { peaks, warnings } = coverageIn(after, start, [...findings.map(({ id }) => id), ...ignore]);
  const unseen = omissions.filter(({ cause }) => ["shell", "kept-from-us", "dead-end"].includes(cause));
  const wasLost = (url: string): boolean =>
    isOnLostPage({ url }) && !isEligible(after.pageAt(url)?.finalState ?? "indexable");
  const hadErrors = new Set(withErrorsIn(before, told));
  const withErrors = withErrorsIn(after, told);
  const backToErrors = withErrors.filter(
    (url) => told.failures.includes(url) && hadErrors.has(url) && !failures.has(url),
  );
  // What is found beside a loss is mostly its effect, and the recovery stands for it.
  const { places, ended, holding } = toldPlacesAfter(
    sides[1],
    told.places ?? [],
    isHarmed ? [] : findings.filter((finding) => !isOwn(finding) && reaches([finding], failOn)),
    (url) => failures.has(url) || isOnLostPage({ url }) || standing.includes("sitemap-lost"),
  );
  const isChanged = changes.length + pages.length + findings.length > 0;
  return {
    state: isChanged ? "changed" : "same",
    changes,
    pages,
    causes,
    findings,
    isHarmful: hasLoss || reaches(findings, failOn),
    warnings: [...warnings, ...warningsOn(cut, pairs, findings)],
    recoveries: [
      ...recoveries,
      ...recoveriesOf({ backToErrors, restored, mended }),
      ...ended,
      ...lateNews(told.unsent ?? [], harmIn({ causes, changes, findings })),
    ],
    outstanding: [...outstandingIn({ losses, texts, findings: standing }), ...holding],
    troubles: [
      ...troublesIn(after, failures, wasLost),
      ...unseen.map((omission) => ({ key: omission.cause, text: omissionText(omission) })),
      ...(equivalent === null ? [{ key: "not-proved", text: NOT_PROVED }] : []),
    ],
    failing: [...failures.keys(), ...withErrors],
    told: {
      unsent: undefined,
      peaks,
      places,
      losses,
      texts,
      findings: standing,
      suspended: standing.length + Object.keys(losses).length > 0 ? suspended : [],
    },
    // A page that could not be seen must not become its own baseline, unless other news depends on that.
    isDue:
      isChanged || mended.length + restored.length > 0 || (unseen.length === 0 && digestOf(before) !== digestOf(after)),
  };
}
