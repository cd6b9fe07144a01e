// Puts together what a crawl gathered, as a value that nothing changes afterwards.

import { notAsked, type PageResult } from "../checks/page/judge.ts";
import { copiesIn, withCopies } from "../checks/site/copies.ts";
import type { GraphPage, JudgedPage, Link, SiteGraph } from "../checks/site/graph.ts";
import { withDoubtFrom } from "../checks/site/refused-files.ts";
import { findingOnName, inSections, sectionUnder, sharingDoubt } from "../checks/site/sections.ts";
import { groupBy, sumOf } from "../core/collections.ts";
import { CRAWL_LIMITS, LISTED_OCCURRENCES, PAGE_LIMITS } from "../core/limits.ts";
import type { Omission } from "../core/outcome.ts";
import { addressOf, hrefOf, pathOf, urlOf } from "../core/url.ts";
import { ROBOTS_PATH } from "../robots/robots.ts";
import { FolderMap } from "../site/folder.ts";
import type { SiteRules } from "../site/rules.ts";
import type { ActionTest } from "./action-links.ts";
import { type CrawlEnd, type Extent, extentOf } from "./extent.ts";
import type { LinkGraph } from "./links.ts";
import type { Listing } from "./listing.ts";
import type { CrawlStart, PageCrawler } from "./pages.ts";
import type { CrawlPlan } from "./plan.ts";
import { isUnder, type SiteSource } from "./source.ts";

export interface CrawlResult extends SiteGraph {
  source: SiteSource;
  /** When its facts were gathered, in ISO 8601. */
  date: string;
  rules: SiteRules;
  seesRobots: boolean;
  listing: Listing;
  extent: Extent;
  omissions: Omission[];
  /** The crawl ended early, or the snapshot's crawl did. */
  wasInterrupted: boolean;
  /** For each crawler under whose name the home page was asked for, whether the server refused that or sent it a noindex. */
  refusals: Record<string, boolean>;
  /** How many pages were asked for under Googlebot's name. */
  askedByName: number;
  /** At the top, and then in sections. */
  madeUpAnswers: JudgedPage[];
  /** By section, another page that was asked for under Googlebot's name. */
  sectionSamples: ReadonlyMap<string, JudgedPage>;
  actions: ActionTest | undefined;
  /** Whether an unchecked URL looks like an action, and so must not be requested. */
  leaves(url: URL): boolean;
  /** The file on disk that answers for a URL, in a folder. */
  fileOf(href: string): string | undefined;
}

export function folderMapOf({ paths, root, home }: SiteSource): FolderMap | undefined {
  return paths && new FolderMap(paths, root ?? home);
}

/** The old URLs that a folder's rules redirect. Few are still linked, so a crawl does not come to them. */
export function redirectedIn({ host, home }: CrawlResult): string[] {
  const hrefs = (host?.redirected ?? []).flatMap((path) => URL.parse(path, urlOf(home)) ?? []).map(addressOf);
  return hrefs.filter((href) => isUnder(href, home));
}

/** Each page's click depth from the home page. Redirects add no depth. */
function depthsIn({ graph, redirects }: PageCrawler, pages: ReadonlyMap<number, unknown>): Map<number, number> {
  const depths = new Map<number, number>();
  const reach = (start: number, depth: number): void => {
    for (
      let id: number | undefined = start;
      id !== undefined && pages.has(id) && !depths.has(id);
      id = redirects.get(id)
    )
      depths.set(id, depth);
  };
  reach(0, 0);
  for (const [id, depth] of depths) graph.eachLink(id, (to) => reach(to, depth + 1));
  return depths;
}

function reachedIn({ graph, redirects, pages }: PageCrawler, isClosed: (path: string) => boolean): Set<string> {
  const [ids, paths] = [new Set([0]), new Set<string>()];
  for (const id of ids) {
    const path = pathOf(graph.hrefOf(id));
    if (isClosed(path)) continue;
    paths.add(path);
    const canonical = pages.get(id)?.page.canonical?.url;
    for (const to of [redirects.get(id), canonical ? graph.find(canonical) : undefined]) ids.add(to ?? id);
    graph.eachLink(id, (to) => ids.add(to));
  }
  return paths;
}

function neededIn(
  { asksForResources }: CrawlPlan,
  { listing, seesRobots }: CrawlStart,
  crawler: PageCrawler,
): string[] | undefined {
  const needed = [...listing.closable, ...crawler.resources.closable];
  const sawAll = asksForResources && seesRobots && listing.summary?.complete !== false;
  return sawAll && needed.length <= PAGE_LIMITS.urls ? needed : undefined;
}

