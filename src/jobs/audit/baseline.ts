// Whether a new snapshot is so much worse than an earlier one that it would be no baseline. A comparison decides that.

import { isUnrenderedShell } from "../../checks/page/failure.ts";
import { isEligible } from "../../checks/page/state.ts";
import { placeholdersIn } from "../../checks/site/placeholders.ts";
import { contentLossOf } from "../../compare/change.ts";
import { releaseFindings } from "../../compare/compare.ts";
import { type Pair, pairsOf } from "../../compare/pairs.ts";
import { sumOf } from "../../core/collections.ts";
import { isGone } from "../../core/fetcher.ts";
import { count, figure } from "../../core/text.ts";
import { isSameSite, pathOf, urlOf } from "../../core/url.ts";
import { crawl } from "../../crawl/crawl.ts";
import { planCrawl } from "../../crawl/plan.ts";
import type { CrawlResult } from "../../crawl/result.ts";
import { openSource } from "../../crawl/source.ts";
import type { InputFile } from "../../site/input.ts";
import { isKnown } from "../../site/source.ts";
import { wholeEnv } from "../job.ts";
import { robotsChecks } from "./findings.ts";

/** Fewer pages may well have been removed on purpose, or have failed by chance. */
const FEWEST_LOST = 5;

async function replayed(snapshot: InputFile): Promise<CrawlResult> {
  const env = wholeEnv({});
  return crawl(planCrawl(await openSource(snapshot, {}, env), { isThorough: true }, env.now), env);
}

function areOfOneSite(one: CrawlResult, other: CrawlResult): boolean {
  const [a, b] = [urlOf(one.home), urlOf(other.home)];
  return isSameSite(a, b) && a.pathname === b.pathname;
}

/** Whether robots.txt is neither refused, nor a page or an error's text. */
function sawRobots(crawled: CrawlResult): boolean {
  const { lint, access } = robotsChecks(crawled);
  const hasNoGroup = access.crawlers.every(({ group }) => group === null);
  const isOtherText = lint.some(({ id }) => id === "not-robots-txt" || (id === "ignored-line" && hasNoGroup));
  return isKnown(crawled.rules.source) && !isOtherText;
}

function whyPartial(before: CrawlResult, after: CrawlResult): string | null {
  const robots = after.rules.source;
  if (sawRobots(before) && !sawRobots(after) && (before.rules.source.size > 0 || !isKnown(robots)))
    return `${robots.name} could not be read.`;
  const isUnread = before.hasWholeSitemap && !after.hasWholeSitemap;
  return isUnread && after.known < before.known
    ? "A sitemap is gone or could not be read, and fewer URLs were found."
    : null;
}

/** A page that only one side rendered cannot be compared, but one that is now kept out is no baseline either. */
function isLost({ is, outcome }: Pair): boolean {
  if (typeof outcome === "string") return outcome === "lost";
  return outcome.cause === "half-rendered" && is !== undefined && !isEligible(is.page.state);
}

/** An owner removes a page by a 404, a move, a noindex, a canonical or a rule. Any other loss suggests an outage. */
function isOutOfOrder(pair: Pair): boolean {
  const { was, is } = pair;
  if (!is || !isLost(pair)) return is?.page.reason === "unreachable";
  // A notice that stands in for many pages may carry a noindex, and a fallback its own canonical.
  const { state, status } = is.page;
  if ((state === "noindex" || state === "canonicalised") && is.sharesBody && !was?.sharesBody) return true;
  return !isGone(status) && state !== "noindex" && state !== "canonicalised" && state !== "blocked";
}

function whyLost(before: CrawlResult, after: CrawlResult, all: readonly Pair[]): string | null {
  const emptied = sumOf(releaseFindings(before, after, all, undefined), (finding) =>
    finding.id === "content-lost" ? finding.count : 0,
  );
  const pairs = all.filter(({ was, is, outcome }) => was?.page.state === "indexable" && (is || outcome === "lost"));
  const shells = pairs.filter(
    ({ was, is, outcome }) =>
      outcome !== "lost" && was && is && isUnrenderedShell(is.page) && !isUnrenderedShell(was.page),
  ).length;
  const lostPairs = pairs.filter(isLost);
  const lostUrls = new Set(lostPairs.map(({ is }) => is?.page.url));
  const same = placeholdersIn(before) ? [] : (placeholdersIn(after)?.same ?? []);
  const placeholders = same.filter(({ url }) => !lostUrls.has(url)).length;
  // One page may be in all three of these counts.
  const lost = Math.min(pairs.length, lostPairs.length + Math.max(shells, emptied, placeholders));
  if (lost >= FEWEST_LOST && lost * 2 > pairs.length)
    return `Of ${count(pairs.length, "page")} that could be indexed, ${figure(lost)} are lost or have lost their text.`;
  const failing = Math.max(pairs.filter(isOutOfOrder).length, same.length, emptied);
  return failing >= FEWEST_LOST ? `${figure(failing)} pages that it has now seem to be out of order.` : null;
}

/** A sample shows no page to be lost. But one that is no smaller than the earlier crawl should at least know of its pages. */
function whyUnknown(before: CrawlResult, after: CrawlResult): string | null {
  if (!before.complete || after.complete || after.pages.length < before.pages.length) return null;
  const known = new Set([...after.pages.map(({ url }) => url), ...after.unchecked].map(pathOf));
  const had = before.pages.filter(({ state }) => state === "indexable");
  const { length } = had.filter(({ url }) => !known.has(pathOf(url)) && !after.listing.has(url));
  return length >= FEWEST_LOST && length * 2 > had.length
    ? `${figure(length)} of the ${figure(had.length)} pages that could be indexed are no longer linked or listed, as far as this sample shows.`
    : null;
}

/** Whether a page that could be indexed is now lost, cut down, unanswered, or left out of what was a whole crawl. */
function dropsPage({ was, is, outcome }: Pair, before: CrawlResult): boolean {
  if (was?.page.state !== "indexable") return false;
  if (typeof outcome !== "string") return outcome.kind === "unjudged" || (!is && before.complete);
  return outcome === "lost" || (is !== undefined && (is.page.state === "duplicate" || contentLossOf(was, is) !== null));
}

export interface BaselineVerdict {
  /** Why the later snapshot must not replace the earlier. */
  whyWorse: string | null;
  /** The earlier one has something that the later lacks, as it does if it is of another site or cannot be read. */
  holdsMore: boolean;
}

export async function compareBaselines(earlier: InputFile, later: InputFile): Promise<BaselineVerdict> {
  const before = await replayed(earlier).catch(() => null);
  const after = before && (await replayed(later).catch(() => null));
  if (!before || !after || !areOfOneSite(before, after)) return { whyWorse: null, holdsMore: true };
  const pairs = pairsOf({ crawled: before, asked: [] }, { crawled: after, asked: [] }, { acceptsShells: true });
  return {
    whyWorse: whyPartial(before, after) ?? whyLost(before, after, pairs) ?? whyUnknown(before, after),
    holdsMore: pairs.some((pair) => dropsPage(pair, before)),
  };
}
