// What one checked page adds to a job's outcome.

import type { Severity } from "../../core/finding.ts";
import { type Assessment, errorIf, type Omission } from "../../core/outcome.ts";
import { urlOf } from "../../core/url.ts";
import { notAsked, type PageResult } from "./judge.ts";
import { isEligible } from "./state.ts";

/** In a crawl, the target of a redirect is counted as a page of its own, unless it is on another origin. */
export function isUnseen({ state, reason, url, finalUrl }: PageResult): boolean {
  return state === "unknown" || (reason === "unreachable" && urlOf(finalUrl ?? url).origin !== urlOf(url).origin);
}

export function unjudgedPage({ url, summary, findings, reason }: PageResult): Omission {
  if (reason === "handed-over")
    return { kind: "setAside", cause: reason, count: 1, unit: "URL", reason: summary, examples: [url], isSample: true };
  const cause = notAsked({ findings })?.cause ?? "no-answer";
  return { kind: "unjudged", cause, count: 1, unit: "URL", reason: summary, examples: [url] };
}

/** For a page that the user asked about. A soft 404 is only a guess, so ignoring its finding lets the page pass. */
export function assessPage(page: PageResult, failOn?: Severity): Assessment {
  const { state, finalState, reason, findings, uncertain, rendering } = page;
  if (finalState === "unknown")
    return {
      judged: 0,
      omissions: [unjudgedPage(page)],
      findings: findings.filter(({ severity }) => severity === "error"),
    };
  const isExcused = reason === "ok" && !findings.some(({ id }) => id === "soft-404" || id === "error-page");
  const lacksBrowser = rendering?.ran === false && rendering.why !== null;
  return {
    judged: 1,
    findings: [...findings, ...errorIf(!isEligible(finalState) && !isExcused)],
    failOn,
    isUncertain: uncertain || lacksBrowser || state !== "indexable",
  };
}
