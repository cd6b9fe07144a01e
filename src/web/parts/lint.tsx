import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { capitalise, printable } from "../../core/text.ts";
import type { LintFinding } from "../../lint/lint.ts";
import type { Block } from "../../report/blocks.ts";
import { tallyText } from "../../report/findings.ts";
import { lintFindingBlocks } from "../../report/lint.ts";
import type { LineEdit } from "../../robots/splice.ts";
import type { Marker } from "../editor/editor.tsx";
import { useComputed } from "../hooks.ts";
import type { RulesFile } from "../rules-file.ts";
import { rulesWorker } from "../workers/clients.ts";
import { Card } from "./fields.tsx";
import { Report } from "./report.tsx";
import { Problem } from "./status.tsx";

const SHOWN_FINDINGS = 30;

export interface Lint {
  findings: LintFinding[] | undefined;
  error: string | undefined;
  markers: Marker[] | undefined;
  /** Undefined where it has no fix. */
  fixFor(finding: LintFinding): (() => void) | undefined;
  /** What the last fix changed. */
  effect: Block[] | undefined;
}

export function useLint(file: RulesFile, onChange: (file: RulesFile) => void): Lint {
  const origin = file.kind === "live" ? file.loaded.origin : null;
  const input = useMemo(() => ({ bytes: file.bytes, origin }), [file.bytes, origin]);
  const { value, error, input: linted } = useComputed(input, (each) => rulesWorker.run("lint", each));
  const [fixed, setFixed] = useState<{ bytes: Uint8Array; effect: Block[] }>();
  const current = useRef(file);
  current.current = file;

  const fixWith = (edits: LineEdit[] | undefined): (() => void) | undefined =>
    edits &&
    (async () => {
      if (!linted) return;
      const result = await rulesWorker.run("fix", { bytes: linted.bytes, edits });
      // The edits name lines of the text that was linted, and of no other.
      if (current.current.bytes !== linted.bytes) return;
      setFixed(result);
      onChange({ ...current.current, bytes: result.bytes });
    });
  const markers = useMemo(
    () =>
      value?.issues.flatMap(({ line, severity, message, fix, edits }) =>
        line ? [{ line, severity, message: printable(`${message} ${fix}`), applyFix: fixWith(edits) }] : [],
      ),
    [value],
  );
  return {
    findings: value?.findings,
    error,
    markers,
    fixFor: ({ id, line }) => fixWith(value?.issues.find((issue) => issue.id === id && issue.line === line)?.edits),
    effect: fixed?.bytes === file.bytes ? fixed.effect : undefined,
  };
}

/** The button goes with its finding, so the keyboard moves to the card. */
function applyFrom(button: HTMLElement, fix: () => void): void {
  const card = button.closest("section");
  card?.setAttribute("tabindex", "-1");
  card?.focus({ preventScroll: true });
  fix();
}

export function LintCard({ lint: { findings, error, fixFor, effect } }: { lint: Lint }): VNode {
  return (
    <Card
      title="Lint"
      aside={findings && <span class="muted">{capitalise(tallyText(findings) || "no findings")}</span>}
    >
      <Problem message={error} />
      {effect && (
        <div class="stack" role="status">
          <p class="muted">The fix was made. Its effect:</p>
          <Report blocks={effect} />
        </div>
      )}
      {findings?.slice(0, SHOWN_FINDINGS).map((finding) => {
        const fix = fixFor(finding);
        return (
          <div class="fixable" key={`${finding.id} ${finding.line}`}>
            <Report blocks={lintFindingBlocks([finding])} />
            {fix && (
              <button
                type="button"
                onClick={({ currentTarget }) => applyFrom(currentTarget, fix)}
                aria-label={`Apply fix to line ${finding.line}`}
              >
                Apply fix
              </button>
            )}
          </div>
        );
      })}
    </Card>
  );
}
