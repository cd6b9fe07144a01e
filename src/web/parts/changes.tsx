import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { clip, list, printable } from "../../core/text.ts";
import { ALL_CRAWLERS } from "../../crawlers/select.ts";
import type { Change } from "../../proof/diff.ts";
import { MARKS } from "../../report/blocks.ts";
import { bestKnown, crawlerLabel, crawlersText } from "../../report/verdict.ts";
import type { Decider } from "../../robots/robots.ts";
import { workspace } from "../model/store.ts";
import { openView } from "../navigation.ts";
import { PAGE_SIZE, Pager } from "./pager.tsx";

interface Props {
  changes: readonly Change[];
  /** Passed only when the changes are between the two editors' rules, so that a row can be highlighted and tested. */
  onChoose?(change: Change): void;
  chosen?: Change;
}

const NAMED_CRAWLERS = 3;

function whoText(crawlers: readonly string[]): string {
  if (!crawlers.includes("*")) return crawlersText(crawlers, NAMED_CRAWLERS);
  const named = crawlers.filter((name) => name !== "*");
  if (ALL_CRAWLERS.every(({ name, preference, followsStar }) => preference || !followsStar || crawlers.includes(name)))
    return "Every crawler";
  return named.length > 0
    ? `${crawlerLabel({ name: bestKnown(named) })} and every other crawler that the * group covers`
    : "Every crawler that the file does not name";
}

function Who({ crawlers }: Pick<Change, "crawlers">): VNode {
  const text = printable(whoText(crawlers));
  if (crawlers.length <= NAMED_CRAWLERS && !crawlers.includes("*")) return <>{text}</>;
  return (
    <details>
      <summary>{text}</summary>
      {printable(list(crawlers.map((name) => crawlerLabel({ name }))))}
    </details>
  );
}

function Verdict({ allowed, by: { line, rule } }: { allowed: boolean; by: Decider }): VNode {
  const tone = allowed ? "good" : "bad";
  return (
    <>
      <span class={`badge is-${tone}`}>
        {MARKS[tone]} {allowed ? "Allowed" : "Blocked"}
      </span>{" "}
      <span class="line-number">{line === null ? "no rule" : `Line ${line}`}</span>{" "}
      {rule && <code>{printable(clip(rule, 80))}</code>}
    </>
  );
}

function test({ example, crawlers }: Change): void {
  const { crawler } = workspace();
  openView("test", { url: example, crawler: crawlers.includes(crawler) ? crawler : bestKnown(crawlers) });
}

export function ChangeTable({ changes, onChoose, chosen }: Props): VNode | null {
  const [offset, setOffset] = useState(0);
  useEffect(() => setOffset(0), [changes]);
  if (changes.length === 0) return null;
  const blockedFirst = changes.toSorted((a, b) => Number(b.becomes === "blocked") - Number(a.becomes === "blocked"));
  return (
    <>
      <table class="stacks changes">
        <thead>
          <tr>
            {["Who", "Example", "Before", "After", ...(onChoose ? ["Try it"] : [])].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {blockedFirst.slice(offset, offset + PAGE_SIZE).map((change) => (
            <tr
              key={`${change.example} ${change.crawlers[0]}`}
              class={change === chosen ? "chosen" : undefined}
              onClick={() => onChoose?.(change)}
              onFocusIn={() => onChoose?.(change)}
            >
              <td data-label="Who">
                <Who crawlers={change.crawlers} />
              </td>
              <td data-label="Example">
                <code>{printable(clip(change.example, 300))}</code>
              </td>
              <td data-label="Before">
                <Verdict allowed={change.becomes === "blocked"} by={change.before} />
              </td>
              <td data-label="After">
                <Verdict allowed={change.becomes === "allowed"} by={change.after} />
              </td>
              {onChoose && (
                <td>
                  <button type="button" onClick={() => test(change)}>
                    Open in Test
                  </button>
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {changes.length > PAGE_SIZE && <Pager offset={offset} total={changes.length} onOffset={setOffset} />}
    </>
  );
}
