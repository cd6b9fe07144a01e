// Decides whether --save may replace a snapshot. One of a failing site must not take the place of a good one.

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { whyWorse } from "../jobs/audit/baseline.ts";
import type { Audit } from "../jobs/audit/job.ts";
import type { InputFile } from "../site/input.ts";
import { readSnapshot } from "../site/snapshot.ts";
import { inputFile } from "./files.ts";

/** Why the file at this path must not be replaced by `snapshot`, which is of this audit, if there is a reason. */
export async function whyKeep(path: string, { outage }: Audit, snapshot: InputFile): Promise<string | null> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0) return null;
  return outage ?? whyWorse(inputFile(path), snapshot);
}

/** Whether a snapshot is at this path, is about to be saved there, or is what its name suggests. */
export async function isSnapshotPath(path: string, save: string | undefined): Promise<boolean> {
  if (path.endsWith(".jsonl.gz")) return true;
  if (save !== undefined && resolve(save) === resolve(path)) return true;
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  return readSnapshot(path, inputFile(path).open()).then(Boolean, () => false);
}
