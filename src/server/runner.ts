import type { Progress } from "../core/fetcher.ts";
import { SERVER_LIMITS } from "../core/limits.ts";
import { type ClientOptions, withFetcher } from "../net/client.ts";
import type { Job, JobRequest } from "./jobs.ts";
import { metered } from "./metered.ts";
import { Refusal } from "./refusal.ts";

export interface RunnerOptions extends Pick<ClientOptions, "timeout" | "userAgent" | "resolve"> {
  allowPrivate?: boolean;
  maxJobs: number;
  /** Milliseconds for one keyless job. */
  jobMs?: number;
}

export interface Caller {
  /** It holds the key, and so is treated like the command. */
  keyed: boolean;
  /** Fires when the client leaves. */
  signal: AbortSignal;
}

/** Runs jobs within the server's limits. Each has its own connections, and nothing is kept afterwards. */
export class JobRunner {
  readonly #options: RunnerOptions;
  readonly #running = new Map<AbortController, Job>();

  constructor(options: RunnerOptions) {
    this.#options = options;
  }

  get running(): number {
    return this.#running.size;
  }

  /** Throws at once, before any work, when the server is full. */
  start(job: Job, request: JobRequest, { keyed, signal }: Caller, progress: Progress): Promise<object> {
    const { maxJobs, jobMs = SERVER_LIMITS.jobMs, timeout, userAgent, resolve, allowPrivate } = this.#options;
    const heavy = [...this.#running.values()].filter((each) => each.heavy).length;
    if (this.#running.size >= maxJobs || (job.heavy && heavy >= Math.ceil(maxJobs * SERVER_LIMITS.heavyShare))) {
      throw new Refusal(503, "The server is busy with other jobs. Try again in a few seconds.", 5);
    }

    const controller = new AbortController();
    const leave = (): void => controller.abort(new Refusal(503, "The request was cancelled."));
    const overTime = new Refusal(
      503,
      `The job is past this server's limit of ${jobMs / 1000} s. The command has no such limit.`,
    );
    const timer = keyed ? undefined : setTimeout(() => controller.abort(overTime), jobMs);
    if (signal.aborted) leave();
    signal.addEventListener("abort", leave);
    this.#running.set(controller, job);

    const client: ClientOptions = {
      timeout,
      userAgent,
      resolve,
      signal: controller.signal,
      proxy: keyed,
      allowPrivate: allowPrivate || (keyed && [request.url.hostname]),
      refusalHint: keyed
        ? "serve --allow-private permits it"
        : "to test your own machine, run canicrawl serve there and open the link that it prints",
    };
    const maxUrls = keyed ? undefined : SERVER_LIMITS.urlsPerJob;
    return withFetcher(client, (fetcher) =>
      job.run(request, { fetcher: keyed ? fetcher : metered(fetcher), progress, maxUrls }),
    ).finally(() => {
      clearTimeout(timer);
      signal.removeEventListener("abort", leave);
      this.#running.delete(controller);
      // One part of a job can fail while others are still fetching.
      leave();
    });
  }

  cancelAll(): void {
    for (const controller of this.#running.keys())
      controller.abort(new Refusal(503, "The server is stopping. Try again.", 1));
  }
}
