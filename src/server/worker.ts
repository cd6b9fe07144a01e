// A worker thread's side of a job. Each job has its own connections, and nothing is kept afterwards.

import { once } from "node:events";
import { throttled } from "../core/fetcher.ts";
import { SERVER_LIMITS } from "../core/limits.ts";
import { typedUrl } from "../core/site.ts";
import type { RunOptions } from "../node/run.ts";
import { InstalledBrowser } from "../render/browser.ts";
import { borrowBrowser } from "./borrowed-browser.ts";
import { JOBS } from "./jobs.ts";
import { Meter, overLimit } from "./metered.ts";
import { outOfTime, Refusal, toRefusal } from "./refusal.ts";
import type { JobUpdate, Task, TaskAnswer } from "./task.ts";

/** Abandons a render in progress when the job is aborted, since the page's remaining requests would fail. */
function browserFor({ browserPort }: Task, ended: AbortSignal): RunOptions<never>["browser"] {
  const browser = new InstalledBrowser(borrowBrowser(browserPort));
  const aborted = once(ended, "abort");
  return {
    async draw(...page) {
      ended.throwIfAborted();
      return Promise.race([browser.draw(...page), aborted.then(() => Promise.reject(ended.reason))]);
    },
    // The main thread closes the browser.
    async close() {},
  };
}

export async function runTask(task: Task): Promise<TaskAnswer> {
  const { job, request, keyed, settings, jobTimeout, port } = task;
  const controller = new AbortController();
  const cancel = (): void => controller.abort(new Refusal(503, "The request was cancelled."));
  let isTimeUp = false;
  port.once("close", cancel).on("message", () => {
    isTimeUp = true;
    controller.abort(overLimit(`${jobTimeout} s`));
  });
  const postUpdate = (update: JobUpdate): void => port.postMessage(update);
  const progress = throttled((message) => postUpdate({ progress: message }));
  const record = (facts: string): void => postUpdate({ facts });
  const client: RunOptions<never>["client"] = {
    ...settings,
    rate: Math.min(settings.rate ?? Infinity, request.rate ?? Infinity),
    signal: controller.signal,
    typed: [request.url],
    proxy: keyed,
    allowPrivate: settings.allowPrivate || (keyed && [typedUrl(request.url).hostname]),
    refusalHint: keyed
      ? "serve --allow-private permits it"
      : "to test your own machine, run canicrawl serve there and open the link that it prints",
  };
  const meter = new Meter();
  const limits = {
    wrap: meter.wrap,
    forVisitor: { jobSeconds: jobTimeout },
    maxUrls: SERVER_LIMITS.urlsPerJob,
    maxPages: SERVER_LIMITS.pagesPerJob,
  };
  const refuse = (error: unknown): TaskAnswer => {
    const { status, message } = toRefusal(isTimeUp ? outOfTime(jobTimeout) : error);
    return { status, message };
  };
  try {
    const browser = browserFor(task, controller.signal);
    const result = await JOBS[job]?.run(request, { browser, client, progress, record, ...(!keyed && limits) });
    return isTimeUp && !meter.hasAnswers ? refuse(null) : { json: JSON.stringify(result) };
  } catch (error) {
    return refuse(error);
  } finally {
    // One part of a job can fail while others are still fetching.
    cancel();
  }
}
