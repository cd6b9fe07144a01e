import { closeSync, existsSync, openSync, read, statSync } from "node:fs";
import { CanicrawlError, FileError, messageOf } from "../core/errors.ts";
import { hasScheme, startsWithHost } from "../core/site.ts";
import type { Chunks } from "../core/streams.ts";
import type { InputFile } from "../site/input.ts";

const CHUNK_BYTES = 65_536;

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  ENOTDIR: "part of the path is not a folder",
  EISDIR: "it is a folder, not a file",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file would pass the size that this process may write",
  ELOOP: "its symbolic links form a loop",
  EROFS: "the disk is read-only",
  EEXIST: "a file of that name is in the way",
};

export function fileError(verb: "read" | "write", path: string, error: unknown): CanicrawlError {
  if (error instanceof CanicrawlError) return error;
  const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
  return new FileError("invalid-input", `Cannot ${verb} ${path}: ${cause}.`);
}

/** An existing path is a file, and so is a missing one that does not start like a site. */
export function isFile(source: string): boolean {
  if (source === "-" || /^[a-z]:[\\/]/i.test(source)) return true;
  const isSite = hasScheme(source) || startsWithHost(source);
  // A folder named after its site, such as example.com/, is not what was meant.
  return existsSync(source) ? !(isSite && statSync(source).isDirectory()) : !isSite;
}

/** A name such as example.com means the site, even if there is such a folder; ./example.com means the folder. */
export function isFolder(text: string): boolean {
  return !hasScheme(text) && !startsWithHost(text) && existsSync(text) && statSync(text).isDirectory();
}

export function hasContent(path: string): boolean {
  const stats = existsSync(path) ? statSync(path) : undefined;
  return stats?.isFile() === true && stats.size > 0;
}

function nameOf(path: string): string {
  return path === "-" ? "standard input" : path;
}

let stdinTaken = false;

function readChunk(descriptor: number): Promise<Uint8Array> {
  return new Promise((resolve, reject) => {
    read(descriptor, Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, null, (error, size, buffer) =>
      error ? reject(error) : resolve(buffer.subarray(0, size)),
    );
  });
}

/** A file's bytes, or those of standard input for `-`. */
async function* fileChunks(path: string): Chunks {
  if (path === "-") {
    if (stdinTaken) throw new CanicrawlError("invalid-input", "Standard input (-) can be read only once.");
    stdinTaken = true;
    return yield* process.stdin;
  }
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    for (let chunk = await readChunk(descriptor); chunk.length > 0; chunk = await readChunk(descriptor)) yield chunk;
  } catch (error) {
    throw fileError("read", path, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function inputFile(path: string): InputFile {
  return { name: nameOf(path), open: () => fileChunks(path) };
}

/** A file, or else the address of a site. */
export function sourceOf<Text extends string | undefined>(text: Text): Text | InputFile {
  return text !== undefined && isFile(text) ? inputFile(text) : text;
}

/** The path for an annotation: null for a site or standard input. */
export function repositoryPath(source: string): string | null {
  return existsSync(source) && isFile(source) ? source.replace(/^\.\//, "") : null;
}
