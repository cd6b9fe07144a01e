import { Gunzip } from "fflate";
import { CanicrawlError } from "./errors.ts";
import { GZIP_LIMITS } from "./limits.ts";
import { type Chunks, concat, startsWith } from "./streams.ts";

/** Deflate expands about a thousandfold at most, so one slice unpacks to a few megabytes. */
const SLICE_BYTES = 4096;
const PIECE_BYTES = 262_144;
/** fflate's code for bytes that are not a gzip header. */
const NOT_A_HEADER = 6;

export function isGzip(head: Uint8Array): boolean {
  return startsWith(head, 0x1f, 0x8b);
}

/** Unpacks gzip. Stray bytes after the data, which caching plug-ins append, end it without losing anything. */
export async function* gunzip(chunks: Chunks, onStrayBytes?: () => void): Chunks {
  const ready: Uint8Array[] = [];
  let started = false;
  let packed = 0;
  let unpacked = 0;
  const inflater = new Gunzip((data) => {
    started = true;
    unpacked += data.length;
    ready.push(data);
  });
  const push = (slice: Uint8Array, last: boolean): boolean => {
    try {
      inflater.push(slice, last);
      return true;
    } catch (error) {
      if (!started || (error as { code?: unknown }).code !== NOT_A_HEADER) {
        throw new CanicrawlError("invalid-input", "the gzip data is damaged or cut short");
      }
      onStrayBytes?.();
      return false;
    }
  };
  function* drain(): Iterable<Uint8Array> {
    const data = concat(ready.splice(0));
    for (let at = 0; at < data.length; at += PIECE_BYTES) yield data.subarray(at, at + PIECE_BYTES);
  }

  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
      const slice = chunk.subarray(at, at + SLICE_BYTES);
      const goOn = push(slice, false);
      packed += slice.length;
      if (unpacked > Math.max(GZIP_LIMITS.freeBytes, packed * GZIP_LIMITS.ratio)) {
        throw new CanicrawlError(
          "too-large",
          `the gzip data unpacks past the limit of ${GZIP_LIMITS.ratio} times its size`,
        );
      }
      yield* drain();
      if (!goOn) return;
    }
  }
  if (packed > 0) push(new Uint8Array(0), true);
  yield* drain();
}
