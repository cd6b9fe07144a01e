// Every fix, whether an edit or only advice, is first applied to a copy of the file and checked with the exact diff.
// A fix that would block a search crawler is withheld.

import { ensure, groupBy, uniqueBy } from "../core/collections.ts";
import { bySeverity, foldKey } from "../core/finding.ts";
import { completes } from "../proof/budget.ts";
import { shutsSearchOut } from "../proof/closures.ts";
import { type Diff, diffCompiled } from "../proof/diff.ts";
import { Prover } from "../proof/prover.ts";
import { whyNotEditable } from "../robots/foreign.ts";
import type { CompiledRobots } from "../robots/robots.ts";
import { applyEdits, type LineEdit } from "../robots/splice.ts";
import { howToRemove } from "./helpers.ts";
import type { LabelledProblem } from "./problems.ts";

type Problems = [LabelledProblem, ...LabelledProblem[]];

/** Problems with the same cause, and the advice or edit that is safe for all of them. */
export interface ProblemGroup {
  problems: Problems;
  fix: string;
  edit: { edits: LineEdit[]; effect: Diff } | null;
}

/** Proof budget charged for collecting the edits of one problem. */
const PROBLEM_COST = 100;

const NOT_TRIED = "No fix is offered, as its effect could not be proved.";
const WOULD_HARM = "No fix is offered: the obvious one would shut search crawlers out of the site or its home page.";

/** Two problems can call for the same edit. */
export function editsOf(problems: readonly LabelledProblem[]): LineEdit[] {
  return uniqueBy(
    problems.flatMap(({ edits, trial }) => edits ?? trial ?? []),
    (edit) => JSON.stringify(edit),
  );
}

class FixChecker {
  readonly #robots: CompiledRobots;
  readonly #prover = new Prover();
  readonly #harmful = new Map<string, boolean>();

  constructor(robots: CompiledRobots) {
    this.#robots = robots;
  }

  #after(edits: readonly LineEdit[]): CompiledRobots {
    return this.#prover.read(applyEdits(this.#robots.file, edits));
  }

  #harms(problems: readonly LabelledProblem[]): boolean {
    this.#prover.budget.spend(problems.length * PROBLEM_COST);
    const edits = editsOf(problems);
    const tryOut = (): boolean => shutsSearchOut(this.#prover, this.#robots, this.#after(edits));
    return edits.length > 0 && ensure(this.#harmful, JSON.stringify(edits), tryOut);
  }

  /** Returns `accepted` plus as many of `problems` as can safely be fixed with them, found by bisection. */
  #harmless(accepted: LabelledProblem[], problems: LabelledProblem[]): LabelledProblem[] {
    const all = accepted.concat(problems);
    if (!this.#harms(all)) return all;
    if (problems.length === 1) return accepted;
    const half = problems.length >> 1;
    return this.#harmless(this.#harmless(accepted, problems.slice(0, half)), problems.slice(half));
  }

  #offered(problems: Problems): ProblemGroup {
    const [{ fix, edits: isEdit }] = problems;
    const edits = editsOf(problems);
    const after = isEdit && !whyNotEditable(this.#robots.file) ? this.#after(edits) : null;
    if (!after || after.file.truncated) return { problems, fix, edit: null };
    const effect = diffCompiled(this.#robots, after, undefined, this.#prover);
    if (effect.equivalent === null) return { problems, fix: NOT_TRIED, edit: null };
    return { problems, fix, edit: { edits, effect } };
  }

  #withheld(problems: Problems): ProblemGroup {
    const { file } = this.#robots;
    const [{ line: number, ifHarmful }] = problems;
    const line = file.lines[(number ?? 0) - 1];
    const wayOut = ifHarmful ?? (line ? `If it is left over, ${howToRemove(file, line)}.` : "");
    return { problems, fix: `${WOULD_HARM} ${wayOut}`, edit: null };
  }

  /** Splits the problems into those whose fix is offered and those whose fix is withheld. */
  sort(problems: Problems): ProblemGroup[] {
    let folds: ProblemGroup[] = [{ problems, fix: NOT_TRIED, edit: null }];
    completes(() => {
      // The advice shown is the first problem's, so that fix must also be safe when applied alone.
      const first = problems.findIndex((problem) => !this.#harms([problem]));
      const safe = new Set(first < 0 ? [] : this.#harmless([], problems.slice(first)));
      folds = [...groupBy(problems, (problem) => safe.has(problem))].map(([isSafe, some]) =>
        isSafe ? this.#offered(some) : this.#withheld(some),
      );
    });
    return folds;
  }
}

/** Groups repeated problems, sorts them worst first, and checks each fix for harm. */
export function groupProblems(robots: CompiledRobots, problems: readonly LabelledProblem[]): ProblemGroup[] {
  const checker = new FixChecker(robots);
  const inOrder = problems.toSorted((a, b) => bySeverity(a, b) || (a.line ?? 0) - (b.line ?? 0));
  const repeats = groupBy(inOrder, (problem) => `${foldKey(problem)} ${Boolean(problem.edits)}`);
  return [...repeats.values()].flatMap((same) =>
    same.some(({ edits, trial }) => edits ?? trial)
      ? checker.sort(same)
      : [{ problems: same, fix: same[0].fix, edit: null }],
  );
}
