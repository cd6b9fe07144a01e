import { SERVER_LIMITS } from "../core/limits.ts";

const MINUTE_MS = 60_000;

/** A token bucket for each client: a minute's worth at once, refilled evenly. */
export class RateLimit {
  readonly #stepMs: number;
  /** When each client's bucket will be full again, in order of last use. */
  readonly #fullAt = new Map<string, number>();

  constructor(perMinute: number) {
    this.#stepMs = MINUTE_MS / perMinute;
  }

  /** Takes one request. Returns the seconds to wait, or 0 if it may go ahead. */
  take(client: string, now: number): number {
    const fullAt = Math.max(this.#fullAt.get(client) ?? 0, now) + this.#stepMs;
    const overdrawn = Math.floor(fullAt - now - MINUTE_MS);
    if (overdrawn > 0) return Math.ceil(overdrawn / 1000);
    this.#fullAt.delete(client);
    this.#fullAt.set(client, fullAt);
    for (const [oldest, at] of this.#fullAt) {
      if (at > now && this.#fullAt.size <= SERVER_LIMITS.trackedClients) break;
      this.#fullAt.delete(oldest);
    }
    return 0;
  }
}
