// The folder in which watch keeps each site's snapshots. docs/releases.md has its layout.

import fs, { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import lockfile from "proper-lockfile";
import { CanicrawlError } from "../core/errors.ts";
import { WATCH_LIMITS } from "../core/limits.ts";
import { DOWN, type SiteState, type Told, toldSchema } from "../jobs/watch/state.ts";
import { fileError, inputFile } from "./files.ts";
import { isTemporary, saveFile } from "./save.ts";
import { SnapshotFile } from "./snapshot-file.ts";

const SNAPSHOT = /^\d{6}-.*\.jsonl\.gz$/;
const TOLD = "told.json";
/** What the first release wrote in place of that file: an empty one, if a failure had been told. */
const FAILING = "failing";
/** A run that was killed leaves its lock, which goes stale. A second run waits five minutes for the first. */
const LOCK = { stale: 10_000, retries: { retries: 600, factor: 1, minTimeout: 500 } };

/** A file that cannot be read is taken as empty, so at worst something is told again. */
function toldIn(folder: string, names: readonly string[]): Told {
  try {
    return toldSchema.parse(JSON.parse(readFileSync(join(folder, TOLD), "utf8")));
  } catch {
    return { failures: names.includes(FAILING) ? [DOWN] : [], losses: {} };
  }
}

function stateIn(folder: string, assertLocked: () => void): SiteState {
  assertLocked();
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  for (const name of names.filter(isTemporary)) rmSync(join(folder, name));
  const snapshots = names.filter((name) => SNAPSHOT.test(name));
  const earlier = toldIn(folder, names);
  return {
    snapshots: snapshots.toReversed().map((name) => inputFile(join(folder, name))),
    told: earlier,
    async save(told, lines) {
      assertLocked();
      mkdirSync(folder, { recursive: true });
      const text = JSON.stringify(told);
      if (!names.includes(TOLD) || !isDeepStrictEqual(JSON.parse(text), earlier))
        await saveFile(join(folder, TOLD), text);
      rmSync(join(folder, FAILING), { force: true });
      if (!lines) return;
      const file = new SnapshotFile();
      for (const line of lines) file.add(line);
      // The sequence number keeps snapshots in order even if the clock changes.
      const number = String(Number.parseInt(snapshots.at(-1) ?? "0", 10) + 1).padStart(6, "0");
      await saveFile(
        join(folder, `${number}-${new Date().toISOString().replace(/:|\.\d+/g, "")}.jsonl.gz`),
        file.bytes(),
      );
      for (const name of snapshots.slice(0, 1 - WATCH_LIMITS.states)) rmSync(join(folder, name));
    },
  };
}

/** A path is escaped, so that /a/b and /a_b get different folders. */
function folderName(site: string): string {
  const { origin, pathname } = new URL(site);
  const path = encodeURIComponent(pathname.replace(/\/$/, "")).replaceAll("*", "%2A");
  return origin.replace("://", "_").replace(/[^\w.-]/g, "_") + path;
}

/** Differs once another run has taken the lock, which it does by making the folder anew. */
function identityOf(lock: string): string {
  const stats = statSync(lock, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.birthtimeMs}`;
}

/** Runs `work` while holding an exclusive lock on the folder. `assertLocked` throws once that is lost. */
export async function withState<T>(
  root: string,
  work: (storeFor: (site: string) => SiteState, assertLocked: () => void) => Promise<T>,
): Promise<T> {
  const lockfilePath = join(root, ".lock");
  let release: () => Promise<void>;
  let [identity, isCompromised] = ["", false];
  // The library looks only every few seconds, so a run that was suspended could act before it noticed.
  const isLost = (): boolean => isCompromised || identityOf(lockfilePath) !== identity;
  try {
    mkdirSync(root, { recursive: true });
    release = await lockfile.lock(root, {
      ...LOCK,
      lockfilePath,
      onCompromised: () => (isCompromised = true),
      // At exit the library removes the lock, even one that is by then another run's.
      fs: { ...fs, rmdirSync: (path: string) => isLost() || fs.rmdirSync(path) },
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw fileError("write", root, error);
    throw new CanicrawlError("invalid-input", `Another watch is still using ${root}.`);
  }
  identity = identityOf(lockfilePath);
  const assertLocked = (): void => {
    if (isLost())
      throw new CanicrawlError("overloaded", `This run lost its lock on ${root}, perhaps to another, and has stopped.`);
  };
  try {
    return await work((site) => stateIn(join(root, folderName(site)), assertLocked), assertLocked);
  } finally {
    if (!isLost()) await release();
  }
}
