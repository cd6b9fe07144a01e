import { CanicrawlError } from "../core/errors.ts";
import { FETCH_LIMITS } from "../core/limits.ts";
import type { Chunks } from "../core/streams.ts";

const TICK_MS = 50;
/** A longer tick was delayed by our own work or a busy processor, so the excess is not counted. */
const LONGEST_TICK_MS = 2 * TICK_MS;

/**
 * One time limit for a whole request, body included. It counts only time spent waiting for the site. Content that
 * arrives extends it; silence, a slow trickle and compressed bytes that unpack to nothing do not.
 */
export class Deadline {
  readonly #timeoutMs: number;
  readonly #onExpired: (error: CanicrawlError) => void;
  readonly #timer = setInterval(() => this.#tick(), TICK_MS);
  #tickedAt = performance.now();
  #isWaiting = true;
  #waitedMs = 0;
  #lastChunkMs = 0;
  #wireBytes = 0;
  #contentBytes = 0;

  constructor(timeoutMs: number, onExpired: (error: CanicrawlError) => void) {
    this.#timeoutMs = timeoutMs;
    this.#onExpired = onExpired;
  }

  /** Pauses the clock once the headers arrive, until the reader asks for the body. */
  answered(): void {
    this.#isWaiting = false;
  }

  readonly countWire = (bytes: number): void => {
    this.#wireBytes += bytes;
  };

  /** Passes the body through, pausing the clock while the reader processes a chunk. */
  async *timing(content: Chunks): Chunks {
    this.#isWaiting = true;
    for await (const chunk of content) {
      this.#contentBytes += chunk.length;
      this.#lastChunkMs = this.#waitedMs;
      this.#isWaiting = false;
      yield chunk;
      this.#isWaiting = true;
    }
    this.#isWaiting = false;
  }

  clear(): void {
    clearInterval(this.#timer);
  }

  #tick(): void {
    const now = performance.now();
    if (this.#isWaiting) this.#waitedMs += Math.min(now - this.#tickedAt, LONGEST_TICK_MS);
    this.#tickedAt = now;
    const earnedMs = (Math.min(this.#wireBytes, this.#contentBytes) / FETCH_LIMITS.bytesPerExtraSecond) * 1000;
    if (this.#waitedMs < this.#timeoutMs + Math.min(earnedMs, this.#lastChunkMs)) return;
    this.#onExpired(
      new CanicrawlError("unreachable", `it timed out after ${Number((this.#waitedMs / 1000).toFixed(1))} s`),
    );
  }
}
