import type { Severity } from "../core/finding.ts";
import { completes } from "../proof/budget.ts";
import { Prover } from "../proof/prover.ts";
import type { CompiledRobots } from "../robots/robots.ts";
import type { LintProblem, LintRule } from "./rule.ts";
import { LINT_RULES } from "./rules.ts";

export interface LintOptions {
  /** Where the file is served, such as `https://example.com`. */
  origin?: string | null;
}

export interface LabelledProblem extends LintProblem {
  id: string;
  severity: Severity;
}

export const NOT_PROVED_ID = "not-proved";

/** Reports the checks that ran out of budget: as a warning if one could have found an error, else as a note. */
function unfinished(rules: LintRule[]): LabelledProblem {
  const ids = rules.map(({ id }) => id);
  return {
    id: NOT_PROVED_ID,
    severity: rules.some(({ severity }) => severity === "error") ? "warning" : "note",
    line: null,
    message: `Not proved: the rules hold too many wildcards to finish these checks: ${ids.join(", ")}.`,
    fix: "Use fewer wildcards in each rule.",
  };
}

/** Every problem, ungrouped. The fixes are not yet checked for harm, so use `groupProblems` before showing them. */
export function lintProblems(
  robots: CompiledRobots,
  { origin = null }: LintOptions = {},
  rules: readonly LintRule[] = LINT_RULES,
  prover = new Prover(),
): LabelledProblem[] {
  const broken = new Set<number>();
  const context = { robots, file: robots.file, prover, origin, broken };
  const problems: LabelledProblem[] = [];
  const unproved: LintRule[] = [];
  for (const rule of rules) {
    const found: LintProblem[] = [];
    const proved = completes(() => {
      for (const problem of rule.check(context)) if (!broken.has(problem.line ?? 0)) found.push(problem);
    });
    if (!proved) unproved.push(rule);
    for (const problem of found) {
      problems.push({ id: rule.id, severity: rule.severity, ...problem });
      if (problem.voidsFile) return problems;
      if (rule.voidsLine && problem.line !== null) broken.add(problem.line);
    }
  }
  return unproved.length > 0 ? [...problems, unfinished(unproved)] : problems;
}
