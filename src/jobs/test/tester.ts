// Judges rows in batches, so that a list of any length streams.

import pMap from "p-map";
import { groupBy } from "../../core/collections.ts";
import { ChoiceNeeded } from "../../core/errors.ts";
import { FETCH_LIMITS, LIST_LIMITS } from "../../core/limits.ts";
import { detached, figure, quote } from "../../core/text.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import type { Verdict } from "../../robots/robots.ts";
import { Coverage, type CoverageSummary } from "../../site/coverage.ts";
import type { SiteRules } from "../../site/rules.ts";
import type { Site } from "../../site/site.ts";
import type { SourceInfo } from "../../site/source.ts";
import type { Row, UrlRow } from "../../url-list/row.ts";
import { onOtherOrigin, type Skip, type SkipCause, SkipLog, type Skipped } from "../skips.ts";
import { BlockedTally, type BlockingLine, type ValuableUrl } from "../tally.ts";

export interface TestResult extends Verdict {
  url: string;
  crawler: string;
  row: number;
  /** Set where the crawler's operator says that it crawls on when robots.txt fails. */
  mayCrawlAnyway?: true;
}

export interface Tested extends Skipped, CoverageSummary {
  sources: SourceInfo[];
  /** URLs judged, and those of them blocked for any of the crawlers. */
  judged: number;
  blocked: number;
  blockedFor: string[];
  byLine: BlockingLine[];
  mostValuable: ValuableUrl[];
  /** The crawlers for which some URL is blocked by a real response, not merely because its site gave no answer. */
  surelyBlockedFor: string[];
  /** Of `judged`, the URLs whose site gave no answer. They are reported as blocked, as a crawler would take them. */
  unanswered: number;
}

const TOO_MANY_SITES: SkipCause = {
  kind: "unjudged",
  why: `the list is past the limit of ${figure(LIST_LIMITS.origins)} sites`,
};

export class Tester {
  readonly coverage: Coverage;
  readonly #site: Site;
  readonly #crawlers: readonly Crawler[];
  readonly #given: SiteRules | undefined;
  readonly #sources = new Map<string, SourceInfo | undefined>();
  readonly #skips = new SkipLog();
  readonly #tally = new BlockedTally();
  #judged = 0;
  #blocked = 0;
  #unanswered = 0;
  readonly #surelyBlockedFor = new Set<string>();

  /** With no `given` file, each origin's own is fetched. */
  constructor(site: Site, crawlers: readonly Crawler[], given: SiteRules | undefined, origin: string | undefined) {
    this.#site = site;
    this.#crawlers = crawlers;
    this.#given = given;
    this.coverage = new Coverage(origin, given);
  }

  #originOf({ target }: UrlRow): string | null {
    return target.origin ?? this.coverage.origin;
  }

  #resultsFor(each: UrlRow, rules: SiteRules): TestResult[] {
    const { row, target } = each;
    const url = (this.#originOf(each) ?? "") + target.path;
    return this.#crawlers.map((crawler) => {
      const { allowed, reason, line, rule, group } = rules.check(crawler, target.path);
      const result: TestResult = { url, crawler: crawler.name, allowed, reason, line, rule, group, row };
      if (reason === "unreachable" && !crawler.stopsOnFailure) result.mayCrawlAnyway = true;
      return result;
    });
  }

  /** Each site's rows are judged as its file arrives, so that only a few files are held at a time. */
  async #judgeLive(rows: readonly Row[]): Promise<Map<Row, TestResult[]>> {
    const results = new Map<Row, TestResult[]>();
    const judgeSite = async ([origin, group]: [string | null, [UrlRow, ...UrlRow[]]]): Promise<void> => {
      if (origin === null)
        throw new ChoiceNeeded(
          `${quote(group[0].target.path)} is a path with no site, and no robots.txt was given.`,
          "origin",
        );
      if (!this.#sources.has(origin)) {
        if (this.#sources.size === LIST_LIMITS.origins) return;
        this.#sources.set(detached(origin), undefined);
      }
      const rules = await this.#site.rules(origin);
      if (!rules) return;
      this.#sources.set(origin, rules.source);
      for (const row of group) results.set(row, this.#resultsFor(row, rules));
    };
    const bySite = groupBy(
      rows.filter((row) => row.target !== null),
      (row) => this.#originOf(row),
    );
    await pMap(bySite, judgeSite, { concurrency: FETCH_LIMITS.sites });
    return results;
  }

  /** A result for each row and crawler, or the reason why the row was skipped, in the rows' order. */
  async judge(rows: readonly Row[]): Promise<(TestResult | Skip)[]> {
    this.coverage.inferOrigin(rows, ({ target }) => target?.origin);
    const given = this.#given;
    const live = given ? undefined : await this.#judgeLive(rows);
    const outcomes: (TestResult | Skip)[] = [];
    for (const row of rows) {
      if (!row.target) {
        outcomes.push(this.#skips.addUnread(row));
        continue;
      }
      const elsewhere = given && this.coverage.excludes(row.target.origin);
      const results = given && !elsewhere ? this.#resultsFor(row, given) : live?.get(row);
      if (results) this.#count(row, results, outcomes);
      else outcomes.push(this.#skips.add(row, elsewhere ? onOtherOrigin(elsewhere, this.coverage) : TOO_MANY_SITES));
    }
    return outcomes;
  }

  #count(row: UrlRow, results: TestResult[], outcomes: (TestResult | Skip)[]): void {
    const isAnswered = !(this.#given?.source ?? this.#sources.get(this.#originOf(row) ?? ""))?.failure;
    let isBlocked = false;
    for (const result of results) {
      outcomes.push(result);
      if (result.allowed) continue;
      this.#tally.add(this.#given ? null : this.#originOf(row), this.#judged, result, row.value);
      isBlocked = true;
      if (isAnswered) this.#surelyBlockedFor.add(result.crawler);
    }
    this.#judged++;
    if (!isAnswered) this.#unanswered++;
    if (isBlocked) this.#blocked++;
  }

  summary(): Tested {
    const used = this.#given
      ? [this.#given.source]
      : [...this.#sources.values()].filter((source) => source !== undefined);
    const tally = this.#tally.summary();
    return {
      sources: used.map((source) => ({ ...source, origin: source.origin ?? this.coverage.origin })),
      ...this.#skips.summary(),
      judged: this.#judged,
      blocked: this.#blocked,
      blockedFor: [...new Set(tally.byLine.flatMap(({ crawlers }) => crawlers))],
      ...tally,
      ...this.coverage.summary(),
      surelyBlockedFor: [...this.#surelyBlockedFor],
      unanswered: this.#unanswered,
    };
  }
}
