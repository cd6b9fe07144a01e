/** A cache that drops what was used longest ago, once it has too many entries or they weigh too much. */
export class Lru<V> {
  readonly #entries = new Map<string, { value: V; weight: number }>();
  readonly #maxEntries: number;
  readonly #maxWeight: number;
  readonly #onEvicted: ((key: string, value: V) => void) | undefined;
  #weight = 0;

  constructor(maxEntries: number, maxWeight: number, onEvicted?: (key: string, value: V) => void) {
    this.#onEvicted = onEvicted;
    this.#maxEntries = maxEntries;
    this.#maxWeight = maxWeight;
  }

  get(key: string): V | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry.value;
  }

  set(key: string, value: V, weight = 0): void {
    this.delete(key);
    this.#entries.set(key, { value, weight });
    this.#weight += weight;
    if (this.#isWithinLimits()) return;
    for (const [oldest, entry] of this.#entries) {
      if (oldest === key || this.#isWithinLimits()) break;
      this.delete(oldest);
      this.#onEvicted?.(oldest, entry.value);
    }
  }

  #isWithinLimits(): boolean {
    return this.#entries.size <= this.#maxEntries && this.#weight <= this.#maxWeight;
  }

  delete(key: string): void {
    this.#weight -= this.#entries.get(key)?.weight ?? 0;
    this.#entries.delete(key);
  }
}
