import { Gunzip } from "fflate";
import { CanicrawlError } from "./errors.ts";
import { GZIP_LIMITS } from "./limits.ts";
import { type Chunks, concat, startsWith } from "./streams.ts";

/** Deflate expands about a thousandfold at most, so one slice unpacks to a few megabytes. */
const SLICE_BYTES = 4096;
const PIECE_BYTES = 262_144;
/** fflate's code for bytes that are not a gzip header. It needs four to tell. */
const NOT_A_HEADER = 6;
const UNNOTICED_BYTES = 3;
/** A header, an empty block and a trailer. */
const SHORTEST_GZIP = 20;

export function isGzip(head: Uint8Array): boolean {
  return startsWith(head, 0x1f, 0x8b);
}

function damaged(): CanicrawlError {
  return new CanicrawlError("invalid-input", "the gzip data is damaged or cut short");
}

/**
 * How many bytes follow the trailer, which ends with the unpacked size (RFC 1952, section 2.3.1); -1 if there is no
 * such trailer. fflate does not read it, and takes some data that is cut short for complete.
 */
function bytesAfterTrailer(tail: Uint8Array, size: number): number {
  const view = new DataView(tail.buffer, tail.byteOffset);
  for (let after = 0; after + 4 <= tail.length; after++) {
    if (view.getUint32(tail.length - 4 - after, true) === size % 2 ** 32) return after;
  }
  return -1;
}

/** Unpacks gzip. Stray bytes after the data, which caching plug-ins append, end it without losing anything. */
export async function* gunzip(chunks: Chunks, onStrayBytes?: () => void): Chunks {
  const ready: Uint8Array[] = [];
  let started = false;
  let packed = 0;
  let unpacked = 0;
  let memberStart = 0;
  let tail = new Uint8Array();
  const inflater = new Gunzip((data) => {
    started = true;
    unpacked += data.length;
    ready.push(data);
  });
  inflater.onmember = () => {
    memberStart = unpacked;
  };

  /** False at stray bytes. */
  const push = (slice: Uint8Array): boolean => {
    try {
      inflater.push(slice);
      return true;
    } catch (error) {
      if (started && (error as { code?: unknown }).code === NOT_A_HEADER) return false;
      throw damaged();
    }
  };

  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
      const slice = chunk.subarray(at, at + SLICE_BYTES);
      const goOn = push(slice);
      packed += slice.length;
      tail = concat([tail, slice.subarray(-4 - UNNOTICED_BYTES)]).subarray(-4 - UNNOTICED_BYTES);
      if (unpacked > Math.max(GZIP_LIMITS.freeBytes, packed * GZIP_LIMITS.ratio)) {
        throw new CanicrawlError(
          "too-large",
          `the gzip data unpacks past the limit of ${GZIP_LIMITS.ratio} times its size`,
        );
      }
      const data = concat(ready.splice(0));
      for (let from = 0; from < data.length; from += PIECE_BYTES) yield data.subarray(from, from + PIECE_BYTES);
      if (!goOn) return onStrayBytes?.();
    }
  }
  if (packed === 0) return;
  const after = packed < SHORTEST_GZIP ? -1 : bytesAfterTrailer(tail, unpacked - memberStart);
  if (after < 0) throw damaged();
  if (after > 0) onStrayBytes?.();
}
