// The comparison that `diff --pages` and `watch` share.

import type { PageResult } from "../checks/page/judge.ts";
import { compareSites, type SiteChanges } from "../compare/compare.ts";
import type { AuditedSide } from "../compare/findings.ts";
import { type Pair, urlsToAsk } from "../compare/pairs.ts";
import { RELEASE_RULES } from "../compare/rules.ts";
import { hrefAt, pathIn } from "../compare/version.ts";
import { isGone } from "../core/fetcher.ts";
import { urlOf } from "../core/url.ts";
import { checkMore } from "../crawl/crawl.ts";
import type { CrawlPlan } from "../crawl/plan.ts";
import { type CrawlResult, redirectedIn } from "../crawl/result.ts";
import { withOtherSlash } from "../hosts/examples.ts";
import { AUDIT_RULES, type AuditFinding, findingPlaces, ranked } from "./audit/findings.ts";
import { type FilteredFindings, threshold, withoutIgnored } from "./threshold.ts";

export type Crawled = [plan: CrawlPlan, crawled: CrawlResult];

export interface Comparison extends Omit<SiteChanges, "findings">, FilteredFindings<AuditFinding> {}

/** The input fields `failOn` and `ignore`. */
export const comparisonThreshold = threshold([...AUDIT_RULES, ...RELEASE_RULES]);

/** A server does not show its rules, but the later build's name old URLs. Gives the paths of those that it redirects. */
async function redirectedOn([plan, before]: Crawled, after: CrawlResult): Promise<string[]> {
  if (before.source.kind === "folder" || before.wasInterrupted) return [];
  const ask = async (hrefs: string[]): Promise<PageResult[]> => {
    const unknown = hrefs.filter((href) => !before.pageAt(href) && !before.leaves(urlOf(href)));
    return (await checkMore(plan, before, unknown)).map(({ page }) => page);
  };
  const named = await ask(redirectedIn(after).map((url) => hrefAt(before, pathIn(after, url))));
  const missing = named.filter(({ url, redirected, status }) => !redirected && isGone(status) && !url.includes("?"));
  const respelt = await ask(missing.map(({ url }) => withOtherSlash(url)));
  return [...named, ...respelt].filter(({ redirected }) => redirected).map(({ url }) => pathIn(before, url));
}

/** Checks on each side the URLs that only the other side found, and audits both. */
export async function sidesOf(before: Crawled, after: Crawled): Promise<[AuditedSide, AuditedSide]> {
  const redirected = await redirectedOn(before, after[1]);
  const sideOf = async ([plan, crawled]: Crawled): Promise<AuditedSide> => {
    const asked = await checkMore(plan, crawled, urlsToAsk(crawled, before[1], after[1], redirected));
    return {
      crawled,
      asked,
      places: findingPlaces(
        crawled,
        asked.map(({ page }) => page),
      ),
    };
  };
  return Promise.all([sideOf(before), sideOf(after)]);
}

export function comparisonOf(
  [before, after]: [AuditedSide, AuditedSide],
  pairs: readonly Pair[],
  { accept = [], ignore }: { accept?: readonly string[]; ignore: ReadonlySet<string> },
): Comparison {
  const changes = compareSites(before, after, pairs, accept);
  return { ...changes, ...withoutIgnored(ranked(after.crawled, changes.findings), ignore) };
}
