// Finds reasons why a crawl may not cover the whole site, so that a sitemap built from it would drop good pages.

import { destinationOf } from "../../checks/page/cause.ts";
import { contentFlawOf, isSurelyFlawed, isUnrenderedShell, lacksContent } from "../../checks/page/failure.ts";
import { isPermanentHop } from "../../checks/page/judge.ts";
import { type GraphPage, lacksOwnHome } from "../../checks/site/graph.ts";
import { strayLinksIn } from "../../checks/site/leaving.ts";
import { sharedCanonicalsOf } from "../../checks/site/pages.ts";
import { isHoldingPage, placeholdersIn } from "../../checks/site/placeholders.ts";
import { groupBy, unique } from "../../core/collections.ts";
import { isGone, isRefusal } from "../../core/fetcher.ts";
import { isLocalName } from "../../core/site.ts";
import { clip } from "../../core/text.ts";
import { pathOf, urlOf } from "../../core/url.ts";
import type { CrawlResult } from "../../crawl/result.ts";
import { isUnder } from "../../crawl/source.ts";
import { pointsTo } from "./carried.ts";
import type { EarlierSitemap } from "./earlier.ts";

/** URLs that leave the crawl in doubt, for one reason. */
export interface Gap {
  urls: string[];
  /** What is wrong with them, after "N URLs". */
  problem: string;
  advice?: string;
}

/** A few refusals are private pages. This many are more likely caused by a firewall. */
const MANY_REFUSED = 10;

const FEWEST_DROPPED = 5;

function pageGaps(crawled: CrawlResult, listed: readonly GraphPage[]): Gap[] {
  const [{ pages }, placeholders] = [crawled, placeholdersIn(crawled)?.same ?? []];
  const urlsOf = (isAtFault: (page: GraphPage) => boolean): string[] =>
    pages.filter((page) => page.state !== "redirect" && isAtFault(page)).map(({ url }) => url);
  const sentAway = listed.filter(({ hops }) => !hops.every(isPermanentHop));
  const isUnreadable = (page: GraphPage): boolean =>
    page.state === "soft-404" && page.reason === "ok" && !crawled.contentAt(page)?.textLength;
  const isCopyOfNotice = ({ duplicateOf }: GraphPage): boolean => {
    const kept = duplicateOf ? crawled.pageAt(duplicateOf) : undefined;
    return (
      kept !== undefined &&
      (contentFlawOf(kept) !== undefined || placeholders.some(({ url }) => url === kept.url) || !kept.title)
    );
  };
  const isListed = new Set(listed);
  const refused = pages.filter((page) => page.state === "http-error" && isRefusal(page.status));
  const shell = pages.find(isUnrenderedShell)?.rendering;
  return [
    {
      urls: urlsOf(({ reason }) => reason === "handed-over"),
      problem: "would be answered by a function or a proxy, which a folder cannot show",
    },
    {
      urls: urlsOf(({ state, reason }) => state === "unknown" && reason !== "handed-over"),
      problem: "could not be checked",
    },
    {
      urls: pages
        .slice(0, 1)
        .flatMap(
          (home) =>
            ((isHoldingPage(home) || placeholders.some(({ url }) => url === home.finalUrl)) && home.finalUrl) || [],
        ),
      problem: "seems to stand in for the home page",
    },
    {
      urls: urlsOf(
        ({ state, url, canonical }) =>
          state === "canonicalised" && crawled.pageAt(canonical?.url ?? "")?.finalUrl === url,
      ),
      problem: "would be left out for a canonical that redirects back",
      advice: "Make each page name its own URL.",
    },
    {
      urls: urlsOf((page) => (page.status ?? 0) >= 500),
      problem: "answered with a server error",
    },
    {
      urls: sentAway.filter((page) => (page.status ?? 0) >= 500 || isSurelyFlawed(page)).map(({ url }) => url),
      problem: "led temporarily to an error or a holding page",
    },
    {
      urls: listed.filter(isCopyOfNotice).map(({ url }) => url),
      problem: "of the present sitemap became copies of what seems to be a placeholder",
    },
    {
      urls: listed.filter(isUnreadable).map(({ url }) => url),
      problem: "answered 200 with nothing to read",
    },
    {
      urls: urlsOf((page) => (page.status ?? 0) < 500 && contentFlawOf(page)?.id === "error-page"),
      problem: "answered 200 with an error in place of the page",
    },
    {
      urls: refused
        .filter(
          (page) =>
            isListed.has(page) || (page.depth === 0 && !lacksOwnHome(crawled)) || refused.length >= MANY_REFUSED,
        )
        .map(({ url }) => url),
      problem: "refused our request",
      advice: "A firewall may be turning this tester away.",
    },
    {
      urls: urlsOf(isUnrenderedShell),
      problem: "must be drawn by scripts, which were not run, so the links there were not seen",
      advice: (shell?.ran === false && shell.why) || "Ask for rendering.",
    },
    {
      urls: urlsOf((page) => page.basis === "rendered" && (page.reason === "blank" || lacksContent(page))),
      problem: "had no content once the scripts had run, so the links there were not seen",
      advice: "The page check says why.",
    },
  ];
}

/** Whatever the cause, losing most of a sitemap at once is more likely a fault of the site than the owner's wish. */
function droppedGap({ pages, pageAt }: CrawlResult, listed: readonly GraphPage[]): Gap {
  // A page that moved, or names another canonical, lives on there. Many cannot live on in one.
  const successors = new Set<string>();
  const dropped = listed.filter((page) => {
    const successor = pointsTo(page);
    if (!successor || pageAt(successor)?.state !== "indexable" || successor === pages[0]?.finalUrl)
      return page.state !== "indexable";
    return successors.size === successors.add(successor).size;
  });
  const isMost = dropped.length >= FEWEST_DROPPED && dropped.length * 2 > listed.length;
  return {
    urls: isMost ? dropped.map(({ url }) => url) : [],
    problem: `can no longer be indexed${dropped.some(({ reason }) => reason === "leaves-site") ? " in this part of the site" : ""}, which is most of the present sitemap`,
  };
}

