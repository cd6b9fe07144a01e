import { CanicrawlError } from "../core/errors.ts";
import { diffCompiled } from "../proof/diff.ts";
import { Prover } from "../proof/prover.ts";
import { likeSource, type Source, toByteString } from "../robots/bytes.ts";
import { readByteString } from "../robots/file.ts";
import { assertEditable, foreignFormat } from "../robots/foreign.ts";
import { isRuleLine } from "../robots/lines.ts";
import { CompiledRobots, compile } from "../robots/robots.ts";
import { applyEdits } from "../robots/splice.ts";
import { lintProblems, NOT_PROVED_ID } from "./problems.ts";
import { editsOf } from "./remedy.ts";
import { noEffect } from "./rules/no-effect.ts";
import { LINT_RULES } from "./rules.ts";

export interface TidySummary {
  rulesRemoved: number;
  bytesSaved: number;
  /**
   * Why tidying stopped early. `not-proved`: the budget ran out. `too-large`: the file is over Google's size
   * limit, so nothing was removed, since each removal would bring an unread rule into effect.
   */
  stoppedBy: "not-proved" | "too-large" | null;
  /** Lines that do nothing because of a mistake. They stay, for lint to explain. */
  mistakes: number[];
}

export interface TidyOptions {
  onSummary?(summary: TidySummary): void;
}

/** The `voidsLine` checks run first, so that a broken rule is kept as a mistake and not removed as needless. */
const RULES = LINT_RULES.filter((rule) => rule.voidsLine || rule === noEffect);

function removeNeedless(original: CompiledRobots): Omit<TidySummary, "bytesSaved"> & { robots: CompiledRobots } {
  const prover = new Prover();
  // A removal can turn a cancelled rule into a needless one, so it goes on until nothing is left.
  for (let [robots, rulesRemoved] = [original, 0]; ; ) {
    const problems = lintProblems(robots, {}, RULES, prover);
    const needless = problems.filter(({ id }) => id === noEffect.id);
    const isProved = !problems.some(({ id }) => id === NOT_PROVED_ID);
    if (needless.length === 0) {
      const broken = new Set(problems.map(({ line }) => line));
      const mistakes = robots.file.lines.filter(isRuleLine).flatMap(({ number }) => (broken.has(number) ? number : []));
      return { robots, rulesRemoved, stoppedBy: isProved ? null : "not-proved", mistakes };
    }
    robots = new CompiledRobots(readByteString(applyEdits(robots.file, editsOf(needless))));
    rulesRemoved += needless.length;
  }
}

/** The file as a byte string, without the rules that change no verdict for any URL or crawler. */
export function tidy(source: Source): TidySummary & { bytes: string } {
  const original = compile(source);
  if (original.file.truncated && !foreignFormat(original.file)) {
    return { bytes: toByteString(source), rulesRemoved: 0, bytesSaved: 0, stoppedBy: "too-large", mistakes: [] };
  }
  assertEditable(original.file);
  const { robots, ...summary } = removeNeedless(original);
  // Each removal is already proved. The diff is an independent second check.
  if (diffCompiled(original, robots).equivalent === false) {
    throw new CanicrawlError("unsafe-edit", "This file cannot be tidied safely: a verdict would change.");
  }
  const { bytes } = robots.file;
  return { bytes, bytesSaved: original.file.bytes.length - bytes.length, ...summary };
}

/** Removes every rule that changes nothing, and returns the type that it was given. */
export function tidyRobots(source: string, options?: TidyOptions): string;
export function tidyRobots(source: Uint8Array, options?: TidyOptions): Uint8Array;
export function tidyRobots(source: Source, options?: TidyOptions): Source;
export function tidyRobots(source: Source, { onSummary }: TidyOptions = {}): Source {
  const { bytes, ...summary } = tidy(source);
  onSummary?.(summary);
  return likeSource(source, bytes);
}
