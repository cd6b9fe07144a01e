import { CanicrawlError } from "../core/errors.ts";
import { diffCompiled } from "../proof/diff.ts";
import { toBytes } from "../robots/bytes.ts";
import { whyNotEditable } from "../robots/foreign.ts";
import { type CompiledRobots, compile } from "../robots/robots.ts";
import { applyEdits } from "../robots/splice.ts";
import { lintIssues } from "./lint.ts";
import { toleratedTypo } from "./rules/tolerated-typo.ts";

/** The file with its tolerated typos respelt, and the lines that changed. No verdict changes. */
export function respell(robots: CompiledRobots): { bytes: Uint8Array; robots: CompiledRobots; lines: number[] } {
  const refusal = whyNotEditable(robots.file);
  if (refusal) throw new CanicrawlError("unsafe-edit", `The file was left as it is: ${refusal}.`);
  const edits = lintIssues(robots, {}, [toleratedTypo]).flatMap((issue) => (issue.safe && issue.edits) || []);
  const bytes = toBytes(applyEdits(robots.file, edits));
  const fixed = compile(bytes);
  if (fixed.file.truncated || diffCompiled(robots, fixed).equivalent !== true) {
    throw new CanicrawlError(
      "unsafe-edit",
      "The file was left as it is: respelling it would change what Google reads.",
    );
  }
  return { bytes, robots: fixed, lines: edits.map(({ line }) => line) };
}
