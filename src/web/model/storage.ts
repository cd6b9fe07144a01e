// The workspace outlives a reload. It is kept for this tab only, and goes when the tab closes.

import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import { ensure, sumOf } from "../../core/collections.ts";
import { NEW_WORKSPACE, type Workspace } from "./workspace.ts";

const KEY = "canicrawl-workspace-1";
/** A longer text is stored once, however many steps of the history hold it. */
const SHARED_CHARS = 200;
const KEPT_STEPS = 3;
/** Storing gives up past this many values: they would not fit the quota, and serialising them would be slow. */
const MOST_VALUES = 500_000;
/** A longer snapshot would not fit either. */
const SNAPSHOT_CHARS = 20_000_000;

function isLongSnapshot(key: string, _: object, value: unknown): boolean {
  return key === "snapshotLines" && sumOf(value as string[], ({ length }) => length) > SNAPSHOT_CHARS;
}

function isSpare(key: string): boolean {
  return key === "snapshotLines" || key === "earlier" || key === "stopped";
}

function isFileContent(key: string, holder: object): boolean {
  return key === "bytes" && "size" in holder;
}

function pack(workspace: Workspace, isDropped: (key: string, holder: object, value: unknown) => boolean): string {
  const texts = new Map<string, number>();
  let values = 0;
  const json = JSON.stringify(workspace, function (key, value) {
    if (++values > MOST_VALUES) throw new DOMException("Too much to store", "QuotaExceededError");
    if (isDropped(key, this, value)) return undefined;
    return typeof value === "string" && value.length > SHARED_CHARS
      ? { sharedText: ensure(texts, value, () => texts.size) }
      : value;
  });
  return strFromU8(deflateSync(strToU8(`${JSON.stringify([...texts.keys()])}\n${json}`), { level: 1 }), true);
}

/** If the storage quota is too small, drops snapshots and earlier results, then all results, then file contents, then older history. */
export function store(whole: Workspace): void {
  const withoutResults = { ...whole, results: {} };
  const recent = { ...withoutResults, past: whole.past.slice(-KEPT_STEPS), future: [] };
  for (const [workspace, isDropped] of [
    [whole, isLongSnapshot],
    [whole, isSpare],
    [withoutResults, isSpare],
    [withoutResults, isFileContent],
    [recent, isFileContent],
  ] as const) {
    try {
      sessionStorage.setItem(KEY, pack(workspace, isDropped));
      return;
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
    }
  }
}

export function stored(): Workspace {
  const packed = sessionStorage.getItem(KEY);
  if (packed === null) return NEW_WORKSPACE;
  const [shared = "", json = ""] = strFromU8(inflateSync(strToU8(packed, true))).split("\n");
  const texts: string[] = JSON.parse(shared);
  return { ...NEW_WORKSPACE, ...JSON.parse(json, (_, value) => texts[value?.sharedText] ?? value) };
}
