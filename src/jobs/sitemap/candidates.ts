// The distinct URLs of a list. Nothing is decided until the list ends: a later row can change the main origin,
// or a URL's latest status. Memory grows with the number of distinct URLs, not of rows.

import { CanicrawlError } from "../../core/errors.ts";
import { SITEMAP_LIMITS } from "../../core/limits.ts";
import { detached, figure } from "../../core/text.ts";
import { spell } from "../../core/url.ts";
import { type UrlRow, writtenPath } from "../../url-list/row.ts";
import { SkipLog } from "../skips.ts";
import { overrules, type Unindexable, whyUnindexable } from "./unindexable.ts";

export interface Candidate {
  row: number;
  /** A URL, or a path where no site is known, with its escapes as written. */
  written: string;
  lastmod: string | undefined;
  /** XML to keep inside the entry. */
  extras: string | undefined;
  unindexable: Unindexable | undefined;
}

export class Candidates {
  /** Keyed by normalised URL or path, in the list's order. Not by hash, since a collision would drop a page. */
  readonly all = new Map<string, Candidate>();
  /** What a source sitemap held that cannot be kept. */
  readonly dropped = new Set<string>();
  readonly repeats = new SkipLog();
  readonly #pathsOrigin: string | null;

  constructor(base: URL | undefined) {
    this.#pathsOrigin = base?.origin ?? null;
  }

  add(row: UrlRow): void {
    const origin = row.target.origin ?? this.#pathsOrigin;
    const url = spell({ origin, path: row.target.path });
    for (const name of row.extras?.dropped ?? []) this.dropped.add(`an invalid <${name}>`);
    const known = this.all.get(url);
    if (known) {
      this.#repeat(known, row);
      return;
    }
    if (this.all.size === SITEMAP_LIMITS.totalUrls)
      throw new CanicrawlError("too-large", `The list is past the limit of ${figure(SITEMAP_LIMITS.totalUrls)} URLs.`);
    const key = detached(url);
    const path = writtenPath(row);
    this.all.set(key, {
      row: row.row,
      written: path === row.target.path ? key : detached(spell({ origin, path })),
      lastmod: row.lastmod && detached(row.lastmod),
      extras: row.extras && detached(row.extras.xml),
      unindexable: whyUnindexable(row),
    });
  }

  #repeat(known: Candidate, row: UrlRow): void {
    this.repeats.add(row, { kind: "setAside", why: `it repeats row ${known.row}` });
    if (overrules(row)) known.unindexable = whyUnindexable(row);
    if (!row.extras?.xml) return;
    known.extras ||= detached(row.extras.xml);
    if (known.extras !== row.extras.xml) this.dropped.add("the tags of a repeated URL's later entries");
  }
}
