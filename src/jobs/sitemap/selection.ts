import { CanicrawlError } from "../../core/errors.ts";
import { LIST_LIMITS, SITEMAP_LIMITS } from "../../core/limits.ts";
import { detached, figure, quote } from "../../core/text.ts";
import { GOOGLEBOT } from "../../crawlers/select.ts";
import { strictPath } from "../../sitemap/writer.ts";
import type { Row } from "../../url-list/row.ts";
import { writtenPath } from "../../url-list/row.ts";
import type { RobotsSource } from "../robots-source.ts";
import { knownRules, type SiteRules } from "../site-rules.ts";
import { SkipLog } from "../skips.ts";
import type { BlockedUrl } from "./result.ts";

export interface SelectionOptions {
  /** Where the files will be served. By default, the root of the URLs' origin. */
  base?: URL;
  /** URLs that it blocks for Googlebot are left out. */
  robots?: RobotsSource;
}

/** The schema's shortest loc. */
const SHORTEST_URL = 12;

/** Decides which rows become entries. */
export class Selection {
  readonly skips = new SkipLog();
  readonly blocked: BlockedUrl[] = [];
  readonly counts = { urls: 0, duplicates: 0, blockedCount: 0 };
  origin: string | undefined;
  readonly #base: URL | undefined;
  readonly #rules: SiteRules | undefined;
  /** Exact, unlike the checker's fingerprints: a false match here would drop a page. */
  readonly #seen = new Set<string>();

  constructor({ base, robots }: SelectionOptions) {
    this.#base = base;
    this.#rules = robots && knownRules(robots);
  }

  /** The base's origin, unless the list shows that the files are served from another host than the pages. */
  meet(rows: readonly Row[]): void {
    if (this.origin) return;
    const origins = rows.flatMap(({ target }) => (target ? [target.origin ?? this.#base?.origin] : []));
    this.origin = origins.includes(this.#base?.origin) && this.#base ? this.#base.origin : origins.find(Boolean);
    const covered = this.#rules?.source.origin;
    if (covered && this.origin && covered !== this.origin) {
      throw new CanicrawlError(
        "invalid-input",
        `The URLs are on ${this.origin}, which the robots.txt of ${covered} does not cover.`,
      );
    }
  }

  /** The URL to list for a row, or null. */
  take(row: Row): string | null {
    if (!row.target) return this.#skip(row, row.why);
    const origin = row.target.origin ?? this.origin;
    if (!origin)
      throw new CanicrawlError(
        "invalid-input",
        `Row ${row.row}: ${quote(row.text)} is a path with no site. Give --base.`,
      );
    if (origin !== this.origin && !this.#base) {
      throw new CanicrawlError(
        "invalid-input",
        `Row ${row.row} is on ${origin}, not ${this.origin}. A sitemap lists one site: choose it with --base.`,
      );
    }
    if (origin !== this.origin) return this.#skip(row, `it is not on ${this.origin}`);
    const path = strictPath(row.target.path);
    const url = origin + strictPath(writtenPath(row));
    if (url.length > SITEMAP_LIMITS.locLength || url.length < SHORTEST_URL) {
      return this.#skip(
        row,
        `a sitemap takes URLs of ${SHORTEST_URL} to ${figure(SITEMAP_LIMITS.locLength)} characters`,
      );
    }
    if (this.#seen.has(path)) {
      this.counts.duplicates++;
      return null;
    }
    if (this.#seen.add(detached(path)).size > SITEMAP_LIMITS.totalUrls) {
      throw new CanicrawlError("too-large", `The list is past the limit of ${figure(SITEMAP_LIMITS.totalUrls)} URLs.`);
    }
    const block = [row.target.path, path]
      .map((each) => this.#rules?.check(GOOGLEBOT, each))
      .find((verdict) => verdict?.allowed === false);
    if (block && ++this.counts.blockedCount <= LIST_LIMITS.listedSkips)
      this.blocked.push({ url: detached(url), line: block.line, rule: block.rule });
    if (block) return null;
    this.counts.urls++;
    return url;
  }

  #skip(row: Row, why: string): null {
    this.skips.add(row, why);
    return null;
  }
}
