import type { Progress } from "../core/fetcher.ts";
import type { Web } from "./web.ts";

/** What a front end gives a job: the web, the clock, and ways to tell the user. */
export interface Env<Row = never> {
  web: Web;
  now: number;
  progress: Progress;
  /** Warns the user about input that may not be what they intended. */
  notice(message: string): void;
  /** Receives result rows in batches, since there may be too many to hold in memory. */
  rows(batch: Row[]): unknown;
  /** The most sitemap URLs that the job may read, if lower than the usual limit. */
  maxUrls?: number;
  /** Asks a crawl to end, and to report what it has. */
  stop?: AbortSignal;
}
