import { pMapIterable } from "p-map";
import type { Fetcher } from "../../core/fetcher.ts";
import { PAGE_LIMITS } from "../../core/limits.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import type { Row } from "../../url-list/row.ts";
import { writtenPath } from "../../url-list/row.ts";
import { Coverage } from "../coverage.ts";
import type { RobotsSource } from "../robots-source.ts";
import { RulesByOrigin, SiteRules } from "../site-rules.ts";
import type { Skip, SkipLog } from "../skips.ts";
import { checkPage } from "./check.ts";
import { pageContext } from "./context.ts";
import type { PageResult } from "./result.ts";

export interface PageListOptions {
  crawler: Crawler;
  now: number;
  /** Stands in for one origin's file. Other origins are judged by their own. */
  robots?: RobotsSource;
  origin?: string | null;
}

/** A result for each row, in the rows' order. One page's failure is its result, and loses no other. */
export function checkRows(
  rows: readonly Row[],
  fetcher: Fetcher,
  options: PageListOptions,
  skips: SkipLog,
): AsyncIterable<PageResult | Skip> {
  const coverage = new Coverage(options.origin, options.robots?.origin);
  coverage.meet(rows);
  const store = new RulesByOrigin(fetcher);
  if (options.robots && coverage.origin) store.give(coverage.origin, new SiteRules(options.robots));
  const context = pageContext(fetcher, store, options.crawler, options.now);

  const checkRow = async (row: Row): Promise<PageResult | Skip> => {
    if (!row.target) return skips.add(row, row.why);
    const origin = row.target.origin ?? coverage.origin;
    return origin
      ? checkPage(context, fetcher, new URL(origin + writtenPath(row)))
      : skips.add(row, "it is a path with no site; give --origin");
  };
  const { concurrency } = PAGE_LIMITS;
  // Results may wait behind a slow page, but only so many.
  return pMapIterable(rows, checkRow, { concurrency, backpressure: concurrency * 20 });
}
