import { groupBy } from "../core/collections.ts";
import { bySeverity, type Finding, type Severity } from "../core/finding.ts";
import { clip } from "../core/text.ts";
import { completes } from "../proof/budget.ts";
import { Prover } from "../proof/prover.ts";
import type { Source } from "../robots/bytes.ts";
import { toText } from "../robots/bytes.ts";
import type { RobotsFile } from "../robots/file.ts";
import { type CompiledRobots, compile } from "../robots/robots.ts";
import type { LineEdit } from "../robots/splice.ts";
import type { Issue, LintRule } from "./rule.ts";
import { malformedUserAgent } from "./rules/malformed-user-agent.ts";
import { LINT_RULES } from "./rules.ts";

export interface LintOptions {
  /** Where the file is served, such as `https://example.com`. */
  origin?: string | null;
}

export interface LintIssue extends Issue {
  id: string;
  severity: Severity;
}

export interface LintFinding extends Finding {
  fix: string;
  /** Every line with this mistake; `line` is the first. */
  lines: number[];
  /** A path that shows the effect. */
  example?: string;
  /** The fix for `line`, as lines that start with - or +. */
  diff?: string[];
}

/** A warning if an error may have been missed. */
function unfinished(rules: LintRule[]): LintIssue {
  const ids = rules.map(({ id }) => id);
  return {
    id: "not-proved",
    severity: rules.some(({ severity }) => severity === "error") ? "warning" : "note",
    line: null,
    message: `Not proved: the rules hold too many wildcards to finish these checks: ${ids.join(", ")}.`,
    fix: "Use fewer wildcards in each rule.",
  };
}

/** Every occurrence by itself, with its edit. */
export function lintIssues(
  robots: CompiledRobots,
  { origin = null }: LintOptions = {},
  rules: readonly LintRule[] = LINT_RULES,
): LintIssue[] {
  const broken = new Set<number>();
  const context = { robots, file: robots.file, prover: new Prover(), origin, broken };
  const issues: LintIssue[] = [];
  const unproved: LintRule[] = [];
  for (const rule of rules) {
    const found: Issue[] = [];
    const proved = completes(() => {
      for (const issue of rule.check(context)) if (!broken.has(issue.line ?? 0)) found.push(issue);
    });
    if (!proved) unproved.push(rule);
    for (const issue of found) {
      issues.push({ id: rule.id, severity: rule.severity, ...issue });
      if (issue.voidsFile) return issues;
      if (rule.voidsLine && issue.line !== null) broken.add(issue.line);
    }
  }
  return unproved.length > 0 ? [...issues, unfinished(unproved)] : issues;
}

const SHOWN_EDITS = 12;

function diffLines(file: RobotsFile, edits: readonly LineEdit[]): string[] {
  const lines = edits.slice(0, SHOWN_EDITS).flatMap((edit) => {
    const isInsertion = edit.action === "insert-before" || edit.action === "insert-after";
    const removed = isInsertion ? [] : [`- ${file.lines[edit.line - 1]?.text}`];
    return edit.action === "remove" ? removed : [...removed, `+ ${edit.text}`];
  });
  const rest = edits.length > SHOWN_EDITS ? [`… and ${edits.length - SHOWN_EDITS} more`] : [];
  return [...lines.map((line) => clip(toText(line), 200)), ...rest];
}

/** Folds repeats, and puts the worst first. */
export function toFindings(file: RobotsFile, issues: readonly LintIssue[]): LintFinding[] {
  const byLine = issues.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const folds = groupBy(byLine, ({ id, severity, cause }) => `${id} ${severity} ${cause}`);
  const findings = [...folds.values()].map((repeats): LintFinding => {
    const { id, severity, line, message, fix, example, edits } = repeats[0];
    const lines = repeats.flatMap((issue) => issue.line ?? []);
    return {
      id,
      severity,
      line,
      lines,
      message,
      fix,
      ...(example && { example }),
      ...(edits && { diff: diffLines(file, edits) }),
    };
  });
  return findings.sort(bySeverity);
}

export function lintCompiled(
  robots: CompiledRobots,
  options?: LintOptions,
  rules?: readonly LintRule[],
): LintFinding[] {
  return toFindings(robots.file, lintIssues(robots, options, rules));
}

/** The mistakes in a robots.txt, worst first. */
export function lintRobots(source: Source, options: LintOptions = {}): LintFinding[] {
  return lintCompiled(compile(source), options);
}

const ERROR_RULES = LINT_RULES.filter((rule) => rule.severity === "error" || rule === malformedUserAgent);

export function lintErrors(robots: CompiledRobots): LintFinding[] {
  return lintCompiled(robots, {}, ERROR_RULES).filter(({ severity }) => severity === "error");
}
