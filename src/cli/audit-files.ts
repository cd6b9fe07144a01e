// Decides which files an audit may replace. The snapshot of a failing site must not take the place of a good one.

import { readFileSync } from "node:fs";
import { resolve, sep } from "node:path";
import { CanicrawlError } from "../core/errors.ts";
import { chunksOf } from "../core/streams.ts";
import { compareBaselines } from "../jobs/audit/baseline.ts";
import type { Audit } from "../jobs/audit/job.ts";
import { isReport } from "../report/html.ts";
import { readSnapshot } from "../site/snapshot.ts";
import { hasContent, inputFile, isFolder } from "./files.ts";
import { notice } from "./output.ts";
import { assertWritable, previousPath, replacesFile, saveFile } from "./save.ts";

/** Saves a snapshot of this audit, or gives the reason why the file at this path was left as it is. */
export async function saveSnapshot(path: string, { outage }: Audit, bytes: Uint8Array): Promise<string | null> {
  if (replacesFile(path)) {
    if (outage) return outage;
    const { whyWorse, holdsMore } = await compareBaselines(inputFile(path), {
      name: path,
      open: () => chunksOf(bytes),
    });
    if (whyWorse) return whyWorse;
    if (holdsMore) {
      const previous = previousPath(path);
      await saveFile(previous, readFileSync(path));
      notice(`${path} held something that this crawl does not, so it is kept as ${previous}.`);
    }
  }
  await saveFile(path, bytes);
  return null;
}

/** Whether a snapshot is at this path, is about to be saved there, or is what its name suggests. */
async function isSnapshotPath(path: string, save: string | undefined): Promise<boolean> {
  if (path.endsWith(".jsonl.gz") || (save !== undefined && resolve(save) === resolve(path))) return true;
  return hasContent(path) && readSnapshot(path, inputFile(path).open()).then(Boolean, () => false);
}

function isFileOfSite(path: string, target: string): boolean {
  const isInside = isFolder(target) && resolve(path).startsWith(resolve(target) + sep);
  return isInside && hasContent(path) && !isReport(readFileSync(path, "utf8"));
}

/** Refuses an --out that would replace a snapshot or a page, and a --save that cannot be written. */
export async function assertOutputs(target: string, { save, out }: { save?: string; out?: string }): Promise<void> {
  const refusal = (message: string): CanicrawlError => new CanicrawlError("invalid-input", message);
  if (out !== undefined && (await isSnapshotPath(out, save)))
    throw refusal(`--out writes the HTML report, and ${out} is for a snapshot. A snapshot is written by --save.`);
  if (out !== undefined && isFileOfSite(out, target))
    throw refusal(`${out} is a file of the site, so the report does not replace it. Give --out another name.`);
  if (save !== undefined) assertWritable(save);
}
