// The one copy of the workspace. Updates apply to its current value, so a slow task cannot restore stale state.

import { store, stored } from "./storage.ts";
import type { Workspace } from "./workspace.ts";

let current = stored();
const watchers = new Set<() => void>();

addEventListener("pagehide", () => store(current));
// The browser may discard a background tab without firing pagehide.
document.addEventListener("visibilitychange", () => document.hidden && store(current));

export function workspace(): Workspace {
  return current;
}

export function update(changes: Partial<Workspace>): void {
  current = { ...current, ...changes };
  for (const watcher of watchers) watcher();
}

export function watch(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

export function switchOf(label: string, initial = false): [boolean, (isOn: boolean) => void] {
  return [current.switches[label] ?? initial, (isOn) => update({ switches: { ...current.switches, [label]: isOn } })];
}
