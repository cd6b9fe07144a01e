const SPACE = 0x20;
const NO_BREAK_SPACE = 0xa0;

/** Counts and hashes text without its white space, however it is cut into pieces. */
export class TextHash {
  length = 0;
  #low = 0x811c9dc5 | 0;
  #high = 0;

  add(text: string): void {
    let [low, high, length] = [this.#low, this.#high, this.length];
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code <= SPACE || code === NO_BREAK_SPACE) continue;
      length++;
      low = Math.imul(low ^ code, 0x01000193);
      high = Math.imul(high + code, 0x85ebca6b) ^ (high >>> 13);
    }
    [this.#low, this.#high, this.length] = [low, high, length];
  }

  digest(): string {
    return [this.#high, this.#low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
  }
}

export function hashOf(text: string): string {
  const hash = new TextHash();
  hash.add(text);
  return hash.digest();
}
