// Times are ISO 8601, and days are UTC's.

import { sumOf } from "../core/collections.ts";
import { type Assessment, errorIf, type Omission } from "../core/outcome.ts";
import type { Crawler, Purpose } from "../crawlers/crawler.ts";
import type { Decider } from "../robots/robots.ts";
import type { SourceInfo } from "../site/source.ts";

export interface LogFile {
  name: string;
  format: string;
  requests: number;
}

export interface SkippedLine {
  file: string;
  line: number;
  /** With addresses masked. */
  text: string;
  why: string;
}

/** Requests of one kind. */
export interface Incidents {
  requests: number;
  statuses: Record<string, number>;
  last: string | null;
  examples: string[];
}

export interface Verification {
  /** What addresses were held against; null where no check could be made. */
  method: string | null;
  verified: number;
  /** Requests that could not be told either way, and the commonest cause. */
  unverified: number;
  why: string | null;
  /** The busiest addresses of impostors. */
  impostorAddresses: { address: string; requests: number }[];
}

/** No figure here counts impostors' requests, but `impostors`. */
export interface LoggedCrawler extends Pick<Crawler, "name" | "operator" | "purpose" | "obeys"> {
  requests: number;
  bytes: number;
  first: string | null;
  last: string | null;
  statuses: Record<string, number>;
  /** Its requests for robots.txt, by status. */
  robotsTxt: Record<string, number>;
  /** Requests that were held against the file, and those of them that it disallows. */
  judged: number;
  disallowed: number;
  lines: (Decider & Incidents)[];
  /** Why its disallowed requests are no disobedience. */
  excuse: "operator-says-so" | "was-refused-the-file" | null;
  /** Allowed requests of a search crawler that got 403, 429 or 5xx. */
  turnedAway: Incidents;
  robotsErrors: Incidents;
  /** Null where nothing was verified. */
  impostors: number | null;
  verification: Verification | null;
}

export interface Spent {
  name: string;
  requests: number;
}

/** Search crawlers' allowed requests. */
export interface Spending {
  requests: number;
  sections: Spent[];
  parameters: Spent[];
  /** False where there were too many names to count them all. */
  isExact: boolean;
  /** The busiest of each that may well be closed. */
  closable: { section: string | null; parameter: string | null };
}

export interface LogReport {
  /** Of everyone, visitors and impostors too. */
  requests: number;
  skipped: number;
  crawlers: LoggedCrawler[];
  source: SourceInfo;
  files: LogFile[];
  /** The host whose lines were read, where lines name one. */
  host: string | null;
  setAside: number;
  otherHosts: Spent[];
  period: {
    first: string | null;
    last: string | null;
    since: string | null;
    sinceFrom: "given" | "last-modified" | null;
    /** Requests whose time could not be read. */
    undated: number;
  };
  days: { day: string; requests: Partial<Record<Purpose, number>> }[];
  spending: Spending;
  skippedLines: SkippedLine[];
  omissions: Omission[];
}

export function disobeys({ disallowed, excuse }: LoggedCrawler): boolean {
  return disallowed > 0 && excuse === null;
}

function needsAction(crawler: LoggedCrawler): boolean {
  return disobeys(crawler) || crawler.turnedAway.requests > 0 || crawler.robotsErrors.requests > 0;
}

/** It counts the log's lines. A visitor's request is judged, since it was seen to be no crawler's. */
export function assessLog({ requests, crawlers, setAside, omissions, period }: LogReport): Assessment {
  const early = sumOf(crawlers, (each) => each.requests - each.judged);
  const isNoneJudged = crawlers.every(({ judged }) => judged === 0);
  const reason = `A crawler's request that is too early${period.undated > 0 ? " or undated" : ""} is not held against the file`;
  return {
    judged: requests - early,
    omissions: [
      {
        kind: isNoneJudged ? "unjudged" : "setAside",
        cause: "too-early",
        count: early,
        unit: "line",
        reason,
        isSample: true,
      },
      ...omissions,
      {
        kind: "setAside",
        cause: "other-host",
        count: setAside,
        unit: "line",
        reason: "The log also covers other hosts",
        isSample: true,
      },
    ],
    findings: errorIf(crawlers.some(needsAction)),
    isUncertain: crawlers.length === 0 || crawlers.some(({ excuse, impostors }) => excuse || impostors),
  };
}

export function isoTime(time: number): string | null {
  return Number.isFinite(time) ? new Date(time).toISOString().replace(".000", "") : null;
}
