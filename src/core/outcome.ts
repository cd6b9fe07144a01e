// A tick is earned by what was seen, never by finding nothing. This is the only code that decides one.

import { sumOf } from "./collections.ts";
import type { Choosable } from "./errors.ts";
import { reaches, type Severity } from "./finding.ts";
import { count, detached } from "./text.ts";

/** Each thing that a job takes is counted in exactly one of these. */
export interface Counts {
  /** We saw what the question needs. */
  judged: number;
  /** It is not the job's subject, or the user's limit left it out. */
  setAside: number;
  /** It is the subject, and we could not tell. */
  unjudged: number;
}

/** Things that were not judged, for one cause. */
export interface Omission {
  kind: "setAside" | "unjudged";
  /** A short key. Omissions with the same one are folded. */
  cause: string;
  count: number;
  /** What is counted, such as "row". Absent for a job that takes one thing. */
  unit?: string;
  /** Why, in words, for the first of them. */
  reason: string;
  examples?: string[];
  /** They were left out by a limit, so the result is of a sample. */
  isSample?: true;
  /** The option with which they could be judged. */
  choose?: Choosable;
}

/** What a job saw, as far as its outcome depends on it. */
export interface Assessment {
  judged: number;
  omissions?: readonly Omission[];
  findings?: readonly { severity: Severity }[];
  failOn?: Severity;
  /** Whether the result may be otherwise than it seems. */
  isUncertain?: boolean;
}

export type Mark = "✓" | "!" | "✗";

export type Outcome = { mark: Mark; counts: Counts; omissions: Omission[] } & (
  | { outcome: "clean" | "found" }
  | { outcome: "incomplete"; cause: string; choose?: Choosable }
);

export const EXIT = { clean: 0, found: 1, incomplete: 2 } as const;

const EXAMPLES = 10;
/** Past so many causes of one kind, further ones are counted with the last. */
const CAUSES = 20;

/** Folds omissions by kind and cause, in memory that does not grow with their number. */
export class OmissionLog {
  readonly #folded: Record<Omission["kind"], Omission[]> = { unjudged: [], setAside: [] };

  add(omission: Omission): void {
    const folded = this.#folded[omission.kind];
    let same = folded.find(({ cause }) => cause === omission.cause) ?? folded[CAUSES - 1];
    if (!same) {
      const { kind, cause, unit, reason, isSample, choose } = omission;
      same = { kind, cause: detached(cause), count: 0, unit, reason: detached(reason), examples: [], isSample, choose };
      folded.push(same);
    }
    same.count += omission.count;
    same.examples?.push(...(omission.examples ?? []).slice(0, EXAMPLES - same.examples.length).map(detached));
  }

  /** The unjudged first. */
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

/** For a job that takes one thing. `whyNot` says why that could not be judged, if so. */
export function single(whyNot?: string | false | null): Pick<Assessment, "judged" | "omissions"> {
  return whyNot
    ? { judged: 0, omissions: [{ kind: "unjudged", cause: "single", count: 1, reason: whyNot }] }
    : { judged: 1 };
}

export function decide(assessment: Assessment): Outcome {
  const { judged, findings = [], failOn = "error", isUncertain } = assessment;
  const omissions = folded(assessment.omissions ?? []);
  const total = (kind: Omission["kind"]): number => sumOf(omissions, (each) => (each.kind === kind ? each.count : 0));
  const seen = { counts: { judged, setAside: total("setAside"), unjudged: total("unjudged") }, omissions };
  if (reaches(findings, failOn)) return { outcome: "found", mark: "✗", ...seen };
  if (seen.counts.unjudged > 0 || judged === 0) {
    const [first] = omissions;
    const cause = first ? omissionText(first) : "There was nothing to judge.";
    return { outcome: "incomplete", mark: "!", cause, choose: first?.choose, ...seen };
  }
  const isQualified = isUncertain || reaches(findings, "warning") || omissions.some(({ isSample }) => isSample);
  return { outcome: "clean", mark: isQualified ? "!" : "✓", ...seen };
}
