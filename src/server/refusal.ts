import { CanicrawlError, type ErrorCode } from "../core/errors.ts";

export type RefusalStatus = 400 | 403 | 404 | 413 | 422 | 429 | 500 | 502 | 503;

/** A request that is answered with an error status and one line for the user. */
export class Refusal extends Error {
  readonly status: RefusalStatus;
  /** Seconds. */
  readonly retryAfter: number | undefined;

  constructor(status: RefusalStatus, message: string, retryAfter?: number) {
    super(message);
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

const STATUSES: Record<ErrorCode, RefusalStatus> = {
  "invalid-url": 400,
  "invalid-input": 400,
  "private-address": 403,
  unreachable: 502,
  challenged: 502,
  disallowed: 403,
  "server-limit": 503,
  overloaded: 503,
  "too-large": 413,
  "not-proved": 422,
  "unsafe-edit": 422,
};

export function outOfTime(seconds: number): Refusal {
  return new Refusal(503, `The job is past this server's limit of ${seconds} s. The command has no such limit.`);
}

export function toRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof CanicrawlError) return new Refusal(STATUSES[error.code], error.message);
  console.error(error);
  return new Refusal(500, "The server failed on this request.");
}
