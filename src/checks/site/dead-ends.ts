// Detects links that a visitor can use and that lead a crawler to nothing new, so that a crawl misses pages.

import { clip, count } from "../../core/text.ts";
import { lostShare } from "../../page/sketch.ts";
import { type Problem, rulesAbout } from "../rule.ts";
import { about, linking } from "./examples.ts";
import { isMeantForSearch } from "./excluded.ts";
import { type GraphPage, robotsUrlOf, type SiteGraph, type UnfollowedLink } from "./graph.ts";

/** One or two such URLs are usually meant. */
const FEWEST = 3;
/** A template may have a few links that nobody filled in, as to social networks. */
const EMPTY_LINKS = 5;
/** The number of a later page of a list. */
const PAGE_NUMBER = /(?<=\/)page\/(\d+)\/?$|[?&]paged?=(\d+)$/;
const MAIN_LIST = /^(?:\/(?:blog|posts|news|articles|products|shop|docs|recipes))?(?:\/page\/\d+)?\/?$/;
const USUAL_LIST = /^\/(?:blog|posts|news|articles|products|recipes)\/?$/;
/** With this much prose, such a page may have its entries in itself. */
const INTRODUCTION = 150;
/** Two pages that list the same differ in less of their text than this. */
const OTHER_TEXT = 0.2;

/** The links to ordinary pages that a crawler cannot come to, and a sentence that tells of them. */
export function strandedIn(site: SiteGraph): { links: UnfollowedLink[]; text: string } | undefined {
  const { unfollowed, complete, home, pages } = site;
  const links = unfollowed.filter(({ url }) => isMeantForSearch({ url, depth: 1 }, home));
  const fewest = Math.min(FEWEST, Math.max(1, pages.filter(({ state }) => state === "indexable").length));
  const hidesList = links.some(({ url }) => MAIN_LIST.test(url.slice(home.length - 1)));
  if (!complete || (links.length < fewest && !hidesList)) return undefined;
  return {
    links,
    text: `Only links that are nofollow or need a script lead to ${count(links.length, "URL")}, such as ${clip(links[0]?.url ?? "")}, and no sitemap lists them.`,
  };
}

/** The first page of the list, if this later one redirects to it, or has the same links and nearly the same text. */
function repeatedBy(page: GraphPage, { pageAt, contentAt, linksFrom }: SiteGraph): GraphPage | undefined {
  const number = Number(PAGE_NUMBER.exec(page.url)?.slice(1).find(Boolean));
  const address = page.url.replace(PAGE_NUMBER, "");
  const first = number > 1 && (pageAt(address) ?? pageAt(address.slice(0, -1)));
  if (first && page.redirected && page.finalUrl === first.url && page.inlinks > 0) return first;
  if (!first || !contentAt(page)) return undefined;
  const itemsOf = (list: GraphPage): string[] =>
    linksFrom(list).filter((url) => url !== first.url && !PAGE_NUMBER.test(url));
  const [items, known] = [itemsOf(page), new Set(itemsOf(first))];
  const hasSameItems = items.length >= FEWEST && items.length === known.size && items.every((url) => known.has(url));
  const newText = lostShare(contentAt(page)?.sketch ?? [], contentAt(first)?.sketch ?? []);
  return hasSameItems && newText < OTHER_TEXT ? first : undefined;
}

/** The pages that have more links to nowhere than others, on a site with no sitemap, and a sentence that tells of them. */
export function withEmptyLinks({ pages, sitemap, contentAt }: SiteGraph): { urls: string[]; text: string } | undefined {
  if (sitemap) return undefined;
  const urls = pages.flatMap((page) => {
    const { emptyLinks = 0, links = 0 } = contentAt(page) ?? {};
    return page.state === "indexable" && emptyLinks >= Math.max(EMPTY_LINKS, links) ? page.url : [];
  });
  const text = `Most links on ${count(urls.length, "page")}, such as ${clip(urls[0] ?? "")}, are empty, a bare slash or a route after a #, and no sitemap lists what they should lead to.`;
  return urls.length > 0 ? { urls, text } : undefined;
}

/** Whether the page may be the way to a site's entries: the front page of a section, or a later page of a usual list. */
function isMainList(page: GraphPage, home: string): boolean {
  const path = page.url.slice(home.length - 1);
  const isFront = page.depth === 1 && /^\/[^/]+\/$/.test(path) && isMeantForSearch(page, home);
  return path !== "/" && (isFront || MAIN_LIST.test(path));
}

/** The blocked lists that may hide pages. With a sitemap, those that most pages link to and of which it lists nothing. */
function blockedListsIn({ pages, sitemap, home, contentAt }: SiteGraph): GraphPage[] {
  const lists = pages.filter((page) => page.state === "blocked" && page.depth && isMainList(page, home));
  if (!sitemap || lists.length === 0) return lists;
  const fewest = Math.max(FEWEST, Math.floor(pages.filter(contentAt).length / 2) + 1);
  return lists.filter(
    ({ url, inlinks }) => inlinks >= fewest && !pages.some((page) => page.inSitemap && page.url.startsWith(url)),
  );
}