function inlinksIn(graph: LinkGraph, ids: readonly number[]): Map<number, Pick<GraphPage, "inlinks" | "linkedFrom">> {
  const all = new Map(ids.map((id) => [id, { inlinks: 0, linkedFrom: [] as number[] }]));
  for (const [at, id] of ids.entries())
    graph.eachLink(id, (to) => {
      const target = all.get(to);
      if (target && ++target.inlinks <= CRAWL_LIMITS.linkedFrom) target.linkedFrom.push(at);
    });
  // An array that grew by pushes has room for half as many again.
  for (const each of all.values()) each.linkedFrom = each.linkedFrom.slice();
  return all;
}

function linksBetween(graph: LinkGraph, pages: ReadonlyMap<number, GraphPage>): SiteGraph["linksTo"] {
  return (isWanted) => {
    const wanted = new Map([...pages].filter(([, page]) => isWanted(page)));
    const links: Link[] = [];
    for (const [id, from] of wanted.size > 0 ? pages : [])
      graph.eachLink(id, (target, line) => {
        const to = wanted.get(target);
        if (to && links.length < CRAWL_LIMITS.known) links.push({ from, to, line });
      });
    return links;
  };
}

/** The pages that one request under Googlebot's name stands for: all where the `first` refused it, and else a section's. */
function groupsByName(first: JudgedPage | undefined, all: readonly JudgedPage[], home: string): PageResult[][] {
  const pages = all.flatMap(({ page }) => (page.state === "indexable" && page !== first?.page ? page : []));
  return first?.refusals?.Googlebot
    ? [[first.page, ...pages]]
    : inSections(
        pages.filter(({ url }) => url !== first?.page.finalUrl),
        home,
      );
}

/** Why known URLs went unchecked. A snapshot that lacks some without reaching its page limit was interrupted. */
function endOf(
  { source: { saved }, isFixed }: CrawlPlan,
  crawler: PageCrawler,
  { isFull }: Listing,
): Pick<CrawlEnd, "interruption" | "shortfall"> {
  const { interruption, pages, known, graph, outages } = crawler;
  if (interruption || saved?.wasStopped) return { interruption: interruption ?? { by: "user" }, shortfall: undefined };
  const ended = (shortfall: CrawlEnd["shortfall"]) => ({ interruption: undefined, shortfall });
  if (isFixed || graph.isFull || isFull) return ended("limit");
  if (pages.size >= known) return ended(undefined);
  if (crawler.isSpent) return ended("limit");
  if (crawler.variations.waiting.some((id) => !pages.has(id))) return ended("endless");
  const wasCutShort = crawler.lacksFacts && saved && !saved.header.isSelective && saved.pages < saved.header.maxPages;
  return wasCutShort
    ? { interruption: { by: outages.isInDoubt ? "down" : "user" }, shortfall: undefined }
    : ended("limit");
}

