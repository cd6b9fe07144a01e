// Asks for a site's robots.txt, some of its sitemaps and stylesheets under the crawler's name.

import type { PageResult } from "../checks/page/judge.ts";
import type { FileByName } from "../checks/site/refused-files.ts";
import { unique } from "../core/collections.ts";
import { isGone, isSuccess, isTemporaryFailure } from "../core/fetcher.ts";
import { CRAWL_LIMITS } from "../core/limits.ts";
import { clip, count, figure, list } from "../core/text.ts";
import { addressOf, httpUrl, pathOf, urlOf } from "../core/url.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { userAgentOf } from "../crawlers/user-agent.ts";
import type { AnsweredFacts, PageFacts } from "../page/facts.ts";
import { foreignFormat } from "../robots/foreign.ts";
import { parseRobots } from "../robots/robots.ts";
import type { SiteRules } from "../site/rules.ts";
import type { Site } from "../site/site.ts";
import { AFTER_PROBES } from "./probes.ts";
import type { SitemapFile } from "./sitemap-result.ts";

type Refusal = Pick<FileByName, "refusal" | "closesSite" | "blocks">;

interface File {
  url: string;
  /** What in an answer keeps the file, or the site, from the crawler. */
  refusalIn(facts: AnsweredFacts): Refusal;
  isRobots?: true;
}

/** What was read under our own name. */
export interface Seen {
  pages: readonly PageResult[];
  sitemaps?: readonly SitemapFile[];
  isListed?(address: string): boolean;
  stylesheets?: readonly string[];
}

const NONE: Refusal = { refusal: null, closesSite: false };

function refused(refusal: string): Refusal {
  return { refusal, closesSite: false };
}

function failureIn({ status, served, looksLikeHtml }: AnsweredFacts): Refusal {
  if (status >= 300) return refused(`answers ${status}`);
  return looksLikeHtml || served?.titles[0] ? refused("sends a page of HTML") : NONE;
}

/** `allowed` are URLs that our robots.txt allows. */
function closureIn(
  { status, shortText = "" }: AnsweredFacts,
  allowed: string[],
  crawler: Crawler,
): Refusal | undefined {
  if (isTemporaryFailure(status)) return { refusal: `answers ${status}`, closesSite: true };
  const rules = parseRobots(shortText).for(crawler.name);
  if (!rules.allows("/")) return { refusal: "sends rules that block the home page", closesSite: true };
  const blocks = allowed.filter((url) => !rules.allows(pathOf(url)));
  const which = list(
    blocks.map((url) => clip(pathOf(url))),
    3,
  );
  return blocks[0] ? { ...refused(`sends rules that block ${which}`), blocks: new Set(blocks) } : undefined;
}

/** A sitemap may have changed a little since we read it, so most of it must differ. */
function otherEntriesIn(
  { listed }: AnsweredFacts,
  ours: SitemapFile,
  { sitemaps, isListed }: Seen,
): Refusal | undefined {
  if (!listed) return undefined;
  const isKnown = (href: string): boolean =>
    ours.kind === "sitemapindex"
      ? sitemaps?.some(({ url }) => url === href) === true
      : isListed?.(addressOf(urlOf(href))) === true;
  const others = listed.first.filter((href) => httpUrl(href) && !isKnown(href));
  if (others.length * 2 > listed.first.length) return refused(`sends other URLs, such as ${clip(others[0] ?? "")},`);
  const isShort = listed.count !== null && listed.count * 2 < (ours.entries ?? 0);
  return isShort ? refused(`sends ${figure(listed.count ?? 0)} of the ${count(ours.entries ?? 0, "URL")}`) : undefined;
}

/** Undefined where the answer says nothing about the name. */
function refusalOf(facts: PageFacts, file: File): Refusal | undefined {
  if (facts.kind === "answered") return file.refusalIn(facts);
  if (facts.kind === "unknown") return undefined;
  if (facts.code === "challenged") return refused("sends a firewall's challenge");
  return facts.code === "unreachable" ? { refusal: "gives no answer", closesSite: file.isRobots === true } : undefined;
}

async function askFor(site: Site, file: File, crawler: Crawler): Promise<FileByName[]> {
  const [url, userAgent] = [urlOf(file.url), userAgentOf(crawler)];
  const theirs = userAgent && refusalOf(await site.page(url, userAgent), file);
  if (!userAgent || !theirs) return [];
  const asked = { url: file.url, crawler: crawler.name, ...theirs };
  if (asked.refusal === null) return [asked];
  // It may have failed once by chance or for our pace, or have begun to fail for everyone.
  const [again, ours] = [await site.pageAgain(url, AFTER_PROBES, userAgent), await site.pageAgain(url, AFTER_PROBES)];
  return refusalOf(again, file)?.refusal === asked.refusal && refusalOf(ours, file)?.refusal === null ? [asked] : [];
}

function robotsFileIn(rules: SiteRules | null, crawler: Crawler, pages: readonly PageResult[]): File[] {
  if (!rules?.check(crawler, "/").allowed) return [];
  const { status, name, redirects } = rules.source;
  if (status === null) return [];
  const isRead = isSuccess(status ?? 0) && !foreignFormat(rules.robots.file);
  const allowed = pages.flatMap(({ finalState, finalUrl }) =>
    finalState === "indexable" && finalUrl && urlOf(finalUrl).origin === urlOf(name).origin ? finalUrl : [],
  );
  const url = redirects?.at(-1)?.to ?? name;
  // Where we got no such file either, only what closes pages counts.
  const refusalIn = (facts: AnsweredFacts): Refusal =>
    closureIn(facts, unique(allowed), crawler) ?? (isRead ? failureIn(facts) : NONE);
  return isRead || isGone(status) ? [{ url, refusalIn, isRobots: true }] : [];
}

/** The files are asked for at the ends of their redirects, and of the sitemaps that were read, the `most` at even steps. */
export async function filesByName(
  site: Site,
  rules: SiteRules | null,
  seen: Seen,
  crawler: Crawler,
  most: number = CRAWL_LIMITS.sections,
): Promise<FileByName[]> {
  const { sitemaps = [], pages, stylesheets = [] } = seen;
  const read = sitemaps.filter(({ kind, url }) => kind && /^https?:/.test(url));
  const step = Math.max(1, (read.length - 1) / (most - 1));
  const chosen = Array.from({ length: most }, (_, at) => read[Math.round(at * step)] ?? []).flat();
  const files: File[] = [
    ...robotsFileIn(rules, crawler, pages),
    ...chosen.map((ours) => ({
      url: ours.redirects?.at(-1)?.to ?? ours.url,
      refusalIn: (facts: AnsweredFacts) => otherEntriesIn(facts, ours, seen) ?? failureIn(facts),
    })),
    ...stylesheets.map((url) => ({ url, refusalIn: failureIn })),
  ];
  return (await Promise.all(files.map((file) => askFor(site, file, crawler)))).flat();
}
