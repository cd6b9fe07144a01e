import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../core/errors.ts";
import { watch, workspace } from "./model/store.ts";
import type { Workspace } from "./model/workspace.ts";

/** For the root component: every workspace change renders the whole tree again. */
export function useWorkspace(): Workspace {
  const [, redraw] = useState({});
  useLayoutEffect(() => watch(() => redraw({})), []);
  return workspace();
}

export interface Computed<I, T> {
  /** The last successful result. It may be for an earlier input, and is kept when `error` is set. */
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
      if (isLatest) setComputed(({ value }) => ({ value, ...outcome, input }));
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
