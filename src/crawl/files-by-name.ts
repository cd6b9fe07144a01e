// Asks for a site's robots.txt and its first sitemap under the crawler's name.

import type { FileByName } from "../checks/site/refused-files.ts";
import { isSuccess } from "../core/fetcher.ts";
import { urlOf } from "../core/url.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { userAgentOf } from "../crawlers/user-agent.ts";
import type { AnsweredFacts, PageFacts } from "../page/facts.ts";
import { foreignFormat } from "../robots/foreign.ts";
import { parseRobots } from "../robots/robots.ts";
import type { SiteRules } from "../site/rules.ts";
import type { Site } from "../site/site.ts";
import type { SitemapFile } from "./sitemap-result.ts";
import { AFTER_PROBES } from "./visit.ts";

/** What keeps the file, or the site, from the crawler. Of a body that is not HTML, only a short one is known. */
function refusalIn({ status, served, looksLikeHtml, shortText = "" }: AnsweredFacts, crawler: Crawler): string | null {
  if (status >= 400) return `answers ${status}`;
  if (looksLikeHtml || served?.titles[0]) return "sends a page of HTML";
  return parseRobots(shortText).for(crawler.name).allows("/") ? null : "sends rules that block the home page";
}

async function askFor(site: Site, href: string, crawler: Crawler): Promise<FileByName[]> {
  const [url, userAgent] = [urlOf(href), userAgentOf(crawler)];
  const theirs = userAgent ? await site.page(url, userAgent) : undefined;
  // A 429 is only about our pace.
  if (!userAgent || theirs?.kind !== "answered" || theirs.status === 429) return [];
  const asked = { url: href, crawler: crawler.name, refusal: refusalIn(theirs, crawler) };
  if (asked.refusal === null) return [asked];
  // It may have failed once by chance, or have begun to fail for everyone.
  const [again, ours] = [await site.pageAgain(url, AFTER_PROBES, userAgent), await site.pageAgain(url, AFTER_PROBES)];
  const gives = (facts: PageFacts, refusal: string | null): boolean =>
    facts.kind === "answered" && refusalIn(facts, crawler) === refusal;
  return gives(again, asked.refusal) && gives(ours, null) ? [asked] : [];
}

/** Only files that were fetched and read are asked for, at the ends of their redirects. */
export async function filesByName(
  site: Site,
  rules: SiteRules | null,
  sitemaps: readonly SitemapFile[],
  crawler: Crawler,
): Promise<FileByName[]> {
  const isOpen =
    rules &&
    isSuccess(rules.source.status ?? 0) &&
    !foreignFormat(rules.robots.file) &&
    rules.check(crawler, "/").allowed;
  const robots = isOpen ? [{ ...rules.source, url: rules.source.name }] : [];
  const files = [...robots, ...sitemaps.filter(({ kind, url }) => kind && /^https?:/.test(url)).slice(0, 1)];
  const all = files.map(({ url, redirects }) => askFor(site, redirects?.at(-1)?.to ?? url, crawler));
  return (await Promise.all(all)).flat();
}
