import type { Hop, PageResult } from "../../checks/page/judge.ts";
import { pathOf } from "../../core/url.ts";
import type { Skip } from "../skips.ts";
import type { MapRow, RedirectMap } from "./map.ts";

/** From the best to the worst. */
export const REDIRECT_OUTCOMES = [
  "right",
  "chain",
  "temporary",
  "wrong-target",
  "no-redirect",
  "not-indexable",
  "broken",
] as const;

export interface RedirectResult extends MapRow, Pick<PageResult, "finalUrl" | "reason" | "summary"> {
  outcome: (typeof REDIRECT_OUTCOMES)[number];
  hops: Hop[];
}

export interface RedirectReport extends Omit<RedirectMap, "rows"> {
  results: RedirectResult[];
  counts: Partial<Record<RedirectResult["outcome"], number>>;
  /** Old pages that end on a home page, which Google takes for soft 404s. */
  toHome: number;
  /** The skipped rows that we chose not to ask for, as where robots.txt keeps canicrawl out. */
  notAsked: Skip[];
}

export function redirectReport(
  results: RedirectResult[],
  { rows: _, ...map }: RedirectMap,
  notAsked: Skip[],
): RedirectReport {
  const counts: RedirectReport["counts"] = {};
  for (const { outcome } of results) counts[outcome] = (counts[outcome] ?? 0) + 1;
  const toHome = results.filter(
    ({ from, finalUrl }) => finalUrl && pathOf(finalUrl) === "/" && !/^\/(?:index\.\w+|home\/?)?$/.test(pathOf(from)),
  ).length;
  const skipped = [...map.skipped, ...notAsked].sort((a, b) => a.row - b.row);
  return { results, counts, toHome, ...map, skipped, skippedCount: map.skippedCount + notAsked.length, notAsked };
}
