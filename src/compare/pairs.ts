// Matches the pages of two crawls by their paths, and says what became of each.

import { unique } from "../core/collections.ts";
import { urlOf } from "../core/url.ts";
import { type CrawlResult, redirectedIn } from "../crawl/result.ts";
import type { ChangeKind } from "./change.ts";
import { withHollowMovesLost } from "./moves.ts";
import { comparePage, type WhyNot } from "./page.ts";
import { hrefAt, type PageVersion, pathIn, type Side, versionsByPath } from "./version.ts";

export interface Pair {
  path: string;
  was: PageVersion | undefined;
  is: PageVersion | undefined;
  outcome: ChangeKind | "same" | WhyNot;
  /** It is lost because it redirects to a page that many unrelated ones do. */
  sharesTarget?: true;
  /** It has moved to an unrelated page that the earlier side had too, as when WordPress guesses at a deleted post. */
  isMerged?: true;
  /** It now has the text that another page has on both sides. */
  isOverwritten?: true;
}

/** URLs that only the other side knows, and the paths in `more`. They are fetched on this side too, so an unlinked or unsampled page is not "lost". */
export function urlsToAsk(
  own: CrawlResult,
  before: CrawlResult,
  after: CrawlResult,
  more: readonly string[],
): string[] {
  if (own.wasInterrupted && !own.source.saved) return [];
  const pathsOf = (crawled: CrawlResult): string[] => crawled.pages.map(({ url }) => pathIn(crawled, url));
  const known = new Set(pathsOf(own));
  return unique([
    ...pathsOf(before),
    ...pathsOf(after),
    ...redirectedIn(before).map((url) => pathIn(before, url)),
    ...more,
  ])
    .filter((path) => !known.has(path))
    .map((path) => hrefAt(own, path))
    .filter((href) => !own.leaves(urlOf(href)));
}

export interface PairOptions {
  /** A page that was and is an unrendered application shell is compared by its served HTML. */
  acceptsShells: boolean;
  /** The two sides are neighbours in a series, so that harm may come a little at a time. */
  addsUp?: boolean;
}

/** A page at a query, on a host that now ignores the query and so answers with the home page. */
function showsHomeInstead(was: PageVersion, is: PageVersion): boolean {
  const wasOwnPage = was.page.state === "indexable" && !was.endsAtHome && !was.isPaged;
  return wasOwnPage && is.endsAtHome && is.page.state === "duplicate" && is.page.url.includes("?");
}

export function pairsOf(before: Side, after: Side, { acceptsShells, addsUp = false }: PairOptions): Pair[] {
  const [old, current] = [versionsByPath(before), versionsByPath(after)];
  const unchanged = new Set(
    [...old].flatMap(([path, { content }]) =>
      content?.textHash && current.get(path)?.content?.textHash === content.textHash ? content.textHash : [],
    ),
  );
  const isBorrowed = ({ content }: PageVersion, is: PageVersion | undefined): boolean =>
    unchanged.has(content?.textHash ?? "") && is?.content?.textHash !== content?.textHash;
  const isSkipped = ({ crawled }: Side, versions: typeof old, path: string): boolean =>
    !versions.has(path) && crawled.leaves(urlOf(hrefAt(crawled, path)));
  const pairs = unique([...old.keys(), ...current.keys()])
    .filter((path) => !isSkipped(before, old, path) && !isSkipped(after, current, path))
    .sort()
    .map((path): Pair => {
      const [own, is] = [old.get(path), current.get(path)];
      const was = own && isBorrowed(own, is) ? { ...own, isBorrowed: true as const } : own;
      const outcome = comparePage([was, before.crawled], [is, after.crawled], acceptsShells);
      if (outcome === "changed" && was && is && showsHomeInstead(was, is)) return { path, was, is, outcome: "lost" };
      const isOverwritten =
        (outcome === "same" || outcome === "changed") && was?.page.state === "indexable" && is && isBorrowed(is, was);
      return isOverwritten ? { path, was, is, outcome: "changed", isOverwritten } : { path, was, is, outcome };
    });
  return withHollowMovesLost(pairs, addsUp);
}
