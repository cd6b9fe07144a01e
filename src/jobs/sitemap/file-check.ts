// Checks one sitemap file: its form, and each URL in it against robots.txt.

import { CanicrawlError, hasCode } from "../../core/errors.ts";
import { isFetchFailure, type Progress } from "../../core/fetcher.ts";
import { SITEMAP_LIMITS } from "../../core/limits.ts";
import type { Chunks } from "../../core/streams.ts";
import { capitalise, clip, count, detached, figure, quote } from "../../core/text.ts";
import { hrefOf } from "../../core/url.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import type { Entry } from "../../sitemap/entry.ts";
import { checkScope, type Location, locate, type Scope } from "../../sitemap/locations.ts";
import { FindingLog } from "../../sitemap/log.ts";
import { SitemapReader, UnsupportedFormat } from "../../sitemap/reader.ts";
import type { SeenUrls } from "../../sitemap/seen.ts";
import { XmlSyntaxError } from "../../sitemap/xml.ts";
import { isForbidden } from "../robots-source.ts";
import type { SiteRules } from "../site-rules.ts";
import type { BlockedUrl, SitemapFile } from "./result.ts";

/** What the files of one check share. */
export interface Run {
  crawler: Crawler;
  now: number;
  seen: SeenUrls;
  urls: number;
  maxUrls: number;
  /** URLs to keep from each file for the page check. */
  sampleSize: number;
  progress?: Progress;
}

/** How one file's URLs are to be judged. */
export interface Setting {
  /** Null for a local file, whose first URL then sets the origin. */
  scope: Scope | null;
  /** The rules for an origin; null where they are not known; undefined where no robots.txt is being checked. */
  rulesFor(origin: string): SiteRules | null | undefined;
}

export class FileCheck {
  readonly file: SitemapFile;
  readonly log: FindingLog;
  readonly blocked: BlockedUrl[] = [];
  readonly children: Entry[] = [];
  readonly sample: Entry[] = [];
  urls = 0;
  judged = 0;
  /** False once something in the file has gone unchecked. */
  complete = true;
  readonly #run: Run;
  #unjudged = 0;

  constructor(name: string, run: Run) {
    this.file = { url: name, kind: null, entries: null };
    this.log = new FindingLog(name);
    this.#run = run;
  }

  fail(cause: string): void {
    this.complete = false;
    this.log.add("fetch-failed", null, `Cannot fetch ${clip(this.file.url, 300)}: ${cause}.`);
  }

  skip(message: string): void {
    this.complete = false;
    this.log.add("not-checked", null, message, message);
  }

  async read(chunks: Chunks, setting: Setting): Promise<void> {
    const reader = new SitemapReader(this.log, this.#run.now);
    let entries = 0;
    try {
      for await (const batch of reader.entries(chunks)) {
        for (const entry of batch) {
          if (++entries === SITEMAP_LIMITS.entries + 1) {
            this.log.add(
              "too-many-urls",
              entry.line,
              `The file has over ${figure(SITEMAP_LIMITS.entries)} entries, the protocol's limit.`,
            );
          }
          if (reader.kind === "sitemapindex") this.#addChild(entry);
          else this.#addPage(entry, setting);
        }
        this.#run.progress?.(`Read ${count(this.#run.urls, "URL")}`);
      }
      this.file.entries = entries;
      if (entries === 0) this.log.add("empty-sitemap", null, "The file lists no URLs.");
    } catch (error) {
      if (!isFetchFailure(error) && !hasCode(error, "invalid-input")) throw error;
      this.#stopped(error);
    }
    this.file.kind = reader.kind;
    if (this.#unjudged > 0) {
      this.skip(
        `${count(this.#unjudged, "URL")} could not be held against robots.txt, as the file for their origin was not read.`,
      );
    }
  }

  #stopped(error: CanicrawlError): void {
    this.complete = false;
    const message = `${capitalise(error.message)}.`;
    if (error instanceof XmlSyntaxError)
      this.log.add("xml-syntax", error.line, `${message} Nothing after that was read.`);
    else if (error instanceof UnsupportedFormat) this.log.add("unsupported-format", null, message);
    else if (error.code === "too-large")
      this.log.add("too-large", null, `${message} Reading stopped there.`, "stopped");
    else if (error.code === "invalid-input") this.log.add("compression-error", null, message);
    else this.fail(error.message);
  }

  #addChild(entry: Entry): void {
    const location = locate(entry, this.log);
    if (!location) this.complete = false;
    else if (this.children.length < SITEMAP_LIMITS.entries)
      this.children.push({ loc: detached(hrefOf(new URL(entry.loc))), line: entry.line });
  }

  #addPage(entry: Entry, setting: Setting): void {
    if (++this.#run.urls > this.#run.maxUrls) {
      throw new CanicrawlError("too-large", `this check is past its limit of ${figure(this.#run.maxUrls)} URLs`);
    }
    this.urls++;
    const location = locate(entry, this.log);
    if (!location) return;
    const url = location.origin + location.path;
    setting.scope ??= { origin: location.origin, folder: "/" };
    checkScope(location, entry.line, setting.scope, this.log);
    const isNew = this.#run.seen.add(url);
    if (!isNew) this.log.add("duplicate-url", entry.line, `${clip(url)} is listed more than once.`);
    const isFetchable = this.#judge(location, entry.line, isNew, setting) && isNew;
    if (isFetchable && this.sample.length < this.#run.sampleSize)
      this.sample.push({ loc: detached(entry.loc), line: entry.line });
  }

  /** False if robots.txt blocks it, or should have been asked and could not be. */
  #judge({ origin, path }: Location, sitemapLine: number, isNew: boolean, setting: Setting): boolean {
    const rules = setting.rulesFor(origin);
    if (rules === undefined) return true;
    if (rules === null || rules.source.failure) {
      this.#unjudged++;
      return false;
    }
    if (this.judged++ === 0 && isForbidden(rules.source)) {
      this.log.add("robots-forbidden", null, `${rules.source.name}: ${rules.source.meaning}`);
    }
    const { allowed, line, rule } = rules.check(this.#run.crawler, path);
    if (allowed || !isNew) return allowed;
    const url = detached(origin + path);
    this.blocked.push({ url, line, rule });
    const cause =
      line === null ? `robots.txt answers ${rules.source.status}` : `robots.txt line ${line}, ${quote(rule ?? "")}`;
    this.log.add(
      "blocked-url",
      sitemapLine,
      `${clip(url)} is listed, but blocked for ${this.#run.crawler.name}: ${cause}.`,
      cause,
    );
    return false;
  }
}
