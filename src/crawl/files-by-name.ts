// Asks for a site's robots.txt and its first sitemap under the crawler's name.

import type { FileByName } from "../checks/site/refused-files.ts";
import { isSuccess } from "../core/fetcher.ts";
import { urlOf } from "../core/url.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { userAgentOf } from "../crawlers/user-agent.ts";
import type { SiteRules } from "../site/rules.ts";
import type { Site } from "../site/site.ts";
import type { SitemapFile } from "./sitemap-result.ts";
import { AFTER_PROBES } from "./visit.ts";

async function askFor(site: Site, href: string, crawler: Crawler): Promise<FileByName[]> {
  const [url, userAgent] = [urlOf(href), userAgentOf(crawler)];
  const theirs = userAgent ? await site.page(url, userAgent) : undefined;
  // A 429 is only about our pace.
  if (!userAgent || theirs?.kind !== "answered" || theirs.status === 429) return [];
  const asked = { url: href, crawler: crawler.name };
  if (theirs.status < 400) return [{ ...asked, refusal: null }];
  // It may have failed once by chance, or have begun to fail for everyone.
  const [again, ours] = [await site.pageAgain(url, AFTER_PROBES, userAgent), await site.pageAgain(url, AFTER_PROBES)];
  const isRefused =
    again.kind === "answered" && again.status === theirs.status && ours.kind === "answered" && isSuccess(ours.status);
  return isRefused ? [{ ...asked, refusal: theirs.status }] : [];
}

/** Only files that were fetched and read are asked for, at the ends of their redirects. */
export async function filesByName(
  site: Site,
  rules: SiteRules | null,
  sitemaps: readonly SitemapFile[],
  crawler: Crawler,
): Promise<FileByName[]> {
  const robots = rules && isSuccess(rules.source.status ?? 0) ? [{ ...rules.source, url: rules.source.name }] : [];
  const files = [...robots, ...sitemaps.filter(({ kind, url }) => kind && /^https?:/.test(url)).slice(0, 1)];
  const all = files.map(({ url, redirects }) => askFor(site, redirects?.at(-1)?.to ?? url, crawler));
  return (await Promise.all(all)).flat();
}
