import { beats, type Rule } from "../robots/rule.ts";
import type { RuleSet } from "../robots/rule-set.ts";
import type { Prover } from "./prover.ts";

/** Whether some path's verdict changes when the rule's line is taken out. */
export function hasEffect(prover: Prover, set: RuleSet, rule: Rule): boolean {
  const flips = (path: string): boolean => prover.blocks(set, path) !== prover.blocks(set, path, rule.line.number);
  for (const runnerUp of prover.deciders(set, !rule.allow, rule)) {
    if (beats(rule, runnerUp) && prover.generalPath(rule, runnerUp, flips) !== null) return true;
  }
  return false;
}

/** Whether any URL at all can match the rule. */
export function canMatch(prover: Prover, rule: Rule): boolean {
  return prover.generalPath(rule, null, () => true) !== null;
}
