// Rules such as /*/print/ share one prefix, so a trie cannot tell them apart. Each is filed instead under three
// characters that any matching path must hold, and a path looks up only the runs of three that it has.

import type { Rule } from "./rule.ts";

export const RUN = 3;

/** The last three characters, rolled into one number. */
export function roll(run: number, code: number): number {
  return ((run & 0xffff) << 8) | code;
}

export class PieceFilter {
  readonly #shift: number;
  /** For each hash, a place in `buckets`. Place 0 is an empty bucket. */
  readonly #slots: Uint32Array;
  readonly buckets: Rule[][] = [[]];

  /** Every rule needs a piece of `RUN` characters or more. */
  constructor(rules: readonly Rule[]) {
    const bits = Math.min(Math.ceil(Math.log2(rules.length)) + 5, 18);
    this.#shift = 32 - bits;
    this.#slots = new Uint32Array(2 ** bits);

    // A run that few rules hold is likely to be rare in paths too.
    const holders = new Uint32Array(this.#slots.length);
    for (const rule of rules) for (const hash of this.#hashes(rule)) holders[hash] = (holders[hash] ?? 0) + 1;
    for (const rule of rules) {
      const rarest = this.#hashes(rule).reduce((best, hash) =>
        (holders[hash] ?? 0) < (holders[best] ?? 0) ? hash : best,
      );
      this.#slots[rarest] ||= this.buckets.push([]) - 1;
      this.buckets[this.#slots[rarest] ?? 0]?.push(rule);
    }
  }

  /** The place in `buckets` of the rules that may be filed under this run. */
  slotOf(run: number): number {
    return this.#slots[this.#hash(run)] ?? 0;
  }

  #hash(run: number): number {
    return Math.imul(run, 0x9e3779b1) >>> this.#shift;
  }

  #hashes({ pieces }: Rule): number[] {
    const hashes: number[] = [];
    for (const piece of pieces) {
      for (let at = 0, run = 0; at < piece.length; at++) {
        run = roll(run, piece.charCodeAt(at));
        if (at >= RUN - 1) hashes.push(this.#hash(run));
      }
    }
    return hashes;
  }
}
