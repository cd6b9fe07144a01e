// A few numbers that show how much text two pages share: the smallest hashes of the text's short phrases.

export const SKETCH_SIZE = 32;

/** A shorter stretch of text may be a menu's. */
const SENTENCE = 40;
/** A phrase is this many characters with no white space, which is about three words. Each step shifts the oldest out. */
const PHRASE = 16;
const SHIFT = 32 / PHRASE;
const SPACE = 0x20;
const NO_BREAK_SPACE = 0xa0;
/** Hashes are below this, so that they are stored as small integers. */
const RANGE = 2 ** 30;

export class Sketch {
  /** In ascending order. */
  readonly hashes: number[] = [];

  /** Takes a stretch of text in pieces. `length` counts its characters other than white space. */
  add(pieces: readonly string[], length: number): void {
    if (length < SENTENCE) return;
    let [phrase, seen, limit] = [0, 0, this.#limit()];
    for (const text of pieces)
      for (let at = 0; at < text.length; at++) {
        const code = text.charCodeAt(at);
        if (code <= SPACE || code === NO_BREAK_SPACE) continue;
        phrase = ((phrase << SHIFT) + Math.imul(code, 0x9e3779b1)) | 0;
        const hash = Math.imul(phrase ^ (phrase >>> 15), 0x85ebca6b) >>> 2;
        if (++seen >= PHRASE && hash < limit) limit = this.#keep(hash);
      }
  }

  #limit(): number {
    return this.hashes[SKETCH_SIZE - 1] ?? RANGE;
  }

  #keep(hash: number): number {
    const { hashes } = this;
    let at = hashes.length;
    while (at > 0 && (hashes[at - 1] as number) > hash) at--;
    if (hashes[at - 1] !== hash) hashes.splice(at, 0, hash);
    if (hashes.length > SKETCH_SIZE) hashes.pop();
    return this.#limit();
  }
}

/** The share of one sketch's phrases that another lacks, of those that it would have. */
export function lostShare(ours: readonly number[], theirs: readonly number[]): number {
  const comparable = ours.filter((hash) => hash <= (theirs[SKETCH_SIZE - 1] ?? Infinity));
  return comparable.filter((hash) => !theirs.includes(hash)).length / Math.max(comparable.length, 1);
}
