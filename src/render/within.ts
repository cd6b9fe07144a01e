import { setTimeout as sleep } from "node:timers/promises";

const TICK_MS = 100;

/** Awaits `work` for up to `ms`, and returns undefined on timeout. Time does not count while `isPaused`. */
export async function within<T>(ms: number, work: Promise<T>, isPaused = () => false): Promise<T | undefined> {
  const timer = new AbortController();
  const timeUp = async (): Promise<undefined> => {
    for (let left = ms; left > 0; left -= isPaused() ? 0 : TICK_MS)
      await sleep(TICK_MS, undefined, { signal: timer.signal });
  };
  return Promise.race([work, timeUp()]).finally(() => timer.abort());
}
