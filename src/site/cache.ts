import { CACHE_LIMITS } from "../core/limits.ts";
import { Lru } from "../core/lru.ts";

/** What a Map entry and its key cost. */
const ENTRY_BYTES = 200;

/**
 * Caches gathered facts as JSON, so that their strings do not keep the source page in memory.
 * Older facts are compressed. Those that are very large, or past both limits, are dropped and
 * fetched again when needed.
 */
export class FactCache {
  readonly #pending = new Map<string, Promise<string>>();
  readonly #packed = new Lru<Uint8Array>(Infinity, CACHE_LIMITS.packedBytes);
  readonly #recent = new Lru<string>(Infinity, CACHE_LIMITS.factChars, (key, json) => this.#pack(key, json));
  /** Loaded with the first fact, so that work on files starts fast. */
  #zip!: typeof import("fflate");

  async get<Facts>(key: string, gather: () => Promise<Facts>): Promise<Facts> {
    return JSON.parse(this.#kept(key) ?? (await (this.#pending.get(key) ?? this.#gather(key, gather))));
  }

  #pack(key: string, json: string): void {
    if (json.length > CACHE_LIMITS.packedChars) return;
    const packed = this.#zip.deflateSync(this.#zip.strToU8(json), { level: 1, mem: 0 }).slice();
    this.#packed.set(key, packed, packed.length + ENTRY_BYTES);
  }

  #kept(key: string): string | undefined {
    const packed = this.#packed.get(key);
    return packed ? this.#zip.strFromU8(this.#zip.inflateSync(packed)) : this.#recent.get(key);
  }

  #gather(key: string, gather: () => Promise<unknown>): Promise<string> {
    const pending = gather()
      .then(async (facts) => {
        this.#zip ??= await import("fflate");
        const json = JSON.stringify(facts);
        this.#recent.set(key, json, json.length + ENTRY_BYTES);
        return json;
      })
      .finally(() => this.#pending.delete(key));
    this.#pending.set(key, pending);
    return pending;
  }
}
