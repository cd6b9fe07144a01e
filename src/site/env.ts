import type { Progress } from "../core/fetcher.ts";
import type { Web } from "./web.ts";

/** What a front end gives a job: the web, the clock, and ways to tell the user. */
export interface Env<Row = never> {
  web: Web;
  now: number;
  progress: Progress;
  /** Tells the user that some input is not what it seems. */
  notice(message: string): void;
  /** Takes the part of a result that can be too long to hold. */
  rows(batch: Row[]): unknown;
  /** Sitemap URLs that it may read, where that is less than the usual limit. */
  maxUrls?: number;
  /** Asks a crawl to end, and to report what it has. */
  stop?: AbortSignal;
}
