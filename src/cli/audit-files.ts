// Decides which files an audit may replace. The snapshot of a failing site must not take the place of a good one.

import { readFileSync } from "node:fs";
import { resolve, sep } from "node:path";
import { CanicrawlError } from "../core/errors.ts";
import { isGzip } from "../core/gunzip.ts";
import { readUpTo } from "../core/streams.ts";
import { whyWorse } from "../jobs/audit/baseline.ts";
import type { Audit } from "../jobs/audit/job.ts";
import { isReport } from "../report/html.ts";
import type { InputFile } from "../site/input.ts";
import { readSnapshot } from "../site/snapshot.ts";
import { hasContent, inputFile, isFolder } from "./files.ts";
import { assertWritable } from "./save.ts";

/** Why the file at this path must not be replaced by `snapshot`, which is of this audit, if there is a reason. */
export async function whyKeep(path: string, { outage }: Audit, snapshot: InputFile): Promise<string | null> {
  return hasContent(path) ? (outage ?? whyWorse(inputFile(path), snapshot)) : null;
}

/** Whether a snapshot is at this path, is about to be saved there, or is what its name suggests. */
async function isSnapshotPath(path: string, save: string | undefined): Promise<boolean> {
  if (path.endsWith(".jsonl.gz") || (save !== undefined && resolve(save) === resolve(path))) return true;
  return hasContent(path) && readSnapshot(path, inputFile(path).open()).then(Boolean, () => false);
}

/** A damaged snapshot still has its name, or starts as one. */
async function holdsOtherData(path: string): Promise<boolean> {
  if (!hasContent(path) || path.endsWith(".jsonl.gz") || (await isSnapshotPath(path, undefined))) return false;
  return !isGzip((await readUpTo(inputFile(path).open(), 2)).bytes);
}

function isFileOfSite(path: string, target: string): boolean {
  const isInside = isFolder(target) && resolve(path).startsWith(resolve(target) + sep);
  return isInside && hasContent(path) && !isReport(readFileSync(path, "utf8"));
}

/** Refuses a mistyped --save or --out that would replace a file of another kind. */
export async function assertOutputs(target: string, { save, out }: { save?: string; out?: string }): Promise<void> {
  const refusal = (message: string): CanicrawlError => new CanicrawlError("invalid-input", message);
  if (out !== undefined && (await isSnapshotPath(out, save)))
    throw refusal(`--out writes the HTML report, and ${out} is for a snapshot. A snapshot is written by --save.`);
  if (out !== undefined && isFileOfSite(out, target))
    throw refusal(`${out} is a file of the site, so the report does not replace it. Give --out another name.`);
  if (save === undefined) return;
  assertWritable(save);
  if (await holdsOtherData(save))
    throw refusal(`${save} is not a snapshot, so it is not replaced. Give --save another name.`);
}
