// Slow work runs in a worker, so that the page never freezes.

import { ChoiceNeeded, messageOf } from "../../core/errors.ts";
import { type Progress, throttled } from "../../core/fetcher.ts";

export type Tasks = Record<string, (input: never, progress: Progress) => unknown>;

type Answer = { id: number } & (
  | { result: unknown }
  | { error: string; question?: Pick<ChoiceNeeded, "option" | "choices"> }
  | { progress: string }
);

/** The worker's side. */
export function serveTasks(tasks: Tasks): void {
  const answer = (message: Answer): void => postMessage(message);
  addEventListener("message", async ({ data: { id, name, input } }) => {
    const progress = throttled((message) => answer({ id, progress: message }));
    try {
      answer({ id, result: await tasks[name]?.(input as never, progress) });
    } catch (error) {
      const question = error instanceof ChoiceNeeded ? { option: error.option, choices: error.choices } : undefined;
      answer({ id, error: messageOf(error), question });
    }
  });
}

/** The page's side. The worker starts with the first task. */
export class TaskWorker<T extends Tasks> {
  readonly #script: string;
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #worker: Worker | undefined;
  #lastId = 0;

  constructor(script: string) {
    this.#script = script;
  }

  run<K extends keyof T>(name: K, input: Parameters<T[K]>[0], progress?: Progress): Promise<Awaited<ReturnType<T[K]>>> {
    const id = ++this.#lastId;
    this.#worker ??= this.#start();
    this.#worker.postMessage({ id, name, input });
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, (answer) => {
        if ("progress" in answer) return progress?.(answer.progress);
        this.#waiting.delete(id);
        return "error" in answer
          ? reject(
              answer.question
                ? new ChoiceNeeded(answer.error, answer.question.option, answer.question.choices)
                : new Error(answer.error),
            )
          : resolve(answer.result as Awaited<ReturnType<T[K]>>);
      });
    });
  }

  /** Terminates the worker, which loses its state, and rejects all pending tasks. */
  stop(error = "Cancelled."): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const [id, settle] of this.#waiting) settle({ id, error });
  }

  #start(): Worker {
    const worker = new Worker(this.#script, { type: "module" });
    worker.addEventListener("message", ({ data }) => this.#waiting.get(data.id)?.(data));
    worker.addEventListener("error", () => this.stop("The background task failed. Reload the page."));
    return worker;
  }
}
