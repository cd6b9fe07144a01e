// The worker that lints, fixes, tidies, diffs and generates the rules in the editors.

import type { TemplateName } from "../../generate/templates.ts";
import { crawlerAccess } from "../../jobs/crawlers.ts";
import { diffJob } from "../../jobs/diff.ts";
import { generateJob } from "../../jobs/generate.ts";
import { runJob } from "../../jobs/job.ts";
import { tidyJob } from "../../jobs/tidy.ts";
import { applyFix } from "../../lint/fix.ts";
import { type LintFinding, toFinding } from "../../lint/lint.ts";
import { lintProblems } from "../../lint/problems.ts";
import { groupProblems } from "../../lint/remedy.ts";
import { type Change, type Diff, diffRobots } from "../../proof/diff.ts";
import { type Block, bullets, headline, paragraph, section } from "../../report/blocks.ts";
import { accessSummary, accessTable, declarationBlocks } from "../../report/crawlers.ts";
import { diffBlocks, diffHeadline, otherLineBlocks } from "../../report/diff.ts";
import { generateBlocks } from "../../report/generate.ts";
import { tidyBlocks } from "../../report/lint.ts";
import { toByteString, toBytes } from "../../robots/bytes.ts";
import { compile } from "../../robots/robots.ts";
import type { RobotsFacts } from "../../site/robots-facts.ts";
import { SiteRules } from "../../site/rules.ts";
import { isKnown } from "../../site/source.ts";
import type { Highlight } from "../editor/colouring.ts";
import { serveTasks } from "./protocol.ts";

const MARKED_LINES = 300;

export interface LintMark {
  line: number;
  message: string;
  /** An index into the findings. */
  finding: number;
}

export interface GeneratedView {
  text: string;
  highlight: Highlight | null;
  summary: Block[];
  changes: Change[];
  notes: Block[];
  access: Block[];
}

const tasks = {
  lint({ text, origin }: { text: string; origin: string | null }): { findings: LintFinding[]; marks: LintMark[] } {
    const robots = compile(toBytes(text));
    const folds = groupProblems(robots, lintProblems(robots, { origin }));
    const marks = folds.flatMap(({ problems }, finding) =>
      problems.flatMap(({ line, message }) => (line ? [{ line, message, finding }] : [])),
    );
    return {
      findings: folds.map((fold) => toFinding(robots.file, fold, { origin })),
      marks: marks.slice(0, MARKED_LINES),
    };
  },

  fix({ text, finding }: { text: string; finding: LintFinding }): { text: string; effect: Block[] } {
    const fixed = applyFix(toBytes(text), finding);
    return {
      text: toByteString(fixed),
      effect: [paragraph("The fix was made.", "muted"), ...diffBlocks(diffRobots(toBytes(text), fixed))],
    };
  },

  async tidy(bytes: string): Promise<{ text: string; effect: Block[] }> {
    const result = await runJob(tidyJob, { source: { kind: "given", name: "the file", origin: null, bytes } });
    return { text: toByteString(result.bytes), effect: tidyBlocks(result) };
  },

  async diff(sides: { before: RobotsFacts; after: RobotsFacts }): Promise<{ diff: Diff; notices: string[] }> {
    const notices = new Set<string>();
    return { diff: await runJob(diffJob, sides, { notice: (message) => notices.add(message) }), notices: [...notices] };
  },

  /** With a `template`, `current` is the file that the result would replace. */
  async generate({
    template,
    current,
    options,
  }: {
    template?: TemplateName;
    current?: RobotsFacts;
    options: Record<string, string[]>;
  }): Promise<GeneratedView> {
    const output = await runJob(generateJob, { ...options, ...(template ? { template } : { from: current }) });
    const replaced = template && current ? new SiteRules(current) : undefined;
    const diff = replaced && isKnown(replaced.source) ? diffRobots(toBytes(replaced.bytes), output.bytes) : output.diff;
    const warning = replaced?.bytes.trim()
      ? [headline("warn", `A template replaces ${replaced.source.name}, and none of its rules is kept.`)]
      : [];
    const result = diff === output.diff ? output : { ...output, diff, changed: !diff.equivalent, closes: diff.closes };
    const report = crawlerAccess(compile(output.bytes));
    const [first] = diff.changes;
    return {
      text: toByteString(output.bytes),
      highlight: first ? { line: first.after.line, allowed: first.becomes === "allowed", groupLines: [] } : null,
      summary: [
        ...warning,
        ...(diff.equivalent === null ? [diffHeadline(diff)] : generateBlocks({ ...result, notes: [] }, [])),
      ],
      changes: diff.changes,
      notes: [...otherLineBlocks(diff), ...section("Good to know", bullets(output.notes))],
      access: [...accessSummary(report), accessTable(report.crawlers), ...declarationBlocks(report)],
    };
  },
};

export type RulesTasks = typeof tasks;

serveTasks(tasks);
