// One undo history for all changes to the rules, from any view.

import { isEdited, isExample, isUnsaved, type RulesFile } from "./rules-file.ts";
import { update, workspace } from "./store.ts";
import type { Sides } from "./workspace.ts";

const SIDES = ["rules", "before"] as const;
const MOST_STEPS = 200;
const MOST_CHARS = 20_000_000;
/** Keystrokes within this time of each other are one undo step. */
const TYPING_PAUSE_MS = 800;

let typed: { file: RulesFile; at: number } | undefined;

function sides(): Sides {
  const { rules, before } = workspace();
  return { rules, before };
}

function withinLimits(steps: Sides[]): Sides[] {
  let chars = 0;
  const tooOld = steps.findLastIndex(({ rules, before }) => {
    chars += rules.text.length + before.text.length;
    return chars > MOST_CHARS;
  });
  return steps.slice(tooOld + 1).slice(-MOST_STEPS);
}

export function change(next: Partial<Sides>): void {
  const now = workspace();
  const kept = Object.values({ ...sides(), ...next });
  // Pasting over text is deliberate and can be undone, so it gets no "rules were replaced" notice.
  const lost = SIDES.filter(
    (side) => isUnsaved(now[side]) && next[side]?.kind !== "pasted" && !kept.some(({ id }) => id === now[side].id),
  );
  const replaced = lost.length > 0 ? Object.fromEntries(lost.map((side) => [side, now[side]])) : now.replaced;
  typed = undefined;
  update({ ...next, replaced, past: withinLimits([...now.past, sides()]), future: [] });
}

export function type(side: keyof Sides, file: RulesFile): void {
  if (typed?.file === workspace()[side] && Date.now() - typed.at < TYPING_PAUSE_MS) update({ [side]: file });
  else change({ [side]: file });
  typed = { file, at: Date.now() };
}

function moveInHistory(from: "past" | "future", to: "past" | "future"): void {
  const now = workspace();
  const step = now[from].at(-1);
  if (!step) return;
  typed = undefined;
  const replaced = SIDES.some((side) => step[side].id === now.replaced?.[side]?.id) ? null : now.replaced;
  update({ ...step, replaced, [from]: now[from].slice(0, -1), [to]: [...now[to], sides()] });
}

export function undo(): void {
  moveInHistory("past", "future");
}

export function redo(): void {
  moveInHistory("future", "past");
}

export function bringBack(): void {
  const { replaced } = workspace();
  if (!replaced) return;
  update({ replaced: null });
  change(replaced);
}

/** Sets Before. After is set too if it is still the example, or an unedited copy of the previous Before. */
export function fetchedBefore(live: RulesFile): void {
  const { rules, before } = workspace();
  const isFollower = isExample(rules) || (rules.id === before.id && !isEdited(rules));
  change(isFollower ? { before: live, rules: live } : { before: live });
}
