// Saves files atomically: each is written to a temporary file in the same folder, then renamed.

import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { CanicrawlError } from "../core/errors.ts";
import { fileError, hasContent } from "./files.ts";
import { writeOut, writeWhole } from "./stdout.ts";

type Data = Uint8Array | string;
export type Save = (name: string, data: Data) => Promise<void>;

const FATAL_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
const MOST_LINKS = 40;
const READABLE_BY_ALL = 0o004;

const TEMPORARY = ".canicrawl-";

/** Temporary files are left behind only by a run that was killed before it could clean up. */
export function isTemporary(name: string): boolean {
  return name.startsWith(TEMPORARY);
}

/** Where a path leads: to a file, which need not exist yet, or to an open descriptor, as /dev/stdout does. */
export function destinationOf(path: string): string | number {
  let current = resolve(path);
  for (let links = 0; links < MOST_LINKS; links++) {
    const folder = fs.realpathSync(dirname(current));
    if (/^\/(?:dev|proc\/\d+)\/fd$/.test(folder)) return Number(basename(current));
    current = join(folder, basename(current));
    if (!fs.lstatSync(current, { throwIfNoEntry: false })?.isSymbolicLink()) return current;
    current = resolve(folder, fs.readlinkSync(current));
  }
  throw Object.assign(new Error(), { code: "ELOOP" });
}

function writeError(path: string, error: unknown): CanicrawlError {
  return fileError(
    "write",
    path,
    (error as NodeJS.ErrnoException)?.code === "ENOENT" ? "its folder does not exist" : error,
  );
}

/** Copies the old file's owner and mode. Only root can change the owner, so that may fail if everyone can read it. */
function inherit(descriptor: number, { uid, gid, mode }: fs.Stats): void {
  try {
    fs.fchownSync(descriptor, uid, gid);
  } catch (error) {
    if (!(mode & READABLE_BY_ALL)) throw error;
  }
  fs.fchmodSync(descriptor, mode);
}

/** Temporary files that are written but not yet renamed. */
class Stage {
  readonly #moves = new Map<string, string>();

  async add(path: string, data: Data): Promise<void> {
    const target = destinationOf(path);
    if (typeof target === "number") return target === 1 ? writeOut(data) : writeWhole(target, data);
    const existing = fs.statSync(target, { throwIfNoEntry: false });
    // A device or a named pipe is written to directly; a folder throws.
    if (existing && !existing.isFile()) return fs.writeFileSync(target, data);
    const temporary = join(dirname(target), TEMPORARY + crypto.randomUUID().slice(0, 8));
    const descriptor = fs.openSync(temporary, "wx", existing?.mode);
    this.#moves.set(temporary, target);
    try {
      writeWhole(descriptor, data);
      if (existing) inherit(descriptor, existing);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  commit(): void {
    for (const [temporary, target] of this.#moves) fs.renameSync(temporary, target);
    this.#moves.clear();
  }

  discard(): void {
    for (const temporary of this.#moves.keys()) fs.rmSync(temporary, { force: true });
  }
}

/** Lets handlers run for signals that came during a write. It takes two turns to be sure of passing the poll phase. */
async function runSignalHandlers(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

/** Runs a job that saves files, and moves them into place, in order, only once all of it has succeeded. */
async function staged<T>(job: (save: Save) => Promise<T>): Promise<T> {
  const stage = new Stage();
  const die = (signal: NodeJS.Signals): void => {
    stage.discard();
    process.kill(process.pid, signal);
  };
  // Many files may be saved at once.
  process.setMaxListeners(0);
  for (const signal of FATAL_SIGNALS) process.once(signal, die);
  try {
    const result = await job((path, data) =>
      stage.add(path, data).then(runSignalHandlers, (error) => {
        throw writeError(path, error);
      }),
    );
    stage.commit();
    return result;
  } finally {
    for (const signal of FATAL_SIGNALS) process.off(signal, die);
    stage.discard();
  }
}

/** Checks that a file can be saved, so that the command fails before doing the work. */
export function assertWritable(path: string): void {
  try {
    const target = destinationOf(path);
    if (typeof target === "number") return;
    const existing = fs.statSync(target, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw Object.assign(new Error(), { code: "EISDIR" });
    fs.accessSync(existing && !existing.isFile() ? target : dirname(target), fs.constants.W_OK);
  } catch (error) {
    throw writeError(path, error);
  }
}

/** Keeps the file's owner and permissions, and writes through a symbolic link. */
export function saveFile(path: string, data: Data): Promise<void> {
  return staged((save) => save(path, data));
}

/** Like `saveFile`, for several files in one folder. */
export async function saveFolder<T>(folder: string, job: (save: Save) => Promise<T>): Promise<T> {
  let created: string | undefined;
  const create = (): void => {
    created ??= fs.mkdirSync(folder, { recursive: true });
  };
  const removeCreated = (): void => {
    if (created) fs.rmSync(created, { recursive: true, force: true });
    created = undefined;
  };
  try {
    // Create and remove the folder, so that a bad path fails early and a job killed before saving leaves nothing.
    create();
    fs.accessSync(folder, fs.constants.W_OK);
    removeCreated();
    return await staged((save) =>
      job((name, data) => {
        create();
        return save(join(folder, name), data);
      }),
    );
  } catch (error) {
    removeCreated();
    throw fileError("write", folder, error);
  }
}

export function replacesFile(path: string): boolean {
  return typeof destinationOf(path) === "string" && hasContent(path);
}

/** A free name for a copy of the file at `path`, as report.previous.html, and then report.previous-2.html. */
export function previousPath(path: string): string {
  for (let number = 1; ; number++) {
    const previous = path.replace(
      /(?:\.html?|(?:\.jsonl|\.xml)?(?:\.gz)?)$/i,
      `.previous${number > 1 ? `-${number}` : ""}$&`,
    );
    if (!fs.existsSync(previous)) return previous;
  }
}