/** An owner removes a page by a 404, a move or a noindex. Several in one of these states suggest an outage. */
function outOfOrderGap({ contentAt, pageAt }: CrawlResult, listed: readonly GraphPage[]): Gap {
  const hasWorkingCanonical = ({ canonical, findings }: GraphPage): boolean =>
    pageAt(canonical?.url ?? "") !== undefined && !findings.some(({ id }) => id === "canonical-target-fails");
  const byText = groupBy(listed, (page) => contentAt(page)?.textHash);
  const toOne = groupBy(
    listed.filter(({ state }) => state === "redirect"),
    destinationOf,
  );
  // An owner who removes a page, or a section, removes the links to it too.
  const linkedGone = new Set(listed.flatMap(({ status, inlinks, url }) => (isGone(status) && inlinks > 0 ? url : [])));
  const isStillLinked = ({ inlinks, url }: GraphPage): boolean =>
    inlinks > 0 || [...url.matchAll(/\//g)].some(({ index }) => linkedGone.has(url.slice(0, index + 1)));
  const suspects = listed.filter((page) => {
    const { state, finalState, status, hops, url, finalUrl } = page;
    if (state === "canonicalised" && !hasWorkingCanonical(page)) return true;
    const text = (state === "noindex" || state === "canonicalised") && contentAt(page)?.textHash;
    if (text) return (byText.get(text)?.length ?? 0) >= FEWEST_DROPPED;
    if (state === "indexable") return isSurelyFlawed(page);
    const [from, to] = [urlOf(url), urlOf(finalUrl ?? url)];
    // Another site is not asked, but a local address, or another port of this one, is seldom where pages move to.
    const isLeak = from.origin !== to.origin && (from.hostname === to.hostname || isLocalName(to.hostname));
    const isOneOfMany = (toOne.get(destinationOf(page))?.length ?? 0) >= FEWEST_DROPPED;
    if (state === "redirect")
      return (
        !hops.every(isPermanentHop) ||
        finalState === "http-error" ||
        isLeak ||
        isOneOfMany ||
        page.canonical?.url === url
      );
    if (state === "http-error") return (status ?? 0) < 400 || (isGone(status) && isStillLinked(page));
    return ["soft-404", "duplicate", "not-a-page"].includes(state);
  });
  const alike = [...groupBy(suspects, ({ state }) => state).values()].filter(({ length }) => length >= FEWEST_DROPPED);
  return { urls: alike.flat().map(({ url }) => url), problem: "of the present sitemap seem to be out of order" };
}

/** The URLs of the present sitemap that a snapshot does not have, and cannot be asked for. */
export function unseenIn({ source, home, pageAt }: CrawlResult, earlier: readonly string[]): string[] {
  return source.saved ? earlier.filter((href) => isUnder(pathOf(href), pathOf(home)) && !pageAt(href)) : [];
}

/** The gaps that have URLs. The sitemap can be written only if the user leaves all those URLs out. */
export function gapsIn(
  crawled: CrawlResult,
  earlier: readonly string[],
  { missing, foreign }: Omit<EarlierSitemap, "entries">,
): Gap[] {
  const { listing, extent, unchecked, home, pages, pageAt } = crawled;
  const listed = unique([
    ...pages.filter(({ inSitemap }) => inSitemap),
    ...earlier.flatMap((href) => pageAt(href) ?? []),
  ]);
  const unseen = unseenIn(crawled, earlier);
  const read = new Set(listing.summary?.files.flatMap(({ url, entries }) => (entries ? url : [])));
  const dropped = droppedGap(crawled, listed);
  const gaps: Gap[] = [
    ...(listing.summary?.unread ?? []).map(({ url, reason }) => ({
      urls: [url],
      problem: "may list more pages",
      advice: reason,
    })),
    {
      // A crawl of the whole host has checked the URLs of each sitemap that it read.
      urls: missing.filter((href) => pathOf(home) !== "/" || !read.has(href)),
      problem: "of the present index would be dropped unread, being in neither its folder nor the crawl",
    },
    {
      urls: earlier.filter((href) => !isUnder(pathOf(href), pathOf(home))),
      problem: `would be dropped from the present sitemap, being outside ${home}`,
      advice: "A part of a site needs a folder of its own.",
    },
    {
      urls: foreign,
      problem: "would be dropped from the present sitemap, being on another site",
      advice: foreign[0] && `Move them to that site's sitemap, or leave them out as ${urlOf(foreign[0]).origin}/*.`,
    },
    {
      urls: unseen.length >= FEWEST_DROPPED || unseen.length * 2 > earlier.length ? unseen : [],
      problem: "would be dropped from the present sitemap, since the snapshot does not have them",
    },
    ...pageGaps(crawled, listed),
    {
      urls: strayLinksIn(crawled) ? [home] : [],
      problem: "has links that lead out of the site",
      advice: "The site may have been built for another address or base path.",
    },
    dropped.urls.length > 0 ? dropped : outOfOrderGap(crawled, listed),
    {
      urls: extent.stoppedBy === "endless" ? unchecked : [],
      problem: "went unchecked, after many like them had nothing new",
    },
    ...sharedCanonicalsOf(crawled).map(([canonical, same]) => ({
      urls: same.map(({ url }) => url),
      problem: `name ${clip(canonical)} as their canonical, though they are different pages`,
      advice: "The template is probably at fault.",
    })),
  ];
  return gaps.filter(({ urls }) => urls.length > 0);
}
