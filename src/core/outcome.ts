// The only code that decides a job's outcome. A ✓ needs something to have been judged, not just no findings.

import { sumOf } from "./collections.ts";
import type { Choosable } from "./errors.ts";
import { reaches, type Severity } from "./finding.ts";
import { count, detached } from "./text.ts";

/** Each input item of a job is counted in exactly one of these. */
export interface Counts {
  /** There was enough information to judge it. */
  judged: number;
  /** It is out of the job's scope, or the user's limit left it out. */
  setAside: number;
  /** It is in scope, but could not be judged. */
  unjudged: number;
}

/** Things that were not judged, for one cause. */
export interface Omission {
  kind: "setAside" | "unjudged";
  /** A short key. Omissions with the same cause are merged. */
  cause: string;
  count: number;
  /** What is counted, such as "row". Absent for a job that takes one thing. */
  unit?: string;
  /** The explanation for the first of them. */
  reason: string;
  examples?: string[];
  /** They were left out by a limit, so the result is of a sample. */
  isSample?: true;
  /** The option that would let them be judged. */
  choose?: Choosable;
}

/** The inputs from which a job's outcome is decided. */
export interface Assessment {
  judged: number;
  omissions?: readonly Omission[];
  findings?: readonly { severity: Severity }[];
  failOn?: Severity;
  /** Whether the result may be wrong. */
  isUncertain?: boolean;
  /** Why something else that was asked for, such as a file to be written, was not done. */
  undone?: string;
}

export type Mark = "✓" | "!" | "✗";

export type Outcome = { mark: Mark; counts: Counts; omissions: Omission[] } & (
  | { outcome: "clean" }
  | { outcome: "found"; cause?: string }
  | { outcome: "incomplete"; cause: string; choose?: Choosable }
);

export const EXIT = { clean: 0, found: 1, incomplete: 2 } as const;

const EXAMPLES = 10;
/** The most causes kept for each kind. Further ones are counted under the last. */
const CAUSES = 20;

/** Merges omissions by kind and cause, in bounded memory. */
export class OmissionLog {
  readonly #folded: Record<Omission["kind"], Omission[]> = { unjudged: [], setAside: [] };

  add(omission: Omission): void {
    const folded = this.#folded[omission.kind];
    let same = folded.find(({ cause }) => cause === omission.cause) ?? folded[CAUSES - 1];
    if (!same) {
      const { kind, cause, unit, reason, choose } = omission;
      same = { kind, cause: detached(cause), count: 0, unit, reason: detached(reason), examples: [], choose };
      folded.push(same);
    }
    same.count += omission.count;
    same.isSample ??= omission.isSample;
    same.examples?.push(...(omission.examples ?? []).slice(0, EXAMPLES - same.examples.length).map(detached));
  }

  /** Unjudged omissions come first. */
  get all(): Omission[] {
    return structuredClone([...this.#folded.unjudged, ...this.#folded.setAside]);
  }
}

export function folded(omissions: Iterable<Omission>): Omission[] {
  const log = new OmissionLog();
  for (const omission of omissions) if (omission.count > 0) log.add(omission);
  return log.all;
}

export function omissionText({ kind, count: things, unit, reason }: Omission): string {
  const why = /[./]$/.test(reason) ? reason : `${reason}.`;
  const what = kind === "unjudged" ? "not judged" : "set aside";
  return unit ? `${count(things, `${unit} was`, `${unit}s were`)} ${what}. ${why}` : why;
}

/** For a job whose failures are not findings with ids, such as a blocked URL. */
export function errorIf(isFound: boolean): { severity: Severity }[] {
  return isFound ? [{ severity: "error" }] : [];
}

/** For a job with a single item. `whyNot` is set if the item could not be judged, and gives the reason. */
export function single(whyNot?: string | false | null): Pick<Assessment, "judged" | "omissions"> {
  return whyNot
    ? { judged: 0, omissions: [{ kind: "unjudged", cause: "single", count: 1, reason: whyNot }] }
    : { judged: 1 };
}

export function decide(assessment: Assessment): Outcome {
  const { judged, findings = [], failOn = "error", isUncertain, undone } = assessment;
  const omissions = folded(assessment.omissions ?? []);
  const total = (kind: Omission["kind"]): number => sumOf(omissions, (each) => (each.kind === kind ? each.count : 0));
  const seen = { counts: { judged, setAside: total("setAside"), unjudged: total("unjudged") }, omissions };
  if (reaches(findings, failOn)) return { outcome: "found", mark: "✗", ...(undone && { cause: undone }), ...seen };
  if (undone) return { outcome: "incomplete", mark: "!", cause: undone, ...seen };
  if (seen.counts.unjudged > 0 || judged === 0) {
    const [first] = omissions;
    const cause = first ? omissionText(first) : "There was nothing to judge.";
    return { outcome: "incomplete", mark: "!", cause, choose: first?.choose, ...seen };
  }
  const isQualified = isUncertain || reaches(findings, "warning") || omissions.some(({ isSample }) => isSample);
  return { outcome: "clean", mark: isQualified ? "!" : "✓", ...seen };
}
