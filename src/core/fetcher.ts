import { type CanicrawlError, type ErrorCode, hasCode } from "./errors.ts";
import type { Chunks } from "./streams.ts";

/** The name is in lower case. A repeated header has one entry for each line. */
export type Header = [name: string, value: string];

/** The server that gave an answer. */
export interface Responder {
  /** Null for a local file, and for a frame whose origin differs from its page's. */
  origin: string | null;
  isPrivate: boolean;
}

export interface Reply {
  status: number;
  headers: Header[];
  /** Unpacked bytes. Throws an `unreachable` error if the body is cut short. */
  body: Chunks;
  /** Absent if the reply did not come from a server. */
  from?: Responder;
}

/** A request made by a rendered page. */
export interface PageRequest {
  method: "GET" | "HEAD" | "OPTIONS";
  headers: Header[];
  /** The page's server. It decides whether the request gets credentials and may reach a private address. */
  initiator: Responder;
}

export interface RequestOptions {
  /** Replaces the default User-Agent; "canicrawl" is appended. */
  userAgent?: string;
  /** Absent for canicrawl's own requests, which are always GET. */
  page?: PageRequest;
  /** It is for a stylesheet or a script, which a server that stops hotlinks gives only with a Referer of its own. */
  isResource?: boolean;
  /** Seconds to leave after the last request to this origin. */
  crawlDelay?: number;
}

/**
 * Sends one request, follows no redirect, and passes the reply to `read`; what `read` leaves unread is not downloaded.
 * Throws an error that `isFetchFailure` accepts if the site itself gives no complete HTTP response.
 */
export type Fetcher = <T>(url: URL, read: (reply: Reply) => Promise<T>, options?: RequestOptions) => Promise<T>;

/** A `Fetcher`, plus optional information that only a real HTTP client has. */
export interface Network {
  fetcher: Fetcher;
  /** Whether a request of our own would be sent to a private address. */
  reachesPrivate?(url: URL): Promise<boolean>;
  /** Whether some request is being held back, to keep to a rate or a Crawl-delay. */
  isPacing?(): boolean;
  /** The origins that receive a password, or a header that may hold a credential. */
  credentialedOrigins?: readonly string[];
}

/** DNS look-ups. Each returns an empty list if there is no such record, and throws if no server answers. */
export interface Resolver {
  /** An address's PTR names. */
  names(address: string): Promise<string[]>;
  addresses(name: string, family: 4 | 6): Promise<string[]>;
}

/** Whether a fetch ended with no complete answer. Any other error, such as a cancellation, ends the whole job. */
export function isFetchFailure(error: unknown): error is CanicrawlError {
  return hasCode(error, "unreachable", "private-address", "challenged", "too-large", "disallowed", "server-limit");
}

/** Whether canicrawl chose not to send the request, so the failure says nothing about the site. */
export function wasNotRequested({ code }: { code: ErrorCode }): boolean {
  return code === "disallowed" || code === "server-limit";
}

/** Reports a long job's progress to the front end. */
export type Progress = (message: string) => void;

export function headerOf(reply: Pick<Reply, "headers">, name: string): string | undefined {
  return reply.headers.find(([each]) => each === name)?.[1];
}

export function headersOf(reply: Pick<Reply, "headers">, name: string): string[] {
  return reply.headers.filter(([each]) => each === name).map(([, value]) => value);
}

export function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}

export function isGone(status: number | null): boolean {
  return status === 404 || status === 410;
}

/** Any 4xx but those for a missing page. Firewalls and rate limits use many of them. */
export function isRefusal(status: number | null): boolean {
  return status !== null && status >= 400 && status < 500 && !isGone(status);
}

/** Refused by a login, a firewall or a rate limit. Another client may get through. */
export function isTurnedAway(status: number | null): boolean {
  return status === 401 || status === 403 || status === 429;
}

/** Crawlers take these to mean "come back later". */
export function isTemporaryFailure(status: number): boolean {
  return status === 429 || status >= 500;
}

/** The `Location` of a redirect, or undefined for any other reply. */
export function locationOf(reply: Pick<Reply, "status" | "headers">): string | undefined {
  return reply.status >= 300 && reply.status < 400 && reply.status !== 304 ? headerOf(reply, "location") : undefined;
}

/** How long a Retry-After asks for, in milliseconds; null if it is absent or unreadable. */
export function retryAfterMs(reply: Pick<Reply, "headers">): number | null {
  const header = headerOf(reply, "retry-after");
  if (!header) return null;
  const wait = /^\s*\d+\s*$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? null : Math.max(0, wait);
}

const PROGRESS_EVERY_MS = 100;

/** Limits the rate of progress messages, but always delivers the last one of a burst. */
export function throttled(tell: Progress): Progress {
  let sentAt = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const send = (message: string): void => {
    sentAt = Date.now();
    tell(message);
  };
  return (message) => {
    clearTimeout(timer);
    if (Date.now() - sentAt >= PROGRESS_EVERY_MS) send(message);
    else timer = setTimeout(send, PROGRESS_EVERY_MS, message);
  };
}
