import { CanicrawlError } from "../core/errors.ts";
import { FETCH_LIMITS } from "../core/limits.ts";

/** One time limit for a whole request, body included. Bytes that arrive extend it; silence and a drip do not. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly #started = performance.now();
  readonly #timeoutMs: number;
  #earnedMs = 0;
  #lastHeard = 0;
  #timer: NodeJS.Timeout;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
    this.#timer = setTimeout(() => this.#expire(), timeoutMs);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  elapsed(): number {
    return Math.round(performance.now() - this.#started);
  }

  received(bytes: number): void {
    this.#earnedMs += (bytes / FETCH_LIMITS.bytesPerExtraSecond) * 1000;
    this.#lastHeard = this.elapsed();
  }

  /** Ends the request, and whatever is left of its body. */
  end(reason?: unknown): void {
    clearTimeout(this.#timer);
    this.#controller.abort(reason);
  }

  #expire(): void {
    const left = this.#timeoutMs + Math.min(this.#earnedMs, this.#lastHeard) - this.elapsed();
    if (left > 1) this.#timer = setTimeout(() => this.#expire(), left);
    else
      this.end(new CanicrawlError("unreachable", `it timed out after ${Number((this.elapsed() / 1000).toFixed(1))} s`));
  }
}
