import { detached } from "./text.ts";

/** Counts keys in bounded memory. Past `most` keys it drops the rarer half, so counts can then be too low. */
export class Counter {
  readonly #most: number;
  #counts = new Map<string, { count: number }>();
  isExact = true;

  constructor(most: number) {
    this.#most = most;
  }

  add(key: string, count = 1): void {
    const entry = this.#counts.get(key);
    if (entry) {
      entry.count += count;
      return;
    }
    if (this.#counts.size >= this.#most) {
      this.#counts = new Map(this.top(this.#most / 2).map(([kept, count]) => [kept, { count }]));
      this.isExact = false;
    }
    this.#counts.set(detached(key), { count });
  }

  addAll(other: Counter): void {
    for (const [key, { count }] of other.#counts) this.add(key, count);
    this.isExact &&= other.isExact;
  }

  has(key: string): boolean {
    return this.#counts.has(key);
  }

  /** The commonest first. */
  top(most = Infinity): [key: string, count: number][] {
    const entries = Array.from(this.#counts, ([key, { count }]): [string, number] => [key, count]);
    return entries.sort((a, b) => b[1] - a[1]).slice(0, most);
  }
}
