import type { Call } from "../api.ts";
import type { FilesTasks } from "./files.ts";
import { TaskWorker } from "./protocol.ts";
import type { RulesTasks } from "./rules.ts";

export const rulesWorker = new TaskWorker<RulesTasks>("rules-worker.js");
/** A separate worker holds the judged list, so that cancelling another task does not discard it. */
export const listWorker = new TaskWorker<FilesTasks>("files-worker.js");

/** Runs a task on a file. Cancelling it ends the worker, which is the only way to stop one mid-parse. */
export async function runOnFile<K extends keyof FilesTasks>(
  name: K,
  input: Parameters<FilesTasks[K]>[0],
  { signal, progress }: Call,
  lasting?: TaskWorker<FilesTasks>,
): Promise<Awaited<ReturnType<FilesTasks[K]>>> {
  const worker = lasting ?? new TaskWorker<FilesTasks>("files-worker.js");
  const stop = (): void => worker.stop();
  signal.addEventListener("abort", stop);
  try {
    return await worker.run(name, input, progress);
  } finally {
    signal.removeEventListener("abort", stop);
    if (!lasting) stop();
  }
}
