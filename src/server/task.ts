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
  /** The caller holds the key, and so is treated like the command. */
  keyed: boolean;
  settings: NetworkSettings;
  /** Seconds. */
  jobTimeout: number;
  /** Progress comes back through it. A message says that the time is up, and when it closes the job is cancelled. */
  port: MessagePort;
  /** Leads to the job's browser, in the main thread. */
  browserPort: MessagePort;
}

/** A result is turned into JSON where it was made, as that takes time too. */
export type TaskAnswer = { json: string } | { status: RefusalStatus; message: string };

/** What a job tells while it runs. `facts` is a line of a snapshot. */
export type News = { progress: string } | { facts: string };
