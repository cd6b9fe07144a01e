// Checks a list of pages. A sample is rendered first, and the rest too if the sample shows that scripts matter.

import pMap, { pMapIterable } from "p-map";
import type { PageResult } from "../checks/page/judge.ts";
import { FETCH_LIMITS } from "../core/limits.ts";
import { showsScriptsMatter } from "./render-plan.ts";

/** Results that may wait behind a slow site, while other sites go on. */
const WAITING_RESULTS = 5000;

export interface ManyPages<Item, Result> {
  /** Whether the item at this place is among those whose scripts are always run. */
  isSampled(position: number): boolean;
  check(item: Item, position: number, runsScripts: boolean): Promise<Result>;
  pageOf(result: Result): PageResult | undefined;
}

/** The results come in the order of `items`. The sample is checked first. */
export async function* checkMany<Item, Result>(
  items: readonly Item[],
  job: ManyPages<Item, Result>,
): AsyncIterable<Result> {
  const concurrency = FETCH_LIMITS.sites * FETCH_LIMITS.perHost;
  const positions = [...items.keys()].filter(job.isSampled);
  const checkSampled = async (at: number): Promise<[number, Result]> => [
    at,
    await job.check(items[at] as Item, at, true),
  ];
  const sample = new Map(await pMap(positions, checkSampled, { concurrency }));
  const rendersAll = [...sample.values()].map(job.pageOf).some((page) => page && showsScriptsMatter(page));
  const check = (item: Item, at: number): Result | Promise<Result> => sample.get(at) ?? job.check(item, at, rendersAll);
  yield* pMapIterable(items, check, { concurrency, backpressure: WAITING_RESULTS }) as AsyncIterable<Result>;
}
