import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { messageOf } from "../../core/errors.ts";
import { capitalise, linesText, printable } from "../../core/text.ts";
import type { LintFinding } from "../../lint/lint.ts";
import { type Block, headline } from "../../report/blocks.ts";
import { tallyText } from "../../report/findings.ts";
import { lintFindingBlocks } from "../../report/lint.ts";
import type { Marker } from "../editor/editor.tsx";
import { useComputed } from "../hooks.ts";
import { change as changeRules } from "../model/history.ts";
import { type RulesFile, siteOf } from "../model/rules-file.ts";
import { switchOf, workspace } from "../model/store.ts";
import { rulesWorker } from "../workers/clients.ts";
import { Card } from "./fields.tsx";
import { Report } from "./report.tsx";
import { Problem } from "./status.tsx";

const SHOWN_FINDINGS = 30;

interface Changed {
  text: string;
  effect: Block[];
}

export interface Lint {
  findings: LintFinding[] | undefined;
  /** The findings are for the text before the last edit. */
  isStale: boolean;
  error: string | undefined;
  markers: Marker[] | undefined;
  /** Undefined for a finding with no automatic fix. */
  fixFor(finding: LintFinding): (() => void) | undefined;
  tidy(): void;
  /** What the last fix or tidying changed. */
  effect: Block[] | undefined;
}

export function useLint(file: RulesFile): Lint {
  const origin = file.kind === "example" ? null : siteOf(file);
  const input = useMemo(() => ({ text: file.text, origin }), [file.text, origin]);
  const { value, error, input: linted } = useComputed(input, (each) => rulesWorker.run("lint", each));
  const [changed, setChanged] = useState<Changed>();

  const change = async (task: (text: string) => Promise<Changed>): Promise<void> => {
    const { rules } = workspace();
    const result = await task(rules.text).catch((failure) => ({
      text: rules.text,
      effect: [headline("warn", messageOf(failure))],
    }));
    // The result is dropped if the rules changed while the task ran.
    if (workspace().rules !== rules) return;
    setChanged(result);
    if (result.text !== rules.text) changeRules({ rules: { ...rules, text: result.text } });
  };
  const fixFor = (finding: LintFinding | undefined): (() => void) | undefined =>
    finding?.diff && (() => change((text) => rulesWorker.run("fix", { text, finding })));
  const markers = useMemo(
    () =>
      value?.marks.map(({ line, message, finding: at }): Marker => {
        const finding = value.findings[at];
        const fix = finding?.line === line ? ` ${finding.fix}` : "";
        return {
          line,
          severity: finding?.severity ?? "note",
          message: printable(message + fix),
          applyFix: fixFor(finding),
        };
      }),
    [value],
  );
  return {
    findings: value?.findings,
    isStale: linted !== input,
    error,
    markers,
    fixFor,
    tidy: () => change((text) => rulesWorker.run("tidy", text)),
    effect: changed?.text === file.text ? changed.effect : undefined,
  };
}

/** The button disappears with its finding, so focus moves to the card first. */
function applyFrom(button: HTMLElement, fix: () => void): void {
  const card = button.closest("section");
  card?.setAttribute("tabindex", "-1");
  card?.focus({ preventScroll: true });
  fix();
}

export function LintCard({ lint: { findings, isStale, error, fixFor, tidy, effect } }: { lint: Lint }): VNode {
  const [showAll, setShowAll] = switchOf("all lint findings");
  const hidden = showAll ? 0 : (findings?.length ?? 0) - SHOWN_FINDINGS;
  return (
    <Card
      title="Lint"
      aside={
        <>
          <span class="muted grow">{findings && capitalise(tallyText(findings) || "no findings")}</span>
          <button type="button" onClick={tidy} title="Remove every rule that changes nothing">
            Tidy
          </button>
        </>
      }
    >
      <Problem message={error} />
      {effect && (
        <div class="stack" role="status">
          <Report blocks={effect} />
        </div>
      )}
      {findings?.slice(0, showAll ? undefined : SHOWN_FINDINGS).map((finding) => {
        const fix = fixFor(finding);
        return (
          <div class="fixable" key={`${finding.id} ${finding.line}`}>
            <Report blocks={lintFindingBlocks([finding])} />
            {fix && (
              <button
                type="button"
                disabled={isStale}
                onClick={({ currentTarget }) => applyFrom(currentTarget, fix)}
                aria-label={`Apply fix to ${linesText(finding.lines)}`}
              >
                Apply fix
              </button>
            )}
          </div>
        );
      })}
      {hidden > 0 && (
        <button type="button" onClick={() => setShowAll(true)}>
          Show {hidden} more
        </button>
      )}
    </Card>
  );
}
