import { bySeverity, type Finding, foldKey, type Occurrence } from "../core/finding.ts";
import { LISTED_OCCURRENCES } from "../core/limits.ts";
import { detached } from "../core/text.ts";
import type { CheckRule, Problem, RuleDescription } from "./rule.ts";

export type Folded<Id extends string> = Finding<Id> & Required<Pick<Finding, "count" | "occurrences">>;

/** Where an problem is, as far as it does not say so itself. */
export type Place = Pick<Occurrence, "url" | "file"> & { line?: number | null };

export type OnOccurrence<Id extends string> = (finding: Finding<Id>, occurrence: Occurrence, problem: Problem) => void;

/** Past so many causes of one id, the rest share a finding. */
const CAUSES_PER_ID = 100;
const OTHER_CAUSES = "other causes";

/** Folds problems into findings. Past a limit they are counted and not kept, so a million bad entries cost nothing. */
export class FindingLog<Id extends string> {
  readonly #found = new Map<string, Folded<Id>>();
  readonly #causes = new Map<Id, number>();
  readonly #onOccurrence: OnOccurrence<Id> | undefined;

  /** `onOccurrence` hears of every one, listed or not. */
  constructor(onOccurrence?: OnOccurrence<Id>) {
    this.#onOccurrence = onOccurrence;
  }

  run<Subject>(rules: readonly CheckRule<Id, Subject>[], subject: Subject, place: Place): void {
    for (const rule of rules) {
      const problems = rule.check(subject);
      if (!problems) continue;
      for (const problem of "message" in problems ? [problems] : problems) this.add(rule, problem, place);
    }
  }

  add(rule: Pick<RuleDescription<Id>, "id" | "severity" | "fix" | "uncertain">, problem: Problem, place: Place): void {
    const { message, line = place.line ?? null, url = place.url, file = place.file } = problem;
    const finding = this.#findingFor(rule, problem, line);
    const occurrence = { url, line, message, ...(file && { file }) };
    // Its strings may be slices that would keep a whole file in memory.
    if (++finding.count <= LISTED_OCCURRENCES)
      finding.occurrences.push({ ...occurrence, url: detached(url), message: detached(message) });
    this.#onOccurrence?.(finding, occurrence, problem);
  }

  #findingFor(rule: Parameters<FindingLog<Id>["add"]>[0], problem: Problem, line: number | null): Folded<Id> {
    const { id } = rule;
    const { severity = rule.severity, fix = rule.fix, uncertain = rule.uncertain, cause } = problem;
    const causes = this.#causes.get(id) ?? 0;
    const key = foldKey({ id, severity, cause });
    const known = this.#found.get(key);
    if (known) return known;
    if (causes >= CAUSES_PER_ID && cause !== OTHER_CAUSES)
      return this.#findingFor(rule, { ...problem, cause: OTHER_CAUSES }, line);
    const finding: Folded<Id> = {
      id,
      severity,
      line,
      message: detached(problem.heading ?? problem.message),
      ...(fix && { fix }),
      ...(uncertain && { uncertain }),
      ...(cause && { cause: detached(cause) }),
      count: 0,
      occurrences: [],
    };
    this.#causes.set(id, causes + 1);
    this.#found.set(detached(key), finding);
    return finding;
  }

  /** The worst first. */
  get findings(): Folded<Id>[] {
    return [...this.#found.values()].sort(bySeverity);
  }
}
