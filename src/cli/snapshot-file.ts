import { Gzip, strToU8 } from "fflate";
import { concat } from "../core/streams.ts";

/** Compresses a snapshot's lines as they come. */
export class SnapshotFile {
  readonly #parts: Uint8Array[] = [];
  readonly #gzip = new Gzip({ level: 4, mtime: 0 }, (part) => this.#parts.push(part));

  add(line: string): void {
    this.#gzip.push(strToU8(line));
  }

  /** No line may be added after this is called. */
  bytes(): Uint8Array {
    this.#gzip.push(new Uint8Array(), true);
    return concat(this.#parts);
  }
}
