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
export interface RequestSummary {
  requests: number;
  statuses: Record<string, number>;
  last: string | null;
  examples: string[];
}

export interface Verification {
  /** The IP lists or DNS domains that addresses were checked against; null if no check was possible. */
  method: string | null;
  verified: number;
  /** Requests that could be neither verified nor shown to be fake. `why` is the commonest reason. */
  unverified: number;
  why: string | null;
  /** The busiest addresses of impostors. */
  impostorAddresses: { address: string; requests: number }[];
}

/** Impostors' requests are counted only in `impostors`, and left out of the other figures. */
export interface LoggedCrawler extends Pick<Crawler, "name" | "operator" | "purpose" | "obeys"> {
  requests: number;
  bytes: number;
  first: string | null;
  last: string | null;
  statuses: Record<string, number>;
  /** Its requests for robots.txt, by status. */
  robotsTxt: Record<string, number>;
  /** The number of requests checked against robots.txt, and how many of those it disallows. */
  judged: number;
  disallowed: number;
  lines: (Decider & RequestSummary)[];
  /** Why its disallowed requests do not count as disobeying robots.txt. */
  excuse: "operator-says-so" | "was-refused-the-file" | null;
  /** Allowed requests of a search crawler that got 403, 429 or 5xx. */
  turnedAway: RequestSummary;
  robotsErrors: RequestSummary;
  /** Null where nothing was verified. */
  impostors: number | null;
  verification: Verification | null;
}

export interface RequestCount {
  name: string;
  requests: number;
}

/** Search crawlers' allowed requests. */
export interface CrawlBudgetSummary {
  requests: number;
  sections: RequestCount[];
  parameters: RequestCount[];
  /** False where there were too many names to count them all. */
  isExact: boolean;
  /** The most requested section and query parameter that are probably safe to block. */
  closable: { section: string | null; parameter: string | null };
}

export interface LogReport {
  /** All requests, including those of visitors and impostors. */
  requests: number;
  skipped: number;
  crawlers: LoggedCrawler[];
  source: SourceInfo;
  files: LogFile[];
  /** The host whose lines were read, where lines name one. */
  host: string | null;
  setAside: number;
  otherHosts: RequestCount[];
  period: {
    first: string | null;
    last: string | null;
    since: string | null;
    sinceFrom: "given" | "last-modified" | null;
    /** Requests whose time could not be read. */
    undated: number;
  };
  days: { day: string; requests: Partial<Record<Purpose, number>> }[];
  spending: CrawlBudgetSummary;
  skippedLines: SkippedLine[];
  omissions: Omission[];
}

export function disobeys({ disallowed, excuse }: LoggedCrawler): boolean {
  return disallowed > 0 && excuse === null;
}

function needsAction(crawler: LoggedCrawler): boolean {
  return disobeys(crawler) || crawler.turnedAway.requests > 0 || crawler.robotsErrors.requests > 0;
}

/** Counts in log lines. A visitor's request counts as judged, since it was found not to be a crawler's. */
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
