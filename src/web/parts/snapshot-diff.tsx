import type { VNode } from "preact";
import { hold, identityOf, toFile } from "../model/given.ts";
import { ask } from "../model/jobs.ts";
import { update, workspace } from "../model/store.ts";
import type { ResultView } from "../model/workspace.ts";
import { runOnFile } from "../workers/clients.ts";
import { RunRow } from "./outcome.tsx";
import { OpenButton } from "./transfer.tsx";

const SIDES = { before: "Snapshot before", after: "Snapshot after" };

export function SnapshotDiff(): VNode {
  const { snapshots } = workspace();
  const { before, after } = snapshots;
  const asked = ask<ResultView>("snapshots", [identityOf(before), identityOf(after)]);
  const compare = (): void =>
    asked.start(async (call) => runOnFile("siteDiff", { before: toFile(before), after: toFile(after) }, call));
  const choose = async (side: keyof typeof SIDES, file: File): Promise<void> => {
    const held = await hold(file);
    update({ snapshots: { ...workspace().snapshots, [side]: held } });
  };
  return (
    <>
      <p class="muted">
        Save a snapshot in Audit before a release and another after it, and see which pages were lost.
      </p>
      {(["before", "after"] as const).map((side) => {
        const given = snapshots[side];
        return (
          <div key={side} class="row">
            <OpenButton label={SIDES[side]} onFile={(file) => choose(side, file)} />
            <span class="muted">{typeof given === "string" ? "none yet" : given.name}</span>
          </div>
        );
      })}
      <RunRow label="Compare pages" disabled={before === "" || after === ""} asked={asked} onClick={compare} />
    </>
  );
}
