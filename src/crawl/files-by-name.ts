// Asks for a site's robots.txt and some of its sitemaps under the crawler's name.

import type { PageResult } from "../checks/page/judge.ts";
import type { FileByName } from "../checks/site/refused-files.ts";
import { unique } from "../core/collections.ts";
import { isGone, isSuccess } from "../core/fetcher.ts";
import { CRAWL_LIMITS } from "../core/limits.ts";
import { clip, list } from "../core/text.ts";
import { pathOf, urlOf } from "../core/url.ts";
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

/** `isMissing`: there is no such file for us either, so only what closes the site counts. */
interface File {
  url: string;
  isRobots: boolean;
  isMissing: boolean;
  /** For a robots.txt, URLs that ours allows. */
  allowed: readonly string[];
}

const NONE: Refusal = { refusal: null, closesSite: false };

/** What keeps the file, or the site, from the crawler. */
function refusalIn(facts: AnsweredFacts, { isRobots, isMissing, allowed }: File, crawler: Crawler): Refusal {
  const { status, served, looksLikeHtml, shortText = "" } = facts;
  if (status >= 500) return { refusal: `answers ${status}`, closesSite: isRobots };
  const rules = parseRobots(shortText).for(crawler.name);
  if (!rules.allows("/")) return { refusal: "sends rules that block the home page", closesSite: isRobots };
  const blocks = allowed.filter((url) => !rules.allows(pathOf(url)));
  if (blocks[0]) {
    const which = list(
      blocks.map((url) => clip(pathOf(url))),
      3,
    );
    return { refusal: `sends rules that block ${which}`, closesSite: false, blocks: new Set(blocks) };
  }
  if (isMissing) return NONE;
  if (status >= 400) return { refusal: `answers ${status}`, closesSite: false };
  return looksLikeHtml || served?.titles[0] ? { refusal: "sends a page of HTML", closesSite: false } : NONE;
}

async function askFor(site: Site, file: File, crawler: Crawler): Promise<FileByName[]> {
  const [url, userAgent] = [urlOf(file.url), userAgentOf(crawler)];
  const theirs = userAgent ? await site.page(url, userAgent) : undefined;
  // A 429 is only about our pace.
  if (!userAgent || theirs?.kind !== "answered" || theirs.status === 429) return [];
  const asked = { url: file.url, crawler: crawler.name, ...refusalIn(theirs, file, crawler) };
  if (asked.refusal === null) return [asked];
  // It may have failed once by chance, or have begun to fail for everyone.
  const [again, ours] = [await site.pageAgain(url, AFTER_PROBES, userAgent), await site.pageAgain(url, AFTER_PROBES)];
  const gives = (facts: PageFacts, refusal: string | null): boolean =>
    facts.kind === "answered" && refusalIn(facts, file, crawler).refusal === refusal;
  return gives(again, asked.refusal) && gives(ours, null) ? [asked] : [];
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
  return isRead || isGone(status) ? [{ url, isRobots: true, isMissing: !isRead, allowed: unique(allowed) }] : [];
}

/** The files are asked for at the ends of their redirects, and of the sitemaps that were read, the `most` at even steps. */
export async function filesByName(
  site: Site,
  rules: SiteRules | null,
  { sitemaps = [], pages }: { sitemaps?: readonly SitemapFile[]; pages: readonly PageResult[] },
  crawler: Crawler,
  most: number = CRAWL_LIMITS.sections,
): Promise<FileByName[]> {
  const read = sitemaps.filter(({ kind, url }) => kind && /^https?:/.test(url));
  const step = Math.max(1, (read.length - 1) / (most - 1));
  const chosen = Array.from({ length: most }, (_, at) => read[Math.round(at * step)] ?? []).flat();
  const files = [
    ...robotsFileIn(rules, crawler, pages),
    ...chosen.map(({ url, redirects }) => ({
      url: redirects?.at(-1)?.to ?? url,
      isRobots: false,
      isMissing: false,
      allowed: [],
    })),
  ];
  return (await Promise.all(files.map((file) => askFor(site, file, crawler)))).flat();
}
