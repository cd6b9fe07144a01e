// Follows redirects for pages, sitemaps, robots.txt and downloads.

import { PAGE_LIMITS } from "../core/limits.ts";
import { hrefOf } from "../core/url.ts";

export interface Chain<Step> {
  steps: [Step, ...Step[]];
  last: Step;
  /** For a loop or an over-long chain, `last` is a redirect that was not followed. */
  end: "arrived" | "loop" | "too-long";
}

export interface Walk<Step> {
  /** How many redirects may be followed. */
  limit: number;
  ask(url: URL, isFirst: boolean): Promise<Step>;
  /** Where a step redirects to, if it does. */
  targetOf(step: Step): URL | null | undefined;
}

export async function followRedirects<Step>(start: URL, { limit, ask, targetOf }: Walk<Step>): Promise<Chain<Step>> {
  let last = await ask(start, true);
  const steps: Chain<Step>["steps"] = [last];
  const asked = new Set([hrefOf(start)]);
  for (let target = targetOf(last); target; target = targetOf(last)) {
    if (asked.has(hrefOf(target))) return { steps, last, end: "loop" };
    if (steps.length > limit) return { steps, last, end: "too-long" };
    asked.add(hrefOf(target));
    last = await ask(target, false);
    steps.push(last);
  }
  return { steps, last, end: "arrived" };
}

/** Why a redirect chain was abandoned, for a file with the same redirect limit as a page. */
export function whyGivenUp(end: Chain<unknown>["end"]): string {
  return end === "loop" ? "its redirects form a loop" : `it redirects more than ${PAGE_LIMITS.redirects} times`;
}
