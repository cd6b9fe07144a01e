// Google takes a redirect for a soft 404 if its target does not stand in for the old page.

import { endsAtLocalAddress } from "../checks/local-address.ts";
import { destinationOf } from "../checks/page/cause.ts";
import { isPermanentHop } from "../checks/page/judge.ts";
import { isEligible } from "../checks/page/state.ts";
import { stemOf } from "../checks/site/pages.ts";
import { groupBy } from "../core/collections.ts";
import { pathOf } from "../core/url.ts";
import { hasFailed } from "./outage.ts";
import type { Pair } from "./pairs.ts";
import { type PageVersion, pathIn } from "./version.ts";

/** Fewer pages than this may well have been merged into one. */
const MANY_TO_ONE = 5;

function hasSameText(was: PageVersion, is: PageVersion): boolean {
  return Boolean(was.content?.textHash) && was.content?.textHash === is.finalContent?.textHash;
}

function wordsInName(path: string): string[] {
  const name =
    path
      .replace(/\.\w+$/, "")
      .split("/")
      .at(-1) ?? "";
  return name
    .toLowerCase()
    .split(/[^a-z\d%]+/)
    .filter(Boolean);
}

/** Whether the old page was a copy, a later page, a variant or another version of the target, as its text or name shows. */
function isRelated(was: PageVersion, is: PageVersion): boolean {
  if (hasSameText(was, is)) return true;
  const [from, to] = [was.page.url, is.page.finalUrl ?? "/"].map((url) => stemOf(pathOf(url))) as [string, string];
  // With a query and a title of its own, it was a page of its own.
  if (from.startsWith(`${to}/`) || (was.page.url.includes("?") && was.page.title !== is.page.title)) return false;
  const [old, wanted] = [wordsInName(from), wordsInName(to)];
  const isNumbered = old.some((word) => /^\d+$/.test(word) && !wanted.includes(word));
  return wanted.length > 0 && !isNumbered && wanted.every((word) => old.includes(word));
}

/**
 * Turns into losses the moves to the home page, and those of many unrelated pages to one. With `addsUp`, the redirects
 * that the earlier side already had count towards that many.
 */
export function withHollowMovesLost(pairs: readonly Pair[], addsUp: boolean): Pair[] {
  const moves = pairs.flatMap((pair) => {
    const { outcome, was, is } = pair;
    const isEarlier = addsUp && outcome === "same" && is?.page.redirected;
    return (outcome === "moved" || isEarlier) && was && is ? { pair, was, is } : [];
  });
  const toHome = moves.filter(({ was, is }) => is.endsAtHome && !was.endsAtHome && !hasSameText(was, is));
  const unrelated = moves.filter(({ was, is }) => !is.endsAtHome && !isRelated(was, is));
  const toOne = [...groupBy(unrelated, ({ is }) => destinationOf(is.page)).values()].filter(
    (same) => new Set(same.map(({ was }) => was.content?.textHash ?? was.page.url)).size >= MANY_TO_ONE,
  );
  const existing = indexableBefore(pairs);
  const merged = unrelated.filter(({ is }) => existing.has(pathIn(is, is.page.finalUrl ?? "/")));
  const revised = new Map<Pair, Pair>([
    ...merged.map(({ pair }): [Pair, Pair] => [pair, { ...pair, isMerged: true }]),
    ...toHome.map(({ pair }): [Pair, Pair] => [pair, { ...pair, outcome: "lost" }]),
    ...toOne.flat().map(({ pair }): [Pair, Pair] => [pair, { ...pair, outcome: "lost", sharesTarget: true }]),
  ]);
  return pairs.map((pair) => (pair.outcome === "moved" && revised.get(pair)) || pair);
}

/** Whether the URL had moved for good to a page that can be indexed, other than the home page. */
export function hasMoved({ page, endsAtHome }: PageVersion): boolean {
  return page.redirected && isEligible(page.finalState) && page.hops.every(isPermanentHop) && !endsAtHome;
}

/** Where it still leads for good to the same page, that page's own loss is the news, and this is false. */
export function hasLostRedirect(pair: Pair): pair is Pair & Record<"was" | "is", PageVersion> {
  const { was, is, outcome } = pair;
  if (outcome !== "changed" || !was || !is) return false;
  const { redirected, hops, canonical, finalUrl } = was.page;
  // A query that was passed on makes the target a copy of the page without it.
  const ledToQuery =
    was.page.finalState === "canonicalised" && canonical?.url === finalUrl?.split("?", 1)[0] && !was.endsAtHome;
  const ledOn = (was.page.reason === "leaves-site" || ledToQuery) && redirected && hops.every(isPermanentHop);
  if (!hasMoved(was) && !ledOn) return false;
  const [from, to] = [was, is].map((each) => pathIn(each, each.page.finalUrl ?? each.page.url));
  if (is.page.redirected && !is.page.hops.every(isPermanentHop)) return true;
  if (from === to) return false;
  const { reason, finalState } = is.page;
  if (reason === "leaves-site") return endsAtLocalAddress(is.page);
  const showsHome = is.endsAtHome || (finalState === "canonicalised" && is.page.canonical?.url === is.home);
  return hasFailed(is.page) || showsHome || ["noindex", "blocked", "not-a-page"].includes(finalState);
}

/** The paths that were indexable in the earlier version. */
export function indexableBefore(pairs: readonly Pair[]): Set<string> {
  return new Set(pairs.flatMap(({ path, was }) => (was?.page.state === "indexable" ? path : [])));
}
