// Fetches an origin's robots.txt, following redirects as Google does.

import { CanicrawlError } from "../core/errors.ts";
import {
  type Fetcher,
  headerOf,
  headersOf,
  isFetchFailure,
  isSuccess,
  locationOf,
  type Reply,
  retryAfterMs,
} from "../core/fetcher.ts";
import { ROBOTS_LIMITS } from "../core/limits.ts";
import { type Chunks, readUpTo } from "../core/streams.ts";
import { redacted } from "../core/text.ts";
import { hrefOf, httpUrl } from "../core/url.ts";
import type { FailedFacts } from "../page/facts.ts";
import { toByteString } from "../robots/bytes.ts";
import { readByteString } from "../robots/file.ts";
import { isFieldLine } from "../robots/lines.ts";
import { ROBOTS_PATH } from "../robots/robots.ts";
import { followRedirects } from "./redirects.ts";

export interface Redirected {
  url: string;
  status: number;
  to: string;
}

interface Answer {
  kind: "answered";
  status: number;
  /** A byte string, read to one byte past Google's limit. Empty unless the status is a success. */
  bytes: string;
  /** The cache lifetime from Cache-Control in seconds, if given. */
  maxAge: number | null;
  retryAfterMs: number | null;
  /** Last-Modified in milliseconds since 1970, if given. */
  lastModified?: number;
  /** Why the last redirect was not followed. */
  gaveUp?: "not-http" | "loop" | "too-many";
}

/** A file that the user gave. `origin` is the site that it is known to be for. */
export interface GivenRobots {
  kind: "given";
  name: string;
  origin: string | null;
  bytes: string;
}

export type FetchedRobots = { origin: string; redirects: Redirected[] } & (Answer | FailedFacts);

export type RobotsFacts = GivenRobots | FetchedRobots;

export async function readRobotsBytes(chunks: Chunks): Promise<string> {
  return toByteString((await readUpTo(chunks, ROBOTS_LIMITS.bytes)).bytes);
}

function maxAgeOf(reply: Reply): number | null {
  const control = headersOf(reply, "cache-control").join();
  if (/\bno-(?:cache|store)\b/i.test(control)) return 0;
  const seconds = /(?:^|[\s,])max-age="?(\d+)/i.exec(control)?.[1];
  return seconds === undefined ? null : Number(seconds);
}

async function readAnswer(reply: Reply): Promise<[Answer, location: string | undefined]> {
  const { status } = reply;
  const bytes = isSuccess(status) ? await readRobotsBytes(reply.body) : "";
  // A 202 Accepted with no rules is a firewall's challenge; servers do not send that status for static files.
  if (status === 202 && !readByteString(bytes).lines.some(isFieldLine))
    throw new CanicrawlError("challenged", "the site answered 202 with no rules, as a firewall's challenge does");
  const lastModified = (isSuccess(status) && Date.parse(headerOf(reply, "last-modified") ?? "")) || undefined;
  return [
    { kind: "answered", status, bytes, maxAge: maxAgeOf(reply), retryAfterMs: retryAfterMs(reply), lastModified },
    locationOf(reply),
  ];
}

/** Adds each redirect to `redirects` as it comes, so that they are known even if a later request fails. */
async function follow(fetcher: Fetcher, start: URL, redirects: Redirected[]): Promise<Answer> {
  const ask = async (url: URL): Promise<{ answer: Answer; next: URL | null }> => {
    const [answer, location] = await fetcher(url, readAnswer);
    if (!location) return { answer, next: null };
    const next = httpUrl(location, url);
    redirects.push({ url: hrefOf(url), status: answer.status, to: next ? hrefOf(next) : redacted(location) });
    return { answer: next ? answer : { ...answer, gaveUp: "not-http" }, next };
  };
  const { last, end } = await followRedirects(start, {
    limit: ROBOTS_LIMITS.redirects,
    ask,
    targetOf: ({ next }) => next,
  });
  return end === "arrived" ? last.answer : { ...last.answer, gaveUp: end === "loop" ? "loop" : "too-many" };
}

/** Turns a fetch failure into facts. Any other error is rethrown and ends the job. */
export function asFailure(error: unknown): FailedFacts {
  if (!isFetchFailure(error)) throw error;
  return { kind: "failed", code: error.code, cause: error.message };
}

export async function fetchRobots(fetcher: Fetcher, origin: string): Promise<FetchedRobots> {
  const redirects: Redirected[] = [];
  return { origin, redirects, ...(await follow(fetcher, new URL(ROBOTS_PATH, origin), redirects).catch(asFailure)) };
}
