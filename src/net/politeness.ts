import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { ensure } from "../core/collections.ts";
import { CanicrawlError } from "../core/errors.ts";
import { type Reply, retryAfterMs } from "../core/fetcher.ts";
import { FETCH_LIMITS } from "../core/limits.ts";

/** The pause after a first 429 with no Retry-After. It doubles until a request gets through. */
const FIRST_PAUSE_MS = 1000;
/** The gap between requests to a busy host. It doubles with each 429 or 503, up to that status's limit. */
const FIRST_GAP_MS = 50;
const LONGEST_GAP_MS = { 429: 2000, 503: 250 };
/** Any other response shrinks the gap by this factor, so the rate settles near what the host can handle. */
const RECOVERY = 0.95;
/** nginx answers a burst with a bare 503. That is retried after this many other answers, until as many requests in a row fail all their retries. */
const BURST = 3;

async function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

/** Starts requests in arrival order, with a minimum gap between them. */
class Spacing {
  #line: PQueue | undefined;
  #lastAt = -Infinity;

  /** The next gap is counted from now. */
  mark(): void {
    this.#lastAt = performance.now();
  }

  /** `alsoWait` is a further wait, during which the request keeps its place. */
  turn(gapMs: number, signal: AbortSignal | undefined, alsoWait?: () => Promise<void>): Promise<void> {
    const left = (): number => this.#lastAt + gapMs - performance.now();
    this.#line ??= new PQueue({ concurrency: 1 });
    return this.#line.add(async () => {
      while (left() > 0) await pause(left(), signal);
      await alsoWait?.();
      this.mark();
    });
  }
}

/** Slows requests to a host that has answered 429 or 503. */
class Backoff {
  #notBefore = 0;
  #gapMs = 0;
  #pauseMs = 0;
  #slowedAt = 0;
  #answers = 0;
  #failedRetries = 0;
  #hasRecovered = false;

  async turn(signal: AbortSignal | undefined): Promise<void> {
    for (let wait = this.#notBefore - Date.now(); wait > 0; wait = this.#notBefore - Date.now()) {
      if (wait > FETCH_LIMITS.retryAfterMs) {
        const seconds = Math.ceil(wait / 1000);
        throw new CanicrawlError(
          "unreachable",
          `the site is limiting our requests, so it is left alone for ${seconds} s`,
        );
      }
      await pause(wait, signal);
    }
    this.#notBefore = Date.now() + Math.floor(this.#gapMs);
  }

  /** Records a response, and returns whether to retry the request. */
  recordResponse(reply: Reply, startedAt: number, retries: number): boolean {
    const { status } = reply;
    // Requests that started before the last slowdown must not change the pace again.
    const startedAfterSlowdown = startedAt > this.#slowedAt;
    if (status !== 429 && status !== 503) {
      this.#gapMs *= RECOVERY;
      this.#answers++;
      if (retries > 0) [this.#failedRetries, this.#hasRecovered] = [0, true];
      if (startedAfterSlowdown) this.#pauseMs = 0;
      return false;
    }
    if (startedAfterSlowdown) {
      this.#slowedAt = Date.now();
      this.#gapMs = Math.max(this.#gapMs, Math.min(LONGEST_GAP_MS[status], this.#gapMs * 2), FIRST_GAP_MS);
      if (status === 429) this.#pauseMs = this.#pauseMs * 2 || FIRST_PAUSE_MS;
    }
    if (retries === FETCH_LIMITS.retries) this.#failedRetries++;
    const mayBeLimit = status === 429 || (this.#answers >= BURST && this.#failedRetries < BURST);
    const wait = retryAfterMs(reply) ?? (mayBeLimit ? this.#pauseMs || FIRST_PAUSE_MS : null);
    if (wait === null) return false;
    // A retry that fails too, on a host where others got through, shows a stricter limit.
    const isStrict = retries > 0 && this.#hasRecovered;
    if (status === 503 && mayBeLimit) this.#gapMs = Math.max(this.#gapMs, LONGEST_GAP_MS[isStrict ? 429 : 503]);
    const shouldRetry = retries < FETCH_LIMITS.retries && wait * (retries + 1) <= FETCH_LIMITS.retryAfterMs;
    // A 503 with a long wait is often one page under maintenance; a 429 is about the whole host.
    if (status === 429 || shouldRetry) this.#notBefore = Math.max(this.#notBefore, Date.now() + wait);
    return shouldRetry;
  }
}

/** Records a response, and returns whether to retry the request. */
export type RecordResponse = (reply: Reply, retries: number) => boolean;

/** Enforces a concurrency limit for each host, a pace for each origin, and one overall rate. */
export class HostQueues {
  readonly #queues = new Map<string, PQueue>();
  readonly #paces = new Map<string, { backoff: Backoff; spacing: Spacing }>();
  readonly #all = new Spacing();
  readonly #gapMs: number;
  readonly #signal: AbortSignal | undefined;
  #paced = 0;

  constructor(rate: number, signal: AbortSignal | undefined) {
    this.#gapMs = 1000 / rate;
    this.#signal = signal;
  }

  get isPacing(): boolean {
    return this.#paced > 0;
  }

  /** Runs `send` when its turn has come. */
  run<T>({ hostname, origin }: URL, crawlDelay: number, send: (record: RecordResponse) => Promise<T>): Promise<T> {
    const queue = ensure(this.#queues, hostname, () => {
      const fresh = new PQueue({ concurrency: FETCH_LIMITS.perHost });
      return fresh.on("idle", () => this.#queues.delete(hostname));
    });
    const { backoff, spacing } = ensure(this.#paces, origin, () => ({
      backoff: new Backoff(),
      spacing: new Spacing(),
    }));
    const signal = this.#signal;
    return queue.add(async () => {
      if (crawlDelay > 0 || this.#gapMs > 0) {
        this.#paced++;
        const thenRate = () => backoff.turn(signal).then(() => this.#all.turn(this.#gapMs, signal));
        await spacing.turn(crawlDelay * 1000, signal, thenRate).finally(() => this.#paced--);
      } else await backoff.turn(signal);
      const startedAt = Date.now();
      return send((reply, retries) => {
        spacing.mark();
        return backoff.recordResponse(reply, startedAt, retries);
      });
    });
  }
}
