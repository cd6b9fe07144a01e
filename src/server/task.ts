// What passes between the server and a worker thread.

import type { MessagePort } from "node:worker_threads";
import type { JobRequest } from "./jobs.ts";
import type { RefusalStatus } from "./refusal.ts";

export interface NetworkSettings {
  timeout?: number;
  rate?: number;
  userAgent?: string;
  allowPrivate?: boolean;
}

export interface Task {
  job: string;
  request: JobRequest;
  /** The caller has the access key, and so is trusted like a command-line user. */
  keyed: boolean;
  settings: NetworkSettings;
  /** Seconds. */
  jobTimeout: number;
  /** Carries progress to the server. A message from the server means time is up, and closing cancels the job. */
  port: MessagePort;
  /** Leads to the job's browser, in the main thread. */
  browserPort: MessagePort;
}

/** The result is serialised in the worker, since that can be slow enough to block the main thread. */
export type TaskAnswer = { json: string } | { status: RefusalStatus; message: string };

/** An update from a running job. `facts` is one line of a snapshot. */
export type JobUpdate = { progress: string } | { facts: string };