export function crawlResult(
  plan: CrawlPlan,
  start: CrawlStart,
  crawler: PageCrawler,
  {
    madeUp: madeUpAnswers,
    ...asked
  }: { madeUp: JudgedPage[] } & Pick<SiteGraph, "resources" | "filesByName" | "listedAlternates">,
): CrawlResult {
  const [{ source, first, host }, { rules, seesRobots, listing, actions }, { graph, left }] = [plan, start, crawler];
  const home = hrefOf(start.home);
  const end = endOf(plan, crawler, listing);
  // Once a firewall refuses a page that it had served, its other refusals say nothing about the site.
  const refusal = end.interruption?.by === "turned-away" && end.interruption.refusal;
  const judged = new Map(
    [...crawler.pages].filter(([id, each]) => id === 0 || crawler.outages.answerOf(each) !== refusal),
  );
  const idOf = (href: string): number => graph.find(href) ?? graph.find(addressOf(urlOf(href))) ?? -1;
  const folder = folderMapOf(source);
  const fileOf = (href: string): string | undefined => {
    if (!folder || !/^(?:\/|https?:)/.test(href)) return undefined;
    const sent = urlOf(href).pathname === ROBOTS_PATH ? host?.robotsFile : host && judged.get(idOf(href))?.file;
    const path = sent || folder.fileAt(urlOf(href));
    return path && `${source.name.replace(/[\\/]+$/, "")}/${path}`;
  };

  const [depths, inlinks] = [depthsIn(crawler, judged), inlinksIn(graph, [...judged.keys()])];
  const unlinked = new Set([...judged].flatMap(([id, each]) => (depths.has(id) ? [] : each)));
  const [[madeUp], copies] = [madeUpAnswers, copiesIn([...judged.values()], madeUpAnswers, unlinked)];
  const values = groupBy(
    first.filter(({ value }) => value !== undefined),
    ({ url }) => idOf(url),
  );
  const { firstByName } = crawler;
  const samples = [...judged.values()].filter((each) => each !== firstByName && each.refusals?.Googlebot !== undefined);
  const withDoubt = sharingDoubt(groupsByName(firstByName, [...judged.values()], home));
  const pages = new Map<number, GraphPage>();
  const judgedAs = new Map<GraphPage, JudgedPage>();
  for (const [id, own] of judged) {
    const { page, inSitemap } = own;
    const final = page.redirected ? judged.get(idOf(page.finalUrl ?? page.url)) : own;
    const clicks = values.get(id);
    const whole: GraphPage = {
      ...withDoubtFrom(asked.filesByName, withDoubt(final ? withCopies(page, final, copies) : page)),
      depth: depths.get(id) ?? null,
      ...(inlinks.get(id) as Pick<GraphPage, "inlinks" | "linkedFrom">),
      inSitemap,
      ...(folder && { file: fileOf(page.url) }),
      ...(clicks && { value: sumOf(clicks, ({ value = 0 }) => value) }),
    };
    pages.set(id, whole);
    judgedAs.set(whole, own);
  }

  const all = [...pages.values()];
  const waiting = end.shortfall === "endless" ? crawler.variations.waiting : [...graph.urls.keys()];
  const unchecked = waiting.filter((id) => !pages.has(id)).map((id) => graph.hrefOf(id));
  const { extent, omissions } = extentOf({
    ...end,
    pages: all,
    known: crawler.known,
    unchecked,
    seesRobots,
    unreadSitemaps: listing.summary?.unread ?? [],
    refusal: listing.summary?.refusal ?? (madeUp && plan.isThorough ? notAsked(madeUp.page) : undefined),
    // A page may also have been reached by an ordinary link.
    notFollowed: [...left]
      .filter((address) => !pages.has(idOf(address)))
      .sort()
      .slice(0, LISTED_OCCURRENCES),
  });
  return {
    source,
    date: new Date(plan.now).toISOString(),
    home,
    host,
    rules,
    seesRobots,
    listing,
    extent,
    omissions,
    unchecked,
    wasInterrupted: end.interruption !== undefined,
    pages: all,
    known: extent.known,
    complete: extent.complete,
    hasWholeSitemap: listing.summary?.complete === true && listing.count > 0,
    sitemap: listing.summary?.files[0]?.url,
    listedElsewhere: listing.elsewhere,
    madeUpAnswers,
    madeUp: madeUp
      ? { ...madeUp, matches: all.filter((page) => copies.likeMadeUp.has(judgedAs.get(page) as JudgedPage)) }
      : null,
    needed: end.interruption ? undefined : neededIn(plan, start, crawler),
    reachedWithout: (isClosed) => reachedIn(crawler, isClosed),
    linksOut: judged.get(0)?.linksOut ?? { above: 0 },
    ...asked,
    contentAt: (page) => judgedAs.get(page)?.content,
    pageAt: (href) => pages.get(graph.find(href) ?? (/^(?:\/|https?:).*%/.test(href) ? idOf(href) : -1)),
    unfollowed: [...crawler.unfollowed].flatMap(([url, link]) => {
      const id = idOf(url);
      return depths.has(id) || inlinks.get(id)?.inlinks || listing.has(url) ? [] : { url, ...link };
    }),
    linksFrom({ url }) {
      const targets: string[] = [];
      graph.eachLink(idOf(url), (to) => targets.push(graph.urls[to] as string));
      return targets;
    },
    linksTo: linksBetween(graph, pages),
    refusals: firstByName?.refusals ?? {},
    askedByName: [...judged.values()].filter(({ refusals }) => refusals?.Googlebot !== undefined).length,
    sectionSamples: new Map(
      [...groupBy(samples, ({ page }) => sectionUnder(home, page.url))].map(([section, same]) => [
        section,
        same.find(({ page }) => findingOnName(page)) ?? same[0],
      ]),
    ),
    actions,
    leaves: (url) => left.has(addressOf(url)) || actions?.isLink(url) === true,
    fileOf,
  };
}
