// Standard output, which may be a file on a full disk, or a pipe that its reader has closed.

import { fstatSync, ftruncateSync, writeSync } from "node:fs";
import { fileError } from "./files.ts";

const STDOUT = 1;

/** Ends a streaming job when the reader of standard output, such as `head`, has closed the pipe. */
export class ReaderGone extends Error {}

let isClosed = false;
let sizeAtStart = 0;
let written = 0;
let isFile: boolean | undefined;

/** Writes until every byte is out, since Node's file stream treats a partial write as complete. */
export function writeWhole(descriptor: number, data: string | Uint8Array, onWritten?: (bytes: number) => void): void {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let at = 0; at < bytes.length; ) {
    const size = writeSync(descriptor, bytes, at);
    onWritten?.(size);
    at += size;
  }
}

function toFile(data: string | Uint8Array): void {
  try {
    writeWhole(STDOUT, data, (bytes) => (written += bytes));
  } catch (error) {
    // Half a robots.txt looks complete, so the output is removed, unless another process has also written to the file.
    if (fstatSync(STDOUT).size === sizeAtStart + written) ftruncateSync(STDOUT, sizeAtStart);
    throw error;
  }
}

async function toStream(data: string | Uint8Array): Promise<void> {
  const error = await new Promise<NodeJS.ErrnoException | null | undefined>((done) => process.stdout.write(data, done));
  if (error?.code === "EPIPE") isClosed = true;
  else if (error) throw error;
}

/** Waits for a slow reader, so that a long result is never held in memory. Once the reader is gone, it does nothing. */
export async function writeOut(data: string | Uint8Array): Promise<void> {
  if (isFile === undefined) {
    const stats = fstatSync(STDOUT);
    [isFile, sizeAtStart] = [stats.isFile(), stats.size];
  }
  try {
    if (isFile) toFile(data);
    else if (!isClosed) await toStream(data);
  } catch (error) {
    throw fileError("write", "the result", error);
  }
}

/** Throws if standard output was closed, so that a running job stops early. */
export function assertReader(): void {
  if (isClosed) throw new ReaderGone();
}
