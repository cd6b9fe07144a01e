// What the sitemap rules judge.

import { DAY_MS, readDate, timeOf } from "../../core/dates.ts";
import type { Omission } from "../../core/outcome.ts";
import type { UrlParts } from "../../core/url.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import type { FailedFacts } from "../../page/facts.ts";
import type { Verdict } from "../../robots/robots.ts";
import type { Redirected } from "../../site/robots-facts.ts";
import type { SiteRules } from "../../site/rules.ts";
import type { Entry, FileFacts, SitemapKind } from "../../sitemap/facts.ts";

/** What a sitemap may list: URLs on `origin`, and under `folder` unless the site's robots.txt names the sitemap. */
export interface Scope {
  origin: string;
  folder: string;
}

export interface ListedEntry {
  entry: Entry;
  kind: SitemapKind;
  /** Null where the loc is not a full URL. */
  target: (UrlParts & { origin: string }) | null;
  /** The normalised URL, or the loc as written if it is not a full URL. */
  url: string;
  scope: Scope | null;
  /** The origin that the sitemap is for, if known from something other than the URLs that it lists. */
  site: string | null;
  isRepeat: boolean;
  /** Null where no robots.txt was applied. */
  verdict: Verdict | null;
  crawler: Crawler;
  now: number;
}

export interface SitemapFile {
  /** Its URL, or a local file's name. */
  name: string;
  redirects: Redirected[];
  /** Why there are no `facts`. */
  failure: Pick<FailedFacts, "code" | "cause"> | null;
  facts: FileFacts | null;
  /** The lines of the first entry past the protocol's limit, and of the first news entry past Google's. */
  excess: { entries?: number; news?: number };
  /** The robots.txt applied to the listed URLs, and its verdict on the sitemap's own URL. */
  rules: SiteRules | null;
  verdict: Verdict | null;
  /** The request for it got no HTTP answer. */
  isSilent?: boolean;
  /** What was left out, and why. */
  unchecked: Omission[];
  crawler: Crawler;
}

/** A sitemap that an index lists. */
export interface Child {
  url: string;
  isIndex: boolean;
  isAncestor: boolean;
}

/** W3C Datetime. A time must have a zone. */
const W3C_DATE = /^\d{4}(?:-(?:0[1-9]|1[0-2])(?:-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d))?)?)?$/;
const FULL_DATE = "2026-01-31".length;

/** Caches the last result: neighbouring entries often share a date, and several rules parse each. */
let last: { value: string; time: number | null } = { value: "", time: null };

/** Null for anything but a W3C date. */
export function w3cTime(value: string): number | null {
  if (value === last.value) return last.time;
  const date = W3C_DATE.test(value)
    ? readDate(value.length < FULL_DATE ? `${value}-01-01`.slice(0, FULL_DATE) : value)
    : null;
  last = { value, time: date && date !== "ambiguous" ? timeOf(date) : null };
  return last.time;
}

/** With a day's grace for time zones. */
export function isFuture(time: number | null, now: number): boolean {
  return time !== null && time > now + DAY_MS;
}
