// Finds the URLs of a list whose verdict changes ("flips") after an edit to robots.txt.

import type { Crawler } from "../crawlers/crawler.ts";
import { alike, relevantCrawlers } from "../proof/crawlers.ts";
import type { Diff } from "../proof/diff.ts";
import type { Decider } from "../robots/robots.ts";
import { Coverage, type CoverageSummary } from "../site/coverage.ts";
import type { SiteRules } from "../site/rules.ts";
import type { Row } from "../url-list/row.ts";
import { onOtherOrigin, type Skip, SkipLog, type Skipped } from "./skips.ts";
import { BlockedTally, type ValuableUrl } from "./tally.ts";

export interface Flip {
  url: string;
  /** The first of `crawlers`. */
  crawler: string;
  /** All crawlers for which the same lines decide. */
  crawlers: string[];
  becomes: "blocked" | "allowed";
  before: Decider;
  after: Decider;
  row: number;
}

export interface FlipSummary extends Skipped, CoverageSummary {
  judged: number;
  /** URLs, not flips: one URL can flip for several crawlers. */
  newlyBlocked: number;
  newlyAllowed: number;
  flipCount: number;
  mostValuable: ValuableUrl[];
}

export class ListDiffer {
  readonly #before: SiteRules;
  readonly #after: SiteRules;
  readonly #classes: { lead: Crawler; names: string[] }[];
  readonly coverage: Coverage;
  readonly #skips = new SkipLog();
  readonly #tally = new BlockedTally();
  readonly #counts = { judged: 0, newlyBlocked: 0, newlyAllowed: 0, flipCount: 0 };

  /** Each `named` crawler gets its own flips. With none named, every crawler that the diff affects is checked. */
  constructor(before: SiteRules, after: SiteRules, diff: Diff, named?: readonly Crawler[], origin?: string) {
    const changed = new Set(diff.changes.flatMap(({ crawlers }) => crawlers));
    const compared = relevantCrawlers(before.robots.file, after.robots.file).filter(
      ({ name }) => diff.equivalent === null || changed.has(name),
    );
    const classes = named?.map((crawler): [Crawler] => [crawler]) ?? alike(compared, before.robots, after.robots);
    this.#before = before;
    this.#after = after;
    this.#classes = [...classes].map((group) => ({ lead: group[0], names: group.map(({ name }) => name) }));
    this.coverage = new Coverage(origin, before, after);
  }

  judge(rows: readonly Row[]): (Flip | Skip)[] {
    this.coverage.inferOrigin(rows, ({ target }) => target?.origin);
    return rows.flatMap((row): (Flip | Skip)[] => {
      if (!row.target) return [this.#skips.addUnread(row)];
      const why = this.coverage.excludes(row.target.origin);
      return why
        ? [this.#skips.add(row, onOtherOrigin(why, this.coverage))]
        : this.#flipsOf(row.row, row.target.path, row.value);
    });
  }

  #flipsOf(row: number, path: string, value: number | undefined): Flip[] {
    const url = (this.coverage.origin ?? "") + path;
    const flips: Flip[] = [];
    for (const { lead: crawler, names } of this.#classes) {
      const [was, now] = [this.#before.check(crawler, path), this.#after.check(crawler, path)];
      if (was.allowed === now.allowed) continue;
      const [before, after] = [
        { line: was.line, rule: was.rule },
        { line: now.line, rule: now.rule },
      ];
      flips.push({
        url,
        crawler: crawler.name,
        crawlers: names,
        becomes: now.allowed ? "allowed" : "blocked",
        before,
        after,
        row,
      });
      if (!now.allowed) this.#tally.add(null, this.#counts.judged, { url, crawler: crawler.name, ...now }, value);
    }
    this.#counts.judged++;
    this.#counts.flipCount += flips.length;
    if (flips.some(({ becomes }) => becomes === "blocked")) this.#counts.newlyBlocked++;
    if (flips.some(({ becomes }) => becomes === "allowed")) this.#counts.newlyAllowed++;
    return flips;
  }

  summary(): FlipSummary {
    const { mostValuable } = this.#tally.summary();
    return { ...this.#counts, ...this.#skips.summary(), mostValuable, ...this.coverage.summary() };
  }
}
