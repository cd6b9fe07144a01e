// The files of a zip archive (PKWARE's APPNOTE, section 4.3), each as a stream that ends by checking its CRC.
// fflate's own zip readers neither check the CRC nor expose it.

import { Inflate } from "fflate";
import { crc32 } from "../core/crc32.ts";
import { CanicrawlError } from "../core/errors.ts";
import { type Chunks, chunksOf } from "../core/streams.ts";

export interface ArchiveFile {
  /** The unpacked size in bytes. The stream never yields more. */
  size: number;
  /** Each call reads the file again from the start. */
  chunks(): Chunks;
}

export type Archive = Map<string, ArchiveFile>;

const SIGNATURES = { local: 0x04034b50, central: 0x02014b50, end: 0x06054b50, zip64Locator: 0x07064b50 };
/** The fixed part of each record. */
const BYTES = { local: 30, central: 46, end: 22, zip64Locator: 20 };
const IN_ZIP64 = 0xffffffff;
const ZIP64_FIELD = 1;
const ENCRYPTED = 1;
const STORED = 0;
const DEFLATED = 8;
/** Deflate expands about a thousandfold at most, so one slice unpacks to a few megabytes. */
const SLICE_BYTES = 8192;

export function damagedZip(): CanicrawlError {
  return new CanicrawlError("invalid-input", "the zip data is damaged or cut short");
}

async function* inflate(packed: Uint8Array): Chunks {
  const ready: Uint8Array[] = [];
  const inflater = new Inflate((data) => ready.push(data));
  for (let from = 0; from < packed.length; from += SLICE_BYTES) {
    try {
      inflater.push(packed.subarray(from, from + SLICE_BYTES), from + SLICE_BYTES >= packed.length);
    } catch {
      throw damagedZip();
    }
    for (const data of ready.splice(0)) yield* chunksOf(data);
  }
}

async function* verified(chunks: Chunks, size: number, crc: number): Chunks {
  let read = 0;
  let check = 0;
  for await (const chunk of chunks) {
    read += chunk.length;
    check = crc32(chunk, check);
    if (read > size || (read === size && check !== crc)) throw damagedZip();
    yield chunk;
  }
  if (read < size || check !== crc) throw damagedZip();
}

/** Little-endian numbers and names. Reading past the end means that an offset is wrong. */
class Fields {
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  slice(from: number, length: number): Uint8Array {
    if (from < 0 || from + length > this.#bytes.length) throw damagedZip();
    return this.#bytes.subarray(from, from + length);
  }

  number(from: number, length: 2 | 4 | 8): number {
    return this.slice(from, length).reduceRight((value, byte) => value * 256 + byte, 0);
  }

  text(from: number, length: number): string {
    return new TextDecoder().decode(this.slice(from, length));
  }
}

function findDirectory(zip: Fields, length: number): { start: number; size: number } {
  let end = length - BYTES.end;
  // A comment of up to 65,535 bytes may follow the record.
  while (zip.number(end, 4) !== SIGNATURES.end) if (--end < length - BYTES.end - 0xffff) throw damagedZip();
  const locator = end - BYTES.zip64Locator;
  if (zip.number(locator, 4) !== SIGNATURES.zip64Locator)
    return { start: zip.number(end + 16, 4), size: zip.number(end + 12, 4) };
  const end64 = zip.number(locator + 8, 8);
  return { start: zip.number(end64 + 48, 8), size: zip.number(end64 + 40, 8) };
}

/** An entry's size, packed size and offset. Zip64 moves any of them to an extra field, in that order. */
function extentOf(zip: Fields, entry: number): number[] {
  return [24, 20, 42]
    .map((offset) => zip.number(entry + offset, 4))
    .map((value, place, all) => {
      if (value !== IN_ZIP64) return value;
      let field = entry + BYTES.central + zip.number(entry + 28, 2);
      while (zip.number(field, 2) !== ZIP64_FIELD) field += 4 + zip.number(field + 2, 2);
      return zip.number(field + 4 + 8 * all.slice(0, place).filter((each) => each === IN_ZIP64).length, 8);
    });
}

function readEntry(zip: Fields, entry: number): [name: string, file: ArchiveFile] {
  const name = zip.text(entry + BYTES.central, zip.number(entry + 28, 2));
  const [size = 0, packedSize = 0, local = 0] = extentOf(zip, entry);
  const nameBytes = zip.number(local + 26, 2);
  // No CRC covers the name, so its copies in the central directory and the local header are compared.
  if (zip.number(local, 4) !== SIGNATURES.local || zip.text(local + BYTES.local, nameBytes) !== name)
    throw damagedZip();
  const packed = zip.slice(local + BYTES.local + nameBytes + zip.number(local + 28, 2), packedSize);
  const method = zip.number(entry + 10, 2);
  const chunks = (): Chunks => {
    if (zip.number(entry + 8, 2) & ENCRYPTED || (method !== STORED && method !== DEFLATED))
      throw new CanicrawlError("invalid-input", "the zip is encrypted, or packed in an unusual way. Unpack it first");
    return verified(method === STORED ? chunksOf(packed) : inflate(packed), size, zip.number(entry + 16, 4));
  };
  return [name, { size, chunks }];
}

export function openArchive(bytes: Uint8Array): Archive {
  const zip = new Fields(bytes);
  const { start, size } = findDirectory(zip, bytes.length);
  const archive: Archive = new Map();
  let entry = start;
  while (zip.number(entry, 4) === SIGNATURES.central) {
    archive.set(...readEntry(zip, entry));
    entry += BYTES.central + zip.number(entry + 28, 2) + zip.number(entry + 30, 2) + zip.number(entry + 32, 2);
  }
  if (entry !== start + size) throw damagedZip();
  return archive;
}
