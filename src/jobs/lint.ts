import * as z from "zod/mini";
import { single } from "../core/outcome.ts";
import { linesText } from "../core/text.ts";
import { respell } from "../lint/fix.ts";
import { type LintFinding, lintCompiled } from "../lint/lint.ts";
import { NOT_PROVED_ID } from "../lint/problems.ts";
import { LINT_RULES } from "../lint/rules.ts";
import type { SourceInfo } from "../site/source.ts";
import { callback, origin, robotsSource } from "./input.ts";
import { defineJob } from "./job.ts";
import { openRobots } from "./sources.ts";
import { type FilteredFindings, threshold, withoutIgnored } from "./threshold.ts";

export interface LintReport extends FilteredFindings<LintFinding> {
  source: SourceInfo;
  /** The lines whose typos were corrected, if `save` was given. */
  fixed?: number[];
}

export const lintJob = defineJob({
  input: z.object({
    source: robotsSource,
    origin,
    /** If given, typos that Google tolerates are corrected, and this is called with the new file. */
    save: z.optional(callback<(bytes: Uint8Array) => Promise<void>>()),
    ...threshold([...LINT_RULES, { id: NOT_PROVED_ID }]),
  }),
  async run(input, env): Promise<LintReport> {
    const rules = (await openRobots(input.source, env)).known();
    const fixed = input.save && respell(rules.robots);
    if (fixed?.lines.length) await input.save?.(fixed.bytes);
    const { name } = rules.source;
    if (fixed)
      env.notice(
        fixed.lines.length > 0 ? `Respelt ${linesText(fixed.lines)} of ${name}.` : `Nothing to respell in ${name}.`,
      );
    const findings = lintCompiled(fixed?.robots ?? rules.robots, { origin: rules.source.origin ?? input.origin });
    return { ...withoutIgnored(findings, input.ignore), source: rules.source, fixed: fixed?.lines };
  },
  assess({ findings }, { failOn }) {
    const unproved = findings.find(({ id }) => id === NOT_PROVED_ID);
    // The finding is only a note if the unfinished checks could not have found an error; then the job still counts.
    return {
      ...single(unproved?.severity === "warning" && unproved.message),
      findings,
      failOn,
      isUncertain: unproved !== undefined,
    };
  },
});
