// What a new sitemap keeps of the entries of the one that it replaces.

import { isPermanentHop, type PageResult } from "../../checks/page/judge.ts";
import { hreflangTargetProblem } from "../../checks/sitemap/alternates.ts";
import { isGone } from "../../core/fetcher.ts";
import type { CrawlResult } from "../../crawl/result.ts";
import { withAlternates } from "../../sitemap/extras.ts";
import type { EarlierSitemap } from "./earlier.ts";

/** The canonical that a page names in its own place, or else the end of its redirects. */
export function pointsTo({ state, finalState, finalUrl, canonical }: PageResult): string | undefined {
  return (finalState === "canonicalised" ? canonical?.url : state === "redirect" && finalUrl) || undefined;
}

/** Where a page lives on, if it has moved for good or names another canonical. The home page stands in for no other. */
function movedTo(page: PageResult | undefined, { pageAt, pages: [home] }: CrawlResult): string | undefined {
  const url = page && pointsTo(page);
  const isMove = url && page?.hops.every(isPermanentHop) && pageAt(url)?.state === "indexable";
  return isMove && (url !== home?.finalUrl || page?.url === home.url) ? url : undefined;
}

/**
 * The entries by the URLs that their pages now have. `dead` are the URLs whose hreflang links were dropped, and `lost`
 * those whose tags were, though they may come back.
 */
export function carriedOver(
  earlier: EarlierSitemap["entries"],
  crawled: CrawlResult,
): { entries: EarlierSitemap["entries"]; dead: string[]; lost: string[] } {
  const dead = new Set<string>();
  const alternateFor = (href: string): string | null => {
    const page = crawled.pageAt(href) ?? crawled.listedAlternates.find((each) => each.href === href)?.target;
    const moved = movedTo(page, crawled);
    if (moved || !page || page.state === "redirect" || !hreflangTargetProblem(page)) return moved ?? href;
    dead.add(href);
    return null;
  };
  const entries: EarlierSitemap["entries"] = new Map();
  const lost: string[] = [];
  for (const [href, { lastmod, extras }] of earlier) {
    const page = crawled.pageAt(href);
    const url = page?.state === "indexable" ? page.url : movedTo(page, crawled);
    if (url && (url === page?.url || !entries.has(url)))
      entries.set(url, { lastmod, extras: extras && withAlternates(extras, alternateFor) });
    else if (!url && extras && page && !isGone(page.status ?? 0)) lost.push(href);
  }
  return { entries, dead: [...dead], lost };
}
