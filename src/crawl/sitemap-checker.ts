// Judges sitemap entries, and holds the state shared by all the files of one check.

import { FindingLog } from "../checks/log.ts";
import { notAskedProblem } from "../checks/rule.ts";
import type { UnlistedAlternate } from "../checks/sitemap/alternates.ts";
import { ENTRY_RULES } from "../checks/sitemap/entry.ts";
import { alternatesIn, tagsOf } from "../checks/sitemap/extensions.ts";
import { FILE_RULES } from "../checks/sitemap/file.ts";
import type { SitemapFindingId } from "../checks/sitemap/rules.ts";
import type { ListedEntry, Scope, SitemapFile as Subject } from "../checks/sitemap/subjects.ts";
import { TAG_RULES } from "../checks/sitemap/tags.ts";
import { CanicrawlError } from "../core/errors.ts";
import { isGone, isTemporaryFailure, wasNotRequested } from "../core/fetcher.ts";
import { hreflangProblem } from "../core/hreflang.ts";
import { CRAWL_LIMITS, PAGE_LIMITS, SITEMAP_LIMITS } from "../core/limits.ts";
import { type Omission, OmissionLog } from "../core/outcome.ts";
import { clip, count, detached, figure } from "../core/text.ts";
import { hrefOf, toTarget } from "../core/url.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import type { Env } from "../site/env.ts";
import type { SiteRules } from "../site/rules.ts";
import type { Entry, SitemapKind } from "../sitemap/facts.ts";
import { fingerprint, SeenUrls } from "../sitemap/seen.ts";
import type { ListedUrl } from "./sample.ts";
import type { BlockedUrl, OccurrenceRow, SitemapFile, SitemapSummary, UnreadSitemap } from "./sitemap-result.ts";

/** How one file's entries are to be judged. */
export interface EntryContext {
  /** Where its listed pages and sitemaps may be. Null for a local file, whose first URL then sets the origin. */
  scope: Scope | null;
  indexScope: Scope | null;
  site: string | null;
  /** "unknown" if the origin's robots.txt could not be read, and "unasked" if no robots.txt is being checked. */
  rulesFor(origin: string): SiteRules | "unknown" | "unasked";
}

/** A file that is being read. */
export interface SitemapProgress extends Subject {
  children: Entry[];
  entries: number;
  newsEntries: number;
  /** Its URLs whose robots.txt is not known. */
  uncovered: number;
  hasUrl?: boolean;
  status?: number;
  /** An index lists it. */
  isChild?: boolean;
  /** Nothing names it: it was looked for at the usual URL. */
  isGuess?: boolean;
}

export interface CheckerOptions extends Pick<Env<OccurrenceRow>, "now" | "progress" | "rows" | "maxUrls"> {
  crawler: Crawler;
  ignore: ReadonlySet<string>;
  /** The site is the snapshot of a crawl that the user ended early. */
  wasStopped?: boolean;
  /** Whether a listed page belongs to another part of the site, and is passed over. */
  skips?(target: FullTarget, sitemap: string): boolean;
  /** Called once for each distinct URL. */
  onListed(listed: ListedUrl, target: FullTarget, isFetchable: boolean): void;
}

type FullTarget = NonNullable<ListedEntry["target"]>;

const LISTED_LINES = 10;

function unreadAs(name: string, reason: string): Omission {
  return { kind: "unjudged", cause: "unread", count: 1, unit: "sitemap", reason, examples: [name] };
}

/** Null for a file that was read to its end, or far enough to see that it is no sitemap. */
function asUnread({ name, failure, facts }: SitemapProgress): Omission | null {
  const stop = facts?.stop?.why === "unsupported-format" ? undefined : facts?.stop;
  const cause = failure?.cause ?? stop?.cause;
  if (!cause) return null;
  const reason =
    failure && wasNotRequested(failure)
      ? notAskedProblem(name, failure).message
      : `Cannot read ${clip(name, 300)}: ${cause}.`;
  return unreadAs(name, reason);
}

/** An error message or an empty body in a sitemap's place is judged, but leaves a crawl without the URLs. */
function asNoSitemap({ name, facts, hasUrl, isGuess, redirects }: SitemapProgress): Omission | null {
  // Many sites redirect every missing URL to a page.
  if (isGuess && redirects.length > 0) return null;
  const isOther = facts && !hasUrl && (facts.kind === null || facts.kind === "text");
  return isOther ? unreadAs(name, `${clip(name, 300)} answers with something other than a sitemap.`) : null;
}

function isLasting({ status, facts }: SitemapProgress): boolean {
  return status ? !isTemporaryFailure(status) : facts !== null && facts.stop?.why !== "cut-short";
}

