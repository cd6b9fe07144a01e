import type { Hop, PageResult } from "../../checks/page/judge.ts";
import { type Assessment, errorIf, type Omission } from "../../core/outcome.ts";
import { pathOf } from "../../core/url.ts";
import { type HostSummary, hostCaveats } from "../../hosts/served.ts";
import type { Skip } from "../skips.ts";
import type { MapRow, RedirectMap } from "./map.ts";

/** From the best to the worst. */
export const REDIRECT_OUTCOMES = [
  "right",
  "chain",
  "temporary",
  "blocked",
  "wrong-target",
  "no-redirect",
  "not-indexable",
  "broken",
] as const;

export interface RedirectResult
  extends Omit<MapRow, "reach" | "aside">,
    Pick<PageResult, "finalUrl" | "reason" | "finalState" | "summary" | "rule"> {
  outcome: (typeof REDIRECT_OUTCOMES)[number];
  hops: Hop[];
  /** For a row that is right, why its new page may still not be indexed, or what else its rule breaks. */
  doubt?: string;
}

export interface RedirectReport extends Omit<RedirectMap, "rows"> {
  results: RedirectResult[];
  outcomes: Partial<Record<RedirectResult["outcome"], number>>;
  /** Old pages that end on a home page, which Google takes for soft 404s. */
  toHome: number;
  /** The skipped rows that we chose not to ask for, as where robots.txt keeps canicrawl out. */
  notAsked: Skip[];
  /** For a file of rules, what is wrong with the URLs that it rewrites and with a sample of the listed pages. */
  siteFaults: string[];
  /** For a folder: its host, the first faults of its rules, and a URL whose answer depends on which host it is. */
  host?: HostSummary | null;
  hostFaults?: string[];
  hostDoubt?: string;
}

export function redirectReport(
  results: RedirectResult[],
  { rows: _, ...map }: RedirectMap,
  { notAsked, siteFaults }: Pick<RedirectReport, "notAsked" | "siteFaults">,
): RedirectReport {
  const outcomes: RedirectReport["outcomes"] = {};
  for (const { outcome } of results) outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  const toHome = results.filter(
    ({ from, finalUrl }) => finalUrl && pathOf(finalUrl) === "/" && !/^\/(?:index\.\w+|home\/?)?$/.test(pathOf(from)),
  ).length;
  const skipped = [...map.skipped, ...notAsked].sort((a, b) => a.row - b.row);
  return {
    results,
    outcomes,
    toHome,
    ...map,
    skipped,
    skippedCount: map.skippedCount + notAsked.length,
    notAsked,
    siteFaults,
  };
}

/** Redirects to the home page are flagged from this many. One or two are usually intended. */
export const MANY_TO_HOME = 3;

/** How many right rows lead to another site, which was not asked. */
export function unseenTargets(results: readonly RedirectResult[]): number {
  return results.filter(({ outcome, reason }) => outcome === "right" && reason === "leaves-site").length;
}

export function isUnseen({ outcome, finalState }: RedirectResult): boolean {
  return outcome === "broken" && finalState === "unknown";
}

/** The faults of a host's rules bear on a check of that host's own file, and on no other map. */
function hasOwnFaults({ list, hostFaults = [] }: RedirectReport): boolean {
  return isHostFormat(list?.format) && hostFaults.length > 0;
}

export function isHostFormat(format: string | undefined): boolean {
  return format === "_redirects" || format === "netlify.toml" || format === "vercel.json";
}

export function assessRedirects(report: RedirectReport): Assessment {
  const { results, omissions, notAsked, siteFaults, toHome, host, hostDoubt } = report;
  const unjudged = (cause: string, row: number, why: string): Omission => ({
    kind: "unjudged",
    cause,
    count: 1,
    unit: "row",
    reason: `Row ${row}: ${why}`,
  });
  const judged = results.filter((each) => !isUnseen(each));
  return {
    judged: judged.length,
    omissions: [
      ...notAsked.map(({ row, why }) => unjudged("not-asked", row, why)),
      ...results.filter(isUnseen).map(({ row, summary }) => unjudged("no-answer", row, summary)),
      ...omissions,
    ],
    findings: errorIf(judged.some(({ outcome }) => outcome !== "right")),
    isUncertain:
      toHome >= MANY_TO_HOME ||
      siteFaults.length > 0 ||
      hasOwnFaults(report) ||
      results.some(({ doubt }) => doubt) ||
      unseenTargets(results) > 0 ||
      hostDoubt !== undefined ||
      hostCaveats(host).length > 0,
  };
}