/** The usual lists, such as /blog/, that have a line or two and only the menu's links, on a site with no sitemap. */
export function emptyListsIn({ pages, sitemap, complete, home, contentAt, linksFrom, pageAt }: SiteGraph): Problem[] {
  const [first] = pages;
  if (sitemap || !complete || !first) return [];
  // A link to the page itself counts among these.
  const outsideLinksOn = (page: GraphPage): number => (contentAt(page)?.links ?? 0) - linksFrom(page).length;
  // The menu's pages have a link from each other page.
  const others = pages.filter((page) => contentAt(page)).length - 1;
  const isInMenu = (url: string): boolean => url === first.url || (pageAt(url)?.inlinks ?? 0) >= others;
  const isEmpty = (list: GraphPage): boolean =>
    (contentAt(list)?.proseLength ?? Infinity) < INTRODUCTION &&
    linksFrom(list).every((url) => isInMenu(url) && !url.startsWith(list.url)) &&
    outsideLinksOn(list) <= Math.max(1, outsideLinksOn(first));
  return pages
    .filter((page) => page.state === "indexable" && USUAL_LIST.test(page.url.slice(home.length - 1)) && isEmpty(page))
    .map(({ url }) => ({ url, message: `${clip(url)} links to no entry, and no sitemap names any.` }));
}

const POSTS = ["/a", "/b", "/c"];
const PAGES = Object.fromEntries([...POSTS, "/d"].map((path) => [path, about(path)]));
const FIRST = linking(...POSTS, "/page/2/");

export const DEAD_END_RULES = [
  rulesAbout<SiteGraph>()({
    id: "unfollowed-links",
    severity: "warning",
    explanation: `At least ${FEWEST} pages, half of the known ones, or a list such as /blog/, are in no sitemap, and each link to them is nofollow or works by a script, so Google may never find them.`,
    fix: "If they should be found, link to them with a plain href and no nofollow.",
    bad: { ...PAGES, "/": { body: POSTS.map((path) => `<a href="${path}" rel="nofollow">More</a>`).join("") } },
    good: { ...PAGES, "/": linking(...POSTS) },
    check(site) {
      const { links = [], text: heading } = strandedIn(site) ?? {};
      return links.map(({ url, from, line }) => ({
        url,
        file: from,
        line,
        heading,
        ...(site.pageAt(from)?.directives?.nofollow && {
          cause: "directive",
          fix: "If they should be found, remove the nofollow from the robots tag or header of the pages that link to them.",
        }),
        message: `No link that a crawler follows leads to ${clip(url)}`,
      }));
    },
  }),
  rulesAbout<SiteGraph>()({
    id: "empty-links",
    severity: "warning",
    explanation: `A site has no sitemap, and most of a page's links, and at least ${EMPTY_LINKS}, have an empty href, another attribute in its place, a bare slash, or only a route after a #. None leads a crawler to another page.`,
    fix: "Give each link the path of its page. In an application, use routes with no #.",
    bad: { "/": { body: '<a href="">More</a>'.repeat(EMPTY_LINKS) } },
    good: { ...PAGES, "/": linking(...POSTS) },
    check(site) {
      const { urls = [], text: heading } = withEmptyLinks(site) ?? {};
      return urls.map((url) => ({ url, heading, message: `Most links on ${clip(url)} lead nowhere.` }));
    },
  }),
  rulesAbout<SiteGraph>()({
    id: "empty-list",
    severity: "warning",
    explanation:
      "A site has no sitemap, and a list such as /blog/ has only a line or two and the menu's links, so a crawler finds none of its entries.",
    fix: "If it should have entries, look for a template that no longer gets them, and link to each with a plain href.",
    bad: { "/": linking("/blog/"), "/blog/": linking("/") },
    good: { ...PAGES, "/": linking("/blog/"), "/blog/": linking("/", ...POSTS) },
    check: emptyListsIn,
  }),
  rulesAbout<SiteGraph>()({
    id: "blocked-list",
    severity: "warning",
    explanation:
      "robots.txt blocks a section that the home page links to, or a linked list such as /page/2/, so a crawler cannot find the pages that only it links to. Where there is a sitemap, it takes a section that most pages link to and that the sitemap leaves out.",
    fix: "If those pages should be found, remove or narrow that rule.",
    bad: { "/": linking("/blog/"), "/robots.txt": "User-agent: *\nDisallow: /blog/\n" },
    good: { "/": linking("/blog/"), "/blog/": about("News") },
    check: (site) =>
      blockedListsIn(site).flatMap(({ url, hops: [first] }) => {
        const message = `robots.txt blocks ${clip(url)}, and no sitemap names any pages that lie behind it.`;
        const line = first?.robots?.line;
        return line ? { url, line, file: robotsUrlOf(site.home), message } : [];
      }),
  }),
  rulesAbout<SiteGraph>()({
    id: "repeated-list",
    severity: "warning",
    explanation:
      "A later page of a list, such as /page/2/, redirects to the first or has the same links and text, so nothing leads to the older entries.",
    fix: "Make each page show its own entries. Look for a query that ignores the page's number, or a cache that does.",
    bad: { ...PAGES, "/": FIRST, "/page/2/": linking(...POSTS, "/") },
    good: { ...PAGES, "/": FIRST, "/page/2/": linking("/d", "/") },
    check: (site) =>
      site.pages.flatMap((page) => {
        const first = repeatedBy(page, site);
        return first ? { url: page.url, message: `${clip(page.url)} lists the same as ${clip(first.url)}` } : [];
      }),
  }),
] as const;