export class SitemapChecker {
  /** Sitemaps that an index lists and that were not opened. */
  readonly notChecked: string[] = [];
  readonly listed = new SeenUrls();
  /** The listed URLs whose entries name versions in other languages. */
  readonly translated = new SeenUrls();
  /** For the first of those, by fingerprint, a number that a page shares with its other versions. */
  readonly #families = new Map<number, number>();
  readonly log: FindingLog<SitemapFindingId>;
  readonly #files: SitemapFile[] = [];
  readonly #blocked: BlockedUrl[] = [];
  readonly #unlisted = new Map<string, UnlistedAlternate>();
  readonly #blockedUrls = new Set<string>();
  readonly #unread: UnreadSitemap[] = [];
  readonly #omissions = new OmissionLog();
  #urls = 0;
  #judged = 0;
  #isComplete = true;
  #refusal: SitemapSummary["refusal"];
  readonly #options: CheckerOptions;
  readonly #unsent: OccurrenceRow[] = [];

  constructor(options: CheckerOptions) {
    this.#options = options;
    this.log = new FindingLog(({ id, severity }, occurrence, { blockedBy }) => {
      if (!options.ignore.has(id)) this.#unsent.push({ id, severity, ...occurrence, blockedBy });
    });
  }

  /** Undefined for a page with no other version in the sitemaps, and 0 where it is not known which they are. */
  familyOf(address: string): number | undefined {
    if (!this.translated.has(address)) return undefined;
    return this.#families.size < PAGE_LIMITS.urls ? this.#families.get(fingerprint(address)) : 0;
  }

  get wasStopped(): boolean {
    return this.#options.wasStopped === true;
  }

  get isFull(): boolean {
    return this.#urls >= (this.#options.maxUrls ?? SITEMAP_LIMITS.totalUrls);
  }

  open(name: string): SitemapProgress {
    const { crawler } = this.#options;
    return {
      name,
      crawler,
      redirects: [],
      failure: null,
      facts: null,
      excess: {},
      entries: 0,
      newsEntries: 0,
      rules: null,
      verdict: null,
      unchecked: [],
      children: [],
      uncovered: 0,
    };
  }

  async add(sitemap: SitemapProgress, context: EntryContext, entries: Entry[], kind: SitemapKind): Promise<void> {
    for (const entry of entries) this.#addEntry(sitemap, context, entry, kind);
    this.#options.progress(`Read ${count(this.#urls, "URL")}`);
    await this.flush();
  }

  #addEntry(sitemap: SitemapProgress, context: EntryContext, entry: Entry, kind: SitemapKind): void {
    const { crawler, now } = this.#options;
    const { loc, line, lastmod } = entry;
    const target = (/^https?:\/\/[^/]/i.test(loc) ? toTarget(loc) : null) as ListedEntry["target"];
    const url = target ? target.origin + target.path : loc;
    const isPage = kind !== "sitemapindex";
    if (target) sitemap.hasUrl = true;
    if (isPage && this.isFull)
      throw new CanicrawlError("too-large", `this check is past its limit of ${figure(this.#urls)} URLs`);
    if (loc && ++sitemap.entries > SITEMAP_LIMITS.entries) sitemap.excess.entries ??= line;
    if (isPage && target && this.#options.skips?.(target, sitemap.name)) return;
    if (isPage && loc) this.#urls++;

    const key = isPage ? "scope" : "indexScope";
    if (target) context[key] ??= { origin: target.origin, folder: "/" };
    const listed: ListedEntry = {
      entry,
      kind,
      target,
      url,
      scope: context[key],
      site: context.site,
      isRepeat: false,
      verdict: null,
      crawler,
      now,
    };
    if (target && isPage) {
      listed.isRepeat = !this.listed.add(url);
      if (this.#unlisted.size > 0) this.#unlisted.delete(url);
      const rules = context.rulesFor(target.origin);
      if (rules === "unknown") sitemap.uncovered++;
      else if (rules !== "unasked") {
        sitemap.rules ??= rules;
        listed.verdict = rules.check(crawler, target.path);
        this.#judged++;
      }
      if (listed.verdict?.allowed === false && listed.isRepeat) listed.isRepeat = this.#wasBlocked(url);
      const { verdict, isRepeat } = listed;
      if (verdict?.allowed === false && !isRepeat)
        this.#blocked.push({ url: detached(url), line: verdict.line, rule: verdict.rule });
      if (!isRepeat)
        this.#options.onListed(
          { url: loc, file: sitemap.name, line, lastmod },
          target,
          rules !== "unknown" && verdict?.allowed !== false,
        );
    } else if (target && sitemap.children.length < SITEMAP_LIMITS.entries)
      sitemap.children.push({ loc: detached(hrefOf(new URL(loc))), line });
    else if (!isPage) this.#isComplete = false;

    const place = { url: url || sitemap.name, file: sitemap.name, line };
    this.log.run(ENTRY_RULES, listed, place);
    if (!entry.tags && loc) return;
    if (target && isPage) this.#addAlternates(entry, target, place);
    this.log.run(TAG_RULES, listed, place);
    if (tagsOf(entry, "news").length > 0 && ++sitemap.newsEntries > SITEMAP_LIMITS.newsEntries)
      sitemap.excess.news ??= line;
  }

