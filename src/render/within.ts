import { setTimeout as sleep } from "node:timers/promises";

/** Undefined where it took longer. */
export async function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  const timer = new AbortController();
  return Promise.race([work, sleep(ms, undefined, { signal: timer.signal })]).finally(() => timer.abort());
}
