// The one harm that no advice may do, and that an edit must own up to first: shutting search out.

import { type Crawler, isSearch } from "../crawlers/crawler.ts";
import { ALL_CRAWLERS } from "../crawlers/select.ts";
import type { CompiledRobots } from "../robots/robots.ts";
import type { RuleSet } from "../robots/rule-set.ts";
import { hasNoOpenPage } from "./access.ts";
import { alike } from "./crawlers.ts";
import { ANY_PATH } from "./general-paths.ts";
import type { Prover } from "./prover.ts";

/** The search and AI search crawlers that an edit newly shuts out. */
export interface Closures {
  /** Of the site as a whole, but for any exceptions. */
  site: string[];
  /** Of the home page, where the rest of the site is not closed with it. */
  homePage: string[];
}

function closed(prover: Prover, before: RuleSet, after: RuleSet): keyof Closures | null {
  const newly = (holds: (set: RuleSet) => boolean): boolean => holds(after) && !holds(before);
  if (newly((set) => prover.blocks(set, ANY_PATH)) || newly((set) => hasNoOpenPage(prover, set))) return "site";
  return newly((set) => prover.blocks(set, "/")) ? "homePage" : null;
}

export function closuresOf(
  prover: Prover,
  before: CompiledRobots,
  after: CompiledRobots,
  compared: readonly Crawler[],
): Closures {
  const closures: Closures = { site: [], homePage: [] };
  for (const group of alike(compared.filter(isSearch), before, after)) {
    const what = closed(prover, prover.ruleSet(before, group[0]), prover.ruleSet(after, group[0]));
    if (what) closures[what].push(...group.map(({ name }) => name));
  }
  return closures;
}

export function shutsSearchOut(prover: Prover, before: CompiledRobots, after: CompiledRobots): boolean {
  const { site, homePage } = closuresOf(prover, before, after, ALL_CRAWLERS);
  return site.length + homePage.length > 0;
}