  #addAlternates(entry: Entry, { origin, path }: FullTarget, place: Omit<UnlistedAlternate, "href">): void {
    let first = entry.loc;
    for (const {
      attributes: { href = "", hreflang = "" },
    } of alternatesIn(entry)) {
      if (href === entry.loc || hreflangProblem(hreflang)) continue;
      this.translated.add(origin + path);
      if (href < first) first = href;
      if (this.#families.size < PAGE_LIMITS.urls) this.#families.set(fingerprint(origin + path), fingerprint(first));
      // The default version may well redirect.
      const to = hreflang.toLowerCase() === "x-default" ? null : toTarget(href);
      const address = to?.origin === origin && origin + to.path;
      if (
        !address ||
        this.listed.has(address) ||
        this.#unlisted.has(address) ||
        this.#unlisted.size >= PAGE_LIMITS.urls
      )
        continue;
      const alternate = { ...place, url: detached(place.url), href: detached(address) };
      this.#unlisted.set(alternate.href, alternate);
    }
  }

  /** The first few hreflang links to URLs that no sitemap lists, of those that `isWanted`. */
  unlistedAlternates(isWanted: (href: string) => boolean): UnlistedAlternate[] {
    return [...this.#unlisted.values()].filter(({ href }) => isWanted(href)).slice(0, CRAWL_LIMITS.alternates);
  }

  /** By the URL itself, since another may have the same fingerprint. The set is filled only once a check needs it. */
  #wasBlocked(url: string): boolean {
    for (const each of this.#blocked.slice(this.#blockedUrls.size)) this.#blockedUrls.add(each.url);
    return this.#blockedUrls.has(url);
  }

  close(sitemap: SitemapProgress): void {
    const { name, facts, status, redirects, uncovered, unchecked, failure } = sitemap;
    if (failure && wasNotRequested(failure)) this.#refusal ??= notAskedProblem(name, failure);
    if (uncovered > 0) {
      const reason = `${count(uncovered, "URL")} could not be held against robots.txt, as the file for their origin was not read.`;
      unchecked.push({ kind: "unjudged", cause: "uncovered", count: uncovered, unit: "URL", reason });
    }
    const isWhole = facts !== null && !facts.stop;
    this.#isComplete &&= isWhole && unchecked.length === 0;
    this.#files.push({
      url: name,
      kind: facts?.kind ?? null,
      entries: isWhole ? facts.entries : null,
      status,
      ...(redirects.length > 0 && { redirects }),
    });
    const failed = asUnread(sitemap);
    for (const omission of failed ? [failed, ...unchecked] : unchecked) this.#omissions.add(omission);
    const unread = failed ?? asNoSitemap(sitemap);
    // Not unread: a missing top-level sitemap, which hides no URLs, or one cut off by the URL limit, reported apart.
    const isAbsent = isGone(status ?? null) && !sitemap.isChild;
    if (unread && !isAbsent && !(this.isFull && facts))
      this.#unread.push({ ...unread, url: name, isLasting: isLasting(sitemap) });
    this.log.run(FILE_RULES, sitemap, { url: name, file: name });
  }

  async flush(): Promise<void> {
    await this.#options.rows(this.#unsent.splice(0));
  }

  summary(): SitemapSummary {
    const findings = this.log.findings.map((finding) => {
      const file = finding.occurrences[0]?.file ?? "";
      const lines = new Set(finding.occurrences.flatMap((each) => (each.file === file && each.line) || []));
      return { ...finding, file, lines: [...lines].slice(0, LISTED_LINES) };
    });
    return {
      files: [...this.#files],
      blocked: [...this.#blocked],
      findings,
      urls: this.#urls,
      judged: this.#judged,
      hasAlternates: this.translated.size > 0,
      complete: this.#isComplete && this.notChecked.length === 0,
      notChecked: [...this.notChecked],
      unread: [...this.#unread],
      omissions: this.#omissions.all,
      refusal: this.#refusal,
    };
  }
}
