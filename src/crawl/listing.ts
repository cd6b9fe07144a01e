// What a site's sitemaps list, for a crawl to start from.

import type { UnlistedAlternate } from "../checks/sitemap/alternates.ts";
import { PAGE_LIMITS } from "../core/limits.ts";
import { untilStopped } from "../core/stop.ts";
import { detached } from "../core/text.ts";
import { addressOf } from "../core/url.ts";
import { GOOGLEBOT } from "../crawlers/select.ts";
import { mayBeClosed } from "../generate/closing.ts";
import type { Env } from "../site/env.ts";
import type { CrawlPlan } from "./plan.ts";
import { type ListedUrl, Sample } from "./sample.ts";
import { SitemapChecker } from "./sitemap-checker.ts";
import type { SitemapSummary } from "./sitemap-result.ts";
import { walkSiteSitemaps } from "./sitemap-walk.ts";
import { isUnder } from "./source.ts";

export interface Listing {
  /** False for a snapshot whose crawl did not look for sitemaps. */
  wasRead: boolean;
  /** Null where the site has no sitemap. */
  summary: SitemapSummary | null;
  has(address: string): boolean;
  familyOf: SitemapChecker["familyOf"];
  unlistedAlternates: UnlistedAlternate[];
  /** How many URLs of this site the sitemaps list. */
  count: number;
  /** Listed URLs that robots.txt blocks, and a sample of the others. Each list is capped at the page limit. */
  blocked: string[];
  chosen: ListedUrl[];
  /** The listed paths that a rule for waste could match, up to one past the limit of pages. */
  closable: string[];
  /** How many URLs the sitemaps list on each other origin. */
  elsewhere: Map<string, number>;
  /** The sitemaps passed the URL limit, so the rest were not read. */
  isFull: boolean;
}

const OTHER_ORIGINS = 100;

export async function readListing(
  { site, source, maxPages, isFixed, now }: CrawlPlan,
  home: URL,
  env: Env,
): Promise<Listing> {
  const [sample, elsewhere, base] = [new Sample(maxPages), new Map<string, number>(), addressOf(home)];
  const [blocked, closable]: [string[], string[]] = [[], []];
  let [count, outside] = [0, 0];
  // For a whole folder, a URL outside its base path is a mistake. On a server it is just another part of the site.
  const isWholeFolder = source.kind === "folder" && source.root?.href === home.href;
  const checker = new SitemapChecker({
    ...env,
    now,
    rows() {},
    crawler: GOOGLEBOT,
    ignore: new Set(),
    wasStopped: source.saved?.wasStopped,
    skips({ origin, path }, sitemap) {
      const isOtherPart = !isWholeFolder && origin === home.origin && !isUnder(origin + path, base);
      if (isOtherPart && isUnder(sitemap, base)) outside++;
      return isOtherPart;
    },
    onListed(listed, { origin, path }, isFetchable) {
      if (isUnder(origin + path, base)) {
        count++;
        if (closable.length <= PAGE_LIMITS.urls && mayBeClosed(path)) closable.push(detached(path));
        if (isFetchable) sample.add(listed);
        else if (blocked.length < maxPages) blocked.push(listed.url);
      } else if (elsewhere.has(origin) || elsewhere.size < OTHER_ORIGINS)
        elsewhere.set(origin, (elsewhere.get(origin) ?? 0) + 1);
    },
  });
  if (!isFixed) await untilStopped(walkSiteSitemaps(site, home, checker), env.stop);
  const summary = checker.summary();
  // A part's own sitemap that lists only other parts was made for another base path.
  if (count === 0 && outside > 0) elsewhere.set(home.origin, outside);
  return {
    wasRead: !isFixed,
    summary: summary.files.length > 0 ? summary : null,
    has: (address) => checker.listed.has(address),
    familyOf: (address) => checker.familyOf(address),
    unlistedAlternates: checker.unlistedAlternates((href) => isUnder(href, base)),
    count,
    blocked: [...blocked],
    chosen: sample.chosen,
    closable: [...closable],
    elsewhere: new Map(elsewhere),
    isFull: checker.isFull,
  };
}
