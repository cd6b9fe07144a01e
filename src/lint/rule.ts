import type { Severity } from "../core/finding.ts";
import type { Prover } from "../proof/prover.ts";
import type { RobotsFile } from "../robots/file.ts";
import type { CompiledRobots } from "../robots/robots.ts";
import type { LineEdit } from "../robots/splice.ts";

export interface Context {
  robots: CompiledRobots;
  file: RobotsFile;
  prover: Prover;
  /** Where the file is served, if known. */
  origin: string | null;
  /** Lines that an earlier rule has found broken. Later rules say nothing more about them. */
  broken: ReadonlySet<number>;
}

/** One occurrence of a rule's mistake. */
export interface LintProblem {
  line: number | null;
  /** What is wrong, and what Google does with it. */
  message: string;
  /** What to do, in words. */
  fix: string;
  /** A path that shows the effect. */
  example?: string;
  /** The fix as an edit, where there is one clear way to make it. */
  edits?: LineEdit[];
  /** The edits that `fix` implies, when they are not offered to the user. They are still checked for harm. */
  trial?: LineEdit[];
  /** What to say in place of `fix` where that would do harm: what the author may have meant, and a safe way out. */
  ifHarmful?: string;
  /** The edit changes no verdict and deletes no line, so `--fix` applies it automatically. */
  safe?: boolean;
  severity?: Severity;
  /** Problems of one rule and one cause fold into one finding. */
  cause?: string;
  /** The whole file is unusable, so no further problems are reported. */
  voidsFile?: boolean;
}

export interface LintRule {
  id: string;
  severity: Severity;
  /** For the reference page, as are the two examples, which also run as tests. */
  explanation: string;
  bad: string;
  good: string;
  /** The bad example once its fix is applied, for a rule that offers one. */
  fixed?: string;
  /** Marks the reported line as broken, so that later rules skip it. */
  voidsLine?: boolean;
  check(context: Context): Iterable<LintProblem>;
}
