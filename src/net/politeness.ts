import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { ensure } from "../core/collections.ts";
import { CanicrawlError } from "../core/errors.ts";
import { FETCH_LIMITS } from "../core/limits.ts";

/** How long a Retry-After asks for, in milliseconds; null if it is absent or unreadable. */
export function retryAfterMs(header: string | undefined): number | null {
  if (!header) return null;
  const wait = /^\s*\d+\s*$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? null : Math.max(0, wait);
}

/** Keeps to a few requests at a time for each host, and to the pauses that a host asks for. */
export class HostQueues {
  readonly #queues = new Map<string, PQueue>();
  readonly #pausedUntil = new Map<string, number>();

  pause(host: string, ms: number): void {
    this.#pausedUntil.set(host, Math.max(this.#pausedUntil.get(host) ?? 0, Date.now() + ms));
  }

  async run<T>(host: string, signal: AbortSignal | undefined, task: () => Promise<T>): Promise<T> {
    const queue = ensure(this.#queues, host, () => {
      const fresh = new PQueue({ concurrency: FETCH_LIMITS.perHost });
      return fresh.on("idle", () => this.#queues.delete(host));
    });
    return queue.add(async () => {
      await this.#waitOut(host, signal);
      return task();
    });
  }

  async #waitOut(host: string, signal: AbortSignal | undefined): Promise<void> {
    for (let wait = this.#waitLeft(host); wait > 0; wait = this.#waitLeft(host)) {
      if (wait > FETCH_LIMITS.retryAfterMs) {
        const seconds = Math.ceil(wait / 1000);
        throw new CanicrawlError(
          "unreachable",
          `the site asked for a pause (Retry-After), with ${seconds} s still to go`,
        );
      }
      await sleep(wait, undefined, { signal });
    }
    this.#pausedUntil.delete(host);
  }

  #waitLeft(host: string): number {
    return (this.#pausedUntil.get(host) ?? 0) - Date.now();
  }
}
