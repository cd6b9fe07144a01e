// What the rules of a comparison are given, and what they share.

import { type Example, type ExampleResponse, type Problem, rulesAbout } from "../../checks/rule.ts";
import { linking } from "../../checks/site/examples.ts";
import { areMostAlike } from "../../checks/site/placeholders.ts";
import { uniqueBy } from "../../core/collections.ts";
import { urlOf } from "../../core/url.ts";
import type { CrawlResult } from "../../crawl/result.ts";
import type { SitemapFile } from "../../crawl/sitemap-result.ts";
import type { Accepts } from "../accept.ts";
import type { Pair } from "../pairs.ts";
import type { PageVersion } from "../version.ts";

/** A page that could be indexed, and still can or has moved. */
export interface KeptPage {
  was: PageVersion;
  is: PageVersion;
}

export interface Release {
  before: CrawlResult;
  after: CrawlResult;
  /** Those that are not accepted. */
  pairs: Pair[];
  kept: KeptPage[];
  accepts: Accepts | undefined;
}

export const rule = rulesAbout<Release>();

/** So many pages do not change alike by ordinary editing. On a small site, most of them and at least `FEWEST_ALIKE` do not. */
export const MANY = 5;

export function areMany(some: number, all: number): boolean {
  return some >= MANY || areMostAlike(some, all);
}

export function urlOfPage({ is }: KeptPage): string {
  return is.page.finalUrl ?? is.page.url;
}

/** Each page whose HTML both sides read. Pages that were merged into one count once. */
export function readOnBoth(kept: readonly KeptPage[]): KeptPage[] {
  const read = kept.filter(({ was, is }) => was.content && is.finalContent);
  return uniqueBy(
    read.toSorted((a, b) => Number(a.is.page.redirected) - Number(b.is.page.redirected)),
    urlOfPage,
  );
}

/** Those that both sides read in the same way, with scripts or without. */
export function comparable(kept: readonly KeptPage[]): KeptPage[] {
  return readOnBoth(kept.filter(({ was, is }) => was.page.basis === is.page.basis));
}

export function problemsOn(
  pages: readonly KeptPage[],
  cause: string,
  heading: string,
  message: (page: KeptPage) => string,
): Problem[] {
  return pages.map((page) => ({ url: urlOfPage(page), cause, heading, message: message(page) }));
}

/** The sitemaps that gave some URL of a page. */
export function readableIn({ listing }: CrawlResult): SitemapFile[] {
  return (
    listing.summary?.files.filter(
      ({ kind, entries }) =>
        kind && kind !== "sitemapindex" && entries !== 0 && !(kind === "text" && listing.count === 0),
    ) ?? []
  );
}

/** Whether both sides were asked of one origin, or are both folders. */
export function areOneServer({ before, after }: Release): boolean {
  const serverOf = ({ source }: CrawlResult): string => (source.kind === "folder" ? "" : urlOf(source.name).origin);
  return serverOf(before) === serverOf(after);
}

export const POSTS = ["/a", "/b", "/c"];
export const postsAs = (make: (path: string) => ExampleResponse): Example => ({
  "/": linking(...POSTS),
  ...Object.fromEntries(POSTS.map((path) => [path, make(path)])),
});
