import { Gunzip } from "fflate";
import { crc32 } from "./crc32.ts";
import { CanicrawlError } from "./errors.ts";
import { GZIP_LIMITS } from "./limits.ts";
import { type Chunks, concat, startsWith } from "./streams.ts";

/** Deflate expands about a thousandfold at most, so one slice unpacks to a few megabytes. */
const SLICE_BYTES = 4096;
const PIECE_BYTES = 262_144;
/** fflate's code for bytes that are not a gzip header. */
const NOT_A_HEADER = 6;
const HEADER_BYTES = 10;
const TRAILER_BYTES = 8;

export function isGzip(head: Uint8Array): boolean {
  return startsWith(head, 0x1f, 0x8b);
}

function damaged(): CanicrawlError {
  return new CanicrawlError("invalid-input", "the gzip data is damaged or cut short");
}

/** One of a file's concatenated gzip streams. fflate ignores their trailers, so they are verified here. */
class Member {
  /** Where its header starts in the packed data. */
  readonly #start: number;
  #crc = 0;
  #size = 0;

  constructor(start: number) {
    this.#start = start;
  }

  add(data: Uint8Array): void {
    this.#crc = crc32(data, this.#crc);
    this.#size = (this.#size + data.length) % 2 ** 32;
  }

  /** The bytes after this member's trailer (RFC 1952, section 2.3.1). `recent` is the latest input, up to `end`. */
  after(recent: Uint8Array, end: number): Uint8Array {
    const view = new DataView(recent.buffer, recent.byteOffset);
    const earliest = Math.max(0, recent.length - (end - this.#start - HEADER_BYTES));
    for (let at = recent.length - TRAILER_BYTES; at >= earliest; at--) {
      if (view.getUint32(at, true) === this.#crc && view.getUint32(at + 4, true) === this.#size)
        return recent.subarray(at + TRAILER_BYTES);
    }
    throw damaged();
  }
}

/** Whether trailing bytes are text or padding. Anything else may be another member with a damaged header. */
function isHarmless(stray: Uint8Array): boolean {
  return stray.every((byte) => byte === 0) || stray.every((byte) => byte >= 0x20 || (byte >= 9 && byte <= 13));
}

interface GunzipOptions {
  onStrayBytes?(): void;
  /** How many times its size the data may unpack to. */
  ratio?: number;
}

/** Unpacks gzip. Trailing text, which caching plug-ins append, is ignored and loses no data. */
export async function* gunzip(chunks: Chunks, { onStrayBytes, ratio = GZIP_LIMITS.ratio }: GunzipOptions = {}): Chunks {
  const ready: Uint8Array[] = [];
  let member = new Member(0);
  let packed = 0;
  let unpacked = 0;
  let recent = new Uint8Array();
  const inflater = new Gunzip((data) => {
    unpacked += data.length;
    member.add(data);
    ready.push(data);
  });
  inflater.onmember = (start) => {
    member.after(recent.subarray(0, Math.max(0, recent.length - (packed - start))), start);
    member = new Member(start);
  };

  /** Returns false on reaching bytes that are not a gzip header. */
  const push = (slice: Uint8Array): boolean => {
    packed += slice.length;
    recent = concat([recent.subarray(-SLICE_BYTES), slice]);
    try {
      inflater.push(slice);
      return true;
    } catch (error) {
      if ((error as { code?: unknown }).code === NOT_A_HEADER) return false;
      throw damaged();
    }
  };
  const finish = (): void => {
    const stray = member.after(recent, packed);
    if (!isHarmless(stray)) throw damaged();
    if (stray.length > 0) onStrayBytes?.();
  };

  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
      const goOn = push(chunk.subarray(at, at + SLICE_BYTES));
      if (unpacked > Math.max(GZIP_LIMITS.freeBytes, packed * ratio)) {
        throw new CanicrawlError("too-large", `the gzip data unpacks past the limit of ${ratio} times its size`);
      }
      const data = concat(ready.splice(0));
      for (let from = 0; from < data.length; from += PIECE_BYTES) yield data.subarray(from, from + PIECE_BYTES);
      if (!goOn) return finish();
    }
  }
  if (packed > 0) finish();
}
