// Work that the user starts and can cancel. It goes on while they are in another view.

import { uniqueBy } from "../../core/collections.ts";
import { ChoiceNeeded, messageOf } from "../../core/errors.ts";
import type { Call } from "../api.ts";
import { update, workspace } from "./store.ts";
import type { KeptResult } from "./workspace.ts";

interface Status {
  /** The progress message; null when the job is not running. */
  progress: string | null;
  error: string | null;
  /** The choice that the user must make, if the error asks for one. */
  question: ChoiceNeeded | null;
}

export interface Job extends Status {
  /** Starts it, cancelling an earlier run. Only the latest run's result reaches `done`. */
  start<T>(work: (call: Call) => Promise<T>, done: (result: T) => void): void;
  cancel(): void;
  /** The results that the latest run replaced, or that are for other inputs. Each can be shown on request. */
  earlier?: { name: string; isShown: boolean; toggle(): void }[];
}

const IDLE: Status = { progress: null, error: null, question: null };
/** The latest first. */
const SLOTS = ["result", "stopped", "earlier"] as const;
const runs = new Map<string, { status: Status; controller: AbortController }>();

export function jobOf(key: string): Job {
  return {
    ...(runs.get(key)?.status ?? IDLE),
    async start(work, done) {
      runs.get(key)?.controller.abort();
      const run: NonNullable<ReturnType<typeof runs.get>> = { status: IDLE, controller: new AbortController() };
      const { signal } = run.controller;
      const setStatus = (status: Partial<Status>): void => {
        run.status = { ...IDLE, ...status };
        update({});
      };
      runs.set(key, run);
      setStatus({ progress: "Working" });
      try {
        const result = await work({
          signal,
          progress: (progress) => run.status.progress !== null && setStatus({ progress }),
        });
        if (!signal.aborted) done(result);
        setStatus({});
      } catch (error) {
        setStatus({ error: messageOf(error), question: error instanceof ChoiceNeeded ? error : null });
      }
    },
    cancel() {
      runs.get(key)?.controller.abort();
      runs.delete(key);
      update({});
    },
  };
}

export interface JobWithResult<Result> {
  job: Job;
  result: Result | null;
  start(work: (call: Call) => Promise<Result>): void;
}

/**
 * A job and its last result. The result is null once `inputs` differ from those that it was computed for. One that
 * `isPartial` never takes the place of a whole one as the earlier result.
 */
export function ask<Result>(
  key: string,
  inputs: (string | boolean | null)[],
  isPartial?: (result: Result) => boolean,
): JobWithResult<Result> {
  const job = jobOf(key);
  const last = workspace().results[key];
  const keep = (changes: Partial<KeptResult>): void => {
    const { results } = workspace();
    update({ results: { ...results, [key]: { inputs, result: null, ...results[key], ...changes } } });
  };
  const current = last?.inputs.every((input, at) => input === inputs[at]) ? last : undefined;
  // A result for other inputs is never shown unasked, but stays within reach.
  const hidden = SLOTS.filter((slot) => last?.[slot] && !(current && slot === "result"));
  const shown = hidden.find((slot) => slot === last?.shown);
  const nameOf = (slot: (typeof SLOTS)[number]): string =>
    isPartial?.(last?.[slot] as Result) ? "the run that was stopped" : "the earlier result";
  const earlier = uniqueBy([...(shown ? [shown] : []), ...hidden], nameOf).map((slot) => ({
    name: nameOf(slot),
    isShown: slot === shown,
    toggle: () => keep({ shown: slot === shown ? undefined : slot }),
  }));
  return {
    job: { ...job, ...(!current && job.progress === null && IDLE), earlier },
    result: ((shown ? last?.[shown] : current?.result) ?? null) as Result | null,
    start(work) {
      const now = workspace().results[key];
      const kept = SLOTS.map((slot) => now?.[slot]).filter(Boolean) as Result[];
      const [earlier, stopped] = [false, true].map((wanted) =>
        kept.find((each) => Boolean(isPartial?.(each)) === wanted),
      );
      keep({ inputs, result: null, earlier, stopped, shown: undefined });
      job.start(work, (result) => keep({ result, stopped: earlier ? undefined : stopped, shown: undefined }));
    },
  };
}
