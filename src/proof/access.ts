import type { Glob } from "../robots/rule.ts";
import { blocks, type Rule } from "../robots/rule.ts";
import type { RuleSet } from "../robots/rule-set.ts";
import { EVERY_PATH } from "./general-paths.ts";
import type { Prover } from "./prover.ts";

export type Access = "open" | "partial" | "closed";

/** A path under `area` with the verdict `allowed`. Null proves that there is none. */
export function findVerdict(prover: Prover, set: RuleSet, allowed: boolean, area: Glob = EVERY_PATH): string | null {
  for (const decider of prover.deciders(set, allowed, area)) {
    const path = prover.example(area, decider, (each) => prover.blocks(set, each) !== allowed);
    if (path !== null) return path;
  }
  return null;
}

export function isClosed(prover: Prover, set: RuleSet): boolean {
  return findVerdict(prover, set, true) === null;
}

export function accessOf(prover: Prover, set: RuleSet): Access {
  if (isClosed(prover, set)) return "closed";
  return findVerdict(prover, set, false) === null ? "open" : "partial";
}

/** Files that sites leave open while closing every page. */
const HOUSEKEEPING = /^\/(?:(?:robots|ads|app-ads|humans|security|llms)\.txt|sitemap[\w-]*\.xml|favicon\.ico)\$?$/;

/** The Allow rules for such files, if those are all that is open; null if a page can be fetched. */
export function housekeepingOnly(prover: Prover, set: RuleSet): Rule[] | null {
  const isHousekeeping = (rule: Rule | null): boolean => rule?.allow === true && HOUSEKEEPING.test(rule.pattern);
  const isOpenPage = (path: string): boolean => {
    const winner = prover.winner(set, path);
    return !blocks(winner) && !isHousekeeping(winner);
  };
  for (const decider of prover.deciders(set, true, EVERY_PATH)) {
    if (prover.generalPath(EVERY_PATH, decider, isOpenPage) !== null) return null;
  }
  return set.rules.filter(isHousekeeping);
}
