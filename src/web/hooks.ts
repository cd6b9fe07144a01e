import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../core/errors.ts";
import type { Call } from "./api.ts";

const kept = new Map<string, unknown>();
const watchers = new Map<string, () => void>();

/** State that is still there, and can still be set, while the user is in another view. */
export function useKept<T>(key: string, initial: T): [T, (value: T) => void] {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const watcher = (): void => redraw({});
    watchers.set(key, watcher);
    return () => {
      if (watchers.get(key) === watcher) watchers.delete(key);
    };
  }, [key]);
  if (!kept.has(key)) kept.set(key, initial);
  const keep = (next: T): void => {
    kept.set(key, next);
    watchers.get(key)?.();
  };
  return [kept.get(key) as T, keep];
}

export interface Job {
  /** What it is doing; null when it is not running. */
  progress: string | null;
  error: string | null;
  /** Starts it, cancelling an earlier run. Only the latest run's result reaches `done`. */
  start<T>(work: (call: Call) => Promise<T>, done: (result: T) => void): void;
  cancel(): void;
}

/** Work that the user starts and can cancel. It goes on while they are in another view. */
export function useJob(key: string): Job {
  const [state, setState] = useKept<Pick<Job, "progress" | "error">>(`job ${key}`, { progress: null, error: null });
  const [running] = useKept<{ current?: AbortController }>(`running ${key}`, {});
  return {
    ...state,
    async start(work, done) {
      running.current?.abort();
      const controller = new AbortController();
      running.current = controller;
      const { signal } = controller;
      const update = (progress: string | null, error: string | null = null): void => {
        if (!signal.aborted) setState({ progress, error });
      };
      update("Working");
      try {
        const result = await work({ signal, progress: update });
        if (!signal.aborted) done(result);
        update(null);
      } catch (error) {
        update(null, messageOf(error));
      }
    },
    cancel() {
      running.current?.abort();
      setState({ progress: null, error: null });
    },
  };
}

export interface Computed<I, T> {
  /** The latest answer, which may be to an earlier input. */
  value?: T;
  error?: string;
  input?: I;
}

const PAUSE_MS = 120;

/** Keeps an answer up to date with its input. One computation runs at a time, and inputs in between are skipped. */
export function useComputed<I, T>(input: I, compute: (input: I) => Promise<T>): Computed<I, T> {
  const [computed, setComputed] = useState<Computed<I, T>>({});
  const queue = useRef(Promise.resolve());
  useEffect(() => {
    let isLatest = true;
    const run = async (): Promise<void> => {
      if (!isLatest) return;
      const outcome = await compute(input).then(
        (value) => ({ value }),
        (error) => ({ error: messageOf(error) }),
      );
      if (isLatest) setComputed({ ...outcome, input });
    };
    const timer = setTimeout(
      () => (queue.current = queue.current.then(run)),
      computed.input === undefined ? 0 : PAUSE_MS,
    );
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [input]);
  return computed;
}
