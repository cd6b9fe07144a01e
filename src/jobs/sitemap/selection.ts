import { CanicrawlError } from "../../core/errors.ts";
import { LIST_LIMITS, SITEMAP_LIMITS } from "../../core/limits.ts";
import { figure } from "../../core/text.ts";
import { pathOf } from "../../core/url.ts";
import type { BlockedUrl } from "../../crawl/sitemap-result.ts";
import { GOOGLEBOT } from "../../crawlers/select.ts";
import { Coverage } from "../../site/coverage.ts";
import type { SiteRules } from "../../site/rules.ts";
import { toLoc } from "../../sitemap/writer.ts";
import type { Skip, SkipLog } from "../skips.ts";
import type { Candidate, Candidates } from "./candidates.ts";
import type { Unindexable, UnindexableCause } from "./unindexable.ts";

export interface Selected {
  urls: number;
  /** The first few duplicates; `duplicates` counts them all. */
  duplicateRows: Skip[];
  duplicates: number;
  /** The first few blocked URLs; `blockedCount` counts them all. */
  blocked: BlockedUrl[];
  blockedCount: number;
  /** The first few URLs that the list itself shows not to be indexable; `unindexableCount` counts them all. */
  unindexable: (Unindexable & { row: number; url: string })[];
  unindexableCount: number;
  unindexableByCause: Partial<Record<UnindexableCause, number>>;
}

/** The minimum length of a loc in the sitemap XML schema. */
const SHORTEST_URL = 12;

/** Decides which of a list's URLs become entries, and accounts for the others. */
export class Selection {
  readonly result: Selected = {
    urls: 0,
    duplicateRows: [],
    duplicates: 0,
    blocked: [],
    blockedCount: 0,
    unindexable: [],
    unindexableCount: 0,
    unindexableByCause: {},
  };
  readonly #origin: string;
  readonly #rules: SiteRules | undefined;
  readonly #skips: SkipLog;

  constructor(origin: string, robots: SiteRules | undefined, skips: SkipLog) {
    const coverage = new Coverage(undefined, robots);
    if (coverage.excludes(origin))
      throw new CanicrawlError(
        "invalid-input",
        `The URLs are on ${origin}, which the robots.txt of ${coverage.origin} does not cover.`,
      );
    this.#origin = origin;
    this.#rules = robots?.known();
    this.#skips = skips;
  }

  *entries({ all, repeats }: Candidates): Iterable<[loc: string, Candidate]> {
    for (const [key, candidate] of all) {
      const isPath = key.startsWith("/");
      const url = isPath ? this.#origin + candidate.written : candidate.written;
      const loc = toLoc(url);
      if ((isPath && all.has(this.#origin + key)) || (loc !== url && all.has(toLoc(key))))
        repeats.add(
          { row: candidate.row, text: candidate.written },
          { kind: "setAside", why: "another row is the same URL" },
        );
      else if (this.#fits(loc, candidate) && this.#isIndexable(loc, candidate) && this.#isAllowed(url, loc)) {
        this.result.urls++;
        yield [loc, candidate];
      }
    }
    ({ skipped: this.result.duplicateRows, skippedCount: this.result.duplicates } = repeats.summary());
  }

  #fits(loc: string, { row, written }: Candidate): boolean {
    const { locLength } = SITEMAP_LIMITS;
    const why =
      (!loc.startsWith(`${this.#origin}/`) && `it is not on ${this.#origin}`) ||
      ((loc.length > locLength || loc.length < SHORTEST_URL) &&
        `a sitemap takes URLs of ${SHORTEST_URL} to ${figure(locLength)} characters`);
    if (why) this.#skips.add({ row, text: written }, { kind: "setAside", why, isSample: true });
    return !why;
  }

  #isIndexable(url: string, { row, unindexable }: Candidate): boolean {
    if (!unindexable) return true;
    const { result } = this;
    result.unindexableByCause[unindexable.cause] = (result.unindexableByCause[unindexable.cause] ?? 0) + 1;
    if (++result.unindexableCount <= LIST_LIMITS.listedSkips) result.unindexable.push({ row, url, ...unindexable });
    return false;
  }

  /** robots.txt must allow the URL both as written and as it will be listed. */
  #isAllowed(url: string, loc: string): boolean {
    const block = [url, loc]
      .map((each) => this.#rules?.check(GOOGLEBOT, pathOf(each)))
      .find((verdict) => verdict?.allowed === false);
    if (block && ++this.result.blockedCount <= LIST_LIMITS.listedSkips)
      this.result.blocked.push({ url: loc, line: block.line, rule: block.rule });
    return !block;
  }
}
