import { capitalise } from "../core/text.ts";
import type { LintFinding } from "../lint/lint.ts";
import { type Block, headline } from "./blocks.ts";
import { findingBlocks, linesText, tallyText, toneOf } from "./findings.ts";
import type { Annotation } from "./github.ts";

export function lintFindingBlocks(findings: readonly LintFinding[]): Block[] {
  return findingBlocks(findings, ({ lines }) => linesText(lines));
}

export function lintBlocks(name: string, findings: readonly LintFinding[]): Block[] {
  return [
    headline(toneOf(findings), `${capitalise(tallyText(findings) || "no findings")} in ${name}`),
    ...lintFindingBlocks(findings),
  ];
}

export function lintAnnotations(file: string | null, findings: readonly LintFinding[]): Annotation[] {
  return findings.map(({ id, severity, line, lines, message, example, fix }) => {
    const parts = [
      message,
      example && `Example: ${example}`,
      lines.length > 1 && `Also on ${linesText(lines.slice(1))}.`,
      `Fix: ${fix}`,
    ];
    return { severity, file, line, title: id, message: parts.filter(Boolean).join(" ") };
  });
}
