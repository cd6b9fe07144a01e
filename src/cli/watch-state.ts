// The folder in which watch keeps each site's snapshots. docs/releases.md has its layout.

import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import lockfile from "proper-lockfile";
import { CanicrawlError } from "../core/errors.ts";
import { WATCH_LIMITS } from "../core/limits.ts";
import type { SiteState } from "../jobs/watch/job.ts";
import { fileError, inputFile } from "./files.ts";
import { isTemporary, saveFile } from "./save.ts";
import { SnapshotFile } from "./snapshot-file.ts";

const SNAPSHOT = /^\d{6}-.*\.jsonl\.gz$/;
const FAILING = "failing";
/** A run that was killed leaves its lock, which goes stale. A second run waits five minutes for the first. */
const LOCK = { stale: 10_000, retries: { retries: 600, factor: 1, minTimeout: 500 } };

function stateIn(folder: string): SiteState {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  for (const name of names.filter(isTemporary)) rmSync(join(folder, name));
  const snapshots = names.filter((name) => SNAPSHOT.test(name));
  const latest = snapshots.at(-1);
  return {
    baseline: latest === undefined ? undefined : inputFile(join(folder, latest)),
    isFailing: names.includes(FAILING),
    async save(lines) {
      const file = new SnapshotFile();
      for (const line of lines) file.add(line);
      mkdirSync(folder, { recursive: true });
      // The sequence number keeps snapshots in order even if the clock changes.
      const number = String(Number.parseInt(latest ?? "0", 10) + 1).padStart(6, "0");
      await file.save(join(folder, `${number}-${new Date().toISOString().replace(/:|\.\d+/g, "")}.jsonl.gz`));
      for (const name of snapshots.slice(0, 1 - WATCH_LIMITS.states)) rmSync(join(folder, name));
    },
    async setFailing(isFailing) {
      if (!isFailing) return rmSync(join(folder, FAILING), { force: true });
      mkdirSync(folder, { recursive: true });
      await saveFile(join(folder, FAILING), "");
    },
  };
}

/** A path is escaped, so that /a/b and /a_b get different folders. */
function folderName(site: string): string {
  const { origin, pathname } = new URL(site);
  const path = encodeURIComponent(pathname.replace(/\/$/, "")).replaceAll("*", "%2A");
  return origin.replace("://", "_").replace(/[^\w.-]/g, "_") + path;
}

/** Runs `work` while holding an exclusive lock on the folder. */
export async function withState<T>(
  root: string,
  work: (storeFor: (site: string) => SiteState) => Promise<T>,
): Promise<T> {
  let release: () => Promise<void>;
  let isLost = false;
  try {
    mkdirSync(root, { recursive: true });
    release = await lockfile.lock(root, {
      ...LOCK,
      lockfilePath: join(root, ".lock"),
      onCompromised: () => (isLost = true),
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw fileError("write", root, error);
    throw new CanicrawlError("invalid-input", `Another watch is still using ${root}.`);
  }
  try {
    return await work((site) => stateIn(join(root, folderName(site))));
  } finally {
    if (!isLost) await release();
  }
}
