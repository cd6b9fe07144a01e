// Proofs about the rules in the editors.

import type { EditOptions } from "../../generate/request.ts";
import { crawlerAccess } from "../../jobs/crawlers.ts";
import { generate } from "../../jobs/generate.ts";
import { knownBytes, type RobotsSource } from "../../jobs/robots-source.ts";
import { type LintFinding, type LintIssue, lintIssues, toFindings } from "../../lint/lint.ts";
import { diffCompiled, diffRobots } from "../../proof/diff.ts";
import type { Block } from "../../report/blocks.ts";
import { accessSummary, accessTable, declarationBlocks } from "../../report/crawlers.ts";
import { diffBlocks } from "../../report/diff.ts";
import { generateBlocks } from "../../report/generate.ts";
import { toBytes } from "../../robots/bytes.ts";
import { compile } from "../../robots/robots.ts";
import { applyEdits, type LineEdit } from "../../robots/splice.ts";
import type { Highlight } from "../editor/colouring.ts";
import { serveTasks } from "./protocol.ts";

const MARKED_ISSUES = 300;

const tasks = {
  lint({ bytes, origin }: { bytes: Uint8Array; origin: string | null }): {
    findings: LintFinding[];
    issues: LintIssue[];
  } {
    const robots = compile(bytes);
    // An edit rewrites only what was parsed, and would lose the rest of an oversized file.
    const issues = lintIssues(robots, { origin }).map((issue) =>
      robots.file.truncated ? { ...issue, edits: undefined } : issue,
    );
    const findings = toFindings(robots.file, issues);
    const isFirst = (issue: LintIssue): boolean =>
      findings.some(({ id, line }) => id === issue.id && line === issue.line);
    return { findings, issues: issues.filter((issue, at) => at < MARKED_ISSUES || isFirst(issue)) };
  },

  fix({ bytes, edits }: { bytes: Uint8Array; edits: LineEdit[] }): { bytes: Uint8Array; effect: Block[] } {
    const robots = compile(bytes);
    const fixed = toBytes(applyEdits(robots.file, edits));
    return { bytes: fixed, effect: diffBlocks(diffCompiled(robots, compile(fixed))) };
  },

  diff({ before, after }: { before: RobotsSource; after: RobotsSource }): Block[] {
    return diffBlocks(diffRobots(knownBytes(before), knownBytes(after)));
  },

  generate({ start, options }: { start: RobotsSource | string; options: EditOptions }): {
    bytes: Uint8Array;
    highlight: Highlight | null;
    changes: Block[];
    access: Block[];
  } {
    const result = generate(typeof start === "string" ? start : knownBytes(start), options);
    const report = crawlerAccess(compile(result.bytes));
    const changed = new Set(result.diff.changes.flatMap(({ crawlers }) => crawlers));
    const shown = report.crawlers.filter(({ main, name }) => main || name === "*" || changed.has(name));
    const [first] = result.diff.changes;
    return {
      bytes: result.bytes,
      highlight: first ? { line: first.after.line, allowed: first.becomes === "allowed", groupLines: [] } : null,
      changes: generateBlocks(result, false),
      access: [...accessSummary(report), accessTable(shown), ...declarationBlocks(report)],
    };
  },
};

export type RulesTasks = typeof tasks;

serveTasks(tasks);
