// Files are written beside their place and then renamed, so nothing is ever half-written.

import { rmSync } from "node:fs";
import { chmod, mkdir, mkdtemp, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fileError } from "./files.ts";

type Save = (name: string, data: Uint8Array | string) => Promise<void>;

/** Runs a job that saves files, and moves them into `folder`, in order, only once all of it has succeeded. */
async function staged<T>(folder: string, job: (save: Save) => Promise<T>): Promise<T> {
  const stage = await mkdtemp(join(folder, ".canicrawl-"));
  const discard = (signal: NodeJS.Signals): void => {
    rmSync(stage, { recursive: true, force: true });
    process.kill(process.pid, signal);
  };
  process.once("SIGINT", discard).once("SIGTERM", discard);
  try {
    const names: string[] = [];
    const result = await job(async (name, data) => {
      const existing = await stat(join(folder, name)).catch(() => null);
      if (existing && !existing.isFile())
        throw fileError(
          "write",
          join(folder, name),
          existing.isDirectory() ? { code: "EISDIR" } : "it is not a regular file",
        );
      await writeFile(join(stage, name), data, { flush: true });
      if (existing) await chmod(join(stage, name), existing.mode);
      names.push(name);
    });
    for (const name of names) await rename(join(stage, name), join(folder, name));
    return result;
  } finally {
    process.off("SIGINT", discard).off("SIGTERM", discard);
    await rm(stage, { recursive: true, force: true });
  }
}

/** Keeps the file's permissions, and writes through a symbolic link. */
export async function saveFile(path: string, data: Uint8Array | string): Promise<void> {
  const real = await realpath(path).catch(() => path);
  await staged(dirname(real), (save) => save(basename(real), data)).catch((error) => {
    throw fileError("write", path, error?.code === "ENOENT" ? "its folder does not exist" : error);
  });
}

export async function saveFolder<T>(folder: string, job: (save: Save) => Promise<T>): Promise<T> {
  let created: string | undefined;
  try {
    created = await mkdir(folder, { recursive: true });
    return await staged(folder, job);
  } catch (error) {
    if (created) await rm(created, { recursive: true, force: true });
    throw fileError("write", folder, error);
  }
}
