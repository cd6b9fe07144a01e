// A worker thread's side of a job. Each job has its own connections, and nothing is kept afterwards.

import { throttled } from "../core/fetcher.ts";
import { SERVER_LIMITS } from "../core/limits.ts";
import { typedUrl } from "../core/site.ts";
import type { RunOptions } from "../node/run.ts";
import { InstalledBrowser } from "../render/browser.ts";
import { borrowBrowser } from "./borrowed-browser.ts";
import { JOBS } from "./jobs.ts";
import { metered } from "./metered.ts";
import { Refusal, toRefusal } from "./refusal.ts";
import type { News, Task, TaskAnswer } from "./task.ts";

export async function runTask({ job, request, keyed, settings, port, browserPort }: Task): Promise<TaskAnswer> {
  const controller = new AbortController();
  const cancel = (): void => controller.abort(new Refusal(503, "The request was cancelled."));
  port.on("message", () => {}).once("close", cancel);
  const tell = (news: News): void => port.postMessage(news);
  const progress = throttled((message) => tell({ progress: message }));
  const record = (facts: string): void => tell({ facts });
  const client: RunOptions<never>["client"] = {
    ...settings,
    signal: controller.signal,
    typed: [request.url],
    proxy: keyed,
    allowPrivate: settings.allowPrivate || (keyed && [typedUrl(request.url).hostname]),
    refusalHint: keyed
      ? "serve --allow-private permits it"
      : "to test your own machine, run canicrawl serve there and open the link that it prints",
  };
  const [maxUrls, maxPages] = keyed ? [] : [SERVER_LIMITS.urlsPerJob, SERVER_LIMITS.pagesPerJob];
  try {
    const result = await JOBS[job]?.run(request, {
      browser: new InstalledBrowser(borrowBrowser(browserPort)),
      client,
      wrap: keyed ? undefined : metered,
      progress,
      record,
      maxUrls,
      maxPages,
    });
    return { json: JSON.stringify(result) };
  } catch (error) {
    const { status, message } = toRefusal(error);
    return { status, message };
  } finally {
    // One part of a job can fail while others are still fetching.
    cancel();
  }
}
