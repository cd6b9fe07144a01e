// Chooses pages from more than can be checked. The same pages give the same choice, in whatever order they come.

import { groupBy } from "../core/collections.ts";
import { detached } from "../core/text.ts";
import { sectionOf } from "../core/url.ts";
import { fingerprint } from "../sitemap/seen.ts";

export interface ListedUrl {
  url: string;
  file: string;
  line: number;
  lastmod?: string;
}

/** Pruning needs a sort, so it waits until there are this many surplus URLs. */
const SLACK = 20_000;

/** Interleaves the lists, round-robin. */
export function inTurn<T>(lists: Iterable<readonly T[]>): T[] {
  return [...lists]
    .flatMap((list) => list.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}

/** Alternates the newest URLs with pseudo-random ones. Without dates, the last listed count as the newest. */
function ranked(group: readonly ListedUrl[]): ListedUrl[] {
  const newest = group.toSorted(({ lastmod: a = "", line }, { lastmod: b = "", line: other }) =>
    a === b ? other - line : a < b ? 1 : -1,
  );
  const shuffled = group.map((each) => ({ each, print: fingerprint(each.url) })).sort((a, b) => a.print - b.print);
  return [...new Set(inTurn([newest, shuffled.map(({ each }) => each)]))];
}

/** Spreads its choice over the files, and within each over the sections of the site. */
export class Sample {
  readonly #size: number;
  #kept: ListedUrl[] = [];

  constructor(size: number) {
    this.#size = size;
  }

  add(listed: ListedUrl): void {
    if (this.#size === 0) return;
    if (this.#kept.push(listed) > this.#size * 2 + SLACK)
      this.#kept = this.chosen.map((each) => ({
        ...each,
        url: detached(each.url),
        lastmod: each.lastmod && detached(each.lastmod),
      }));
  }

  /** Ordered so that any prefix is also well spread. */
  get chosen(): ListedUrl[] {
    const files = [...groupBy(this.#kept, ({ file }) => file).values()];
    const spread = files.map((file) => inTurn([...groupBy(file, ({ url }) => sectionOf(url)).values()].map(ranked)));
    return inTurn(spread).slice(0, this.#size);
  }
}
