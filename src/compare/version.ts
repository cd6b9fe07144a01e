// A page as one side of a comparison saw it.

import type { PageResult } from "../checks/page/judge.ts";
import type { JudgedPage, PageContent } from "../checks/site/graph.ts";
import { holdersOf } from "../checks/site/own-text.ts";
import { FEWEST_ALIKE } from "../checks/site/placeholders.ts";
import { groupBy } from "../core/collections.ts";
import { addressOf, pathOf, urlOf } from "../core/url.ts";
import type { CrawlResult } from "../crawl/result.ts";
import { isUnder } from "../crawl/source.ts";

/** One side of a comparison: its crawl, and what it answered for the URLs that only the other side knew. */
export interface Side {
  crawled: CrawlResult;
  asked: readonly JudgedPage[];
}

/** Characters of text, by each measure that there is. */
export interface TextSize {
  isRendered: boolean;
  hasText: boolean;
  all: number;
  /** Before any scripts ran. */
  served?: number;
  /** Less the site's menus and footer, as estimated. */
  own: number;
  /** In the main element as it was parsed, and in the main part as the browser drew it. */
  main?: number;
  drawn?: number;
  /** On a short page, the hashes of the stretches of text that no other short page has. */
  ownParts?: string[];
}

export interface PageVersion {
  page: PageResult;
  content: PageContent | undefined;
  /** The content at the end of its redirects, or its own. Undefined if that page was not read. */
  finalContent: PageContent | undefined;
  /** It is, or redirects to, the home page or a copy of that. */
  endsAtHome: boolean;
  value?: number;
  /** The crawl came to it, and it was not just asked for on the other side's account. */
  isCrawled?: boolean;
  /** A link or a sitemap leads to it. */
  isReached?: boolean;
  /** It was found only as a file, with no link and in no sitemap. */
  isOnlyFile?: boolean;
  /** It is one page of a list that has several, whose entries pass from one to the next. */
  isPaged: boolean;
  /** Several pages of its crawl have the same text and images. */
  sharesBody: boolean;
  /** Its crawl's base URL. */
  home: string;
  isFolder: boolean;
  /** How much of a server's behaviour it shows: a folder may show its host's rules only, or just its files. */
  shows: "all" | "rules" | "files";
  /** Its crawl did not learn what the site gives for a made-up URL, as those in early snapshots did not. */
  lacksMadeUp: boolean;
  /** For a preview that is judged as `home`, the origin that was really requested. */
  servedFrom: string | undefined;
  /** The length of the site's shortest text, which is about that of its menus and footer. */
  frameLength: number;
  ownParts: string[] | undefined;
  /** Its text was also that of another page, which still has it, and so was not its own to lose. */
  isBorrowed?: true;
  /** In a watch, the text that it had when it was last whole, in place of that of the last run. */
  fullText?: TextSize;
}

export function pathUnder(home: string, url: string): string {
  return isUnder(url, home) ? url.slice(home.length - 1) : url;
}

/** The key by which the two sides' URLs are matched. */
export function pathIn({ home }: Pick<CrawlResult, "home">, url: string): string {
  return pathUnder(home, addressOf(urlOf(url)));
}

/** The reverse of `pathIn`. */
export function hrefAt({ home }: CrawlResult, path: string): string {
  return home.slice(0, -1) + path;
}

export function shownBy({ source, host }: CrawlResult): PageVersion["shows"] {
  if (source.kind !== "folder") return "all";
  if (!host?.candidates.length || host.name === "single-page") return "files";
  return host.name ? "all" : "rules";
}

const INDEX_PATH = /^\/?(?:index\.\w+)?(?:\?|$)/;

function homeTest(crawled: CrawlResult): (page: PageResult, content: PageContent | undefined) => boolean {
  const [home] = crawled.pages;
  const final = crawled.pageAt(home?.finalUrl ?? "");
  const text = final && crawled.contentAt(final)?.textHash;
  return ({ finalUrl, title }, content) => {
    if (!finalUrl) return false;
    if (finalUrl === home?.finalUrl || pathOf(finalUrl) === "/") return true;
    return (
      title === home?.title &&
      (text && content ? content.textHash === text : INDEX_PATH.test(pathIn(crawled, finalUrl)))
    );
  };
}

const PAGE_NUMBER = /(?<=\/)page\/\d+\/?(?=\?|$)|[?&](?:[\w-]*paged?|offset|start)=\d+/;

function pagedTest({ pages, unchecked }: CrawlResult): (url: string) => boolean {
  const listOf = (url: string): string => url.replace(PAGE_NUMBER, "").replace(/\/$/, "");
  const linked = [...pages.flatMap(({ url, inlinks }) => (inlinks > 0 ? url : [])), ...unchecked];
  const lists = new Set(linked.filter((url) => PAGE_NUMBER.test(url)).map(listOf));
  return (url) => lists.has(listOf(url));
}

export function versionsByPath({ crawled, asked }: Side): Map<string, PageVersion> {
  const { home, source, madeUp, contentAt } = crawled;
  const isFolder = source.kind === "folder";
  const own = crawled.pages.map((page) => ({
    page,
    content: contentAt(page),
    value: page.value,
    isCrawled: true,
    isReached: page.depth !== null || page.inSitemap,
    isOnlyFile: isFolder && page.depth === null && !page.inSitemap,
  }));
  // The other side may know such a file by another URL, as one without .html.
  const onlyFiles = new Set(own.flatMap(({ page, isOnlyFile }) => (isOnlyFile && page.file) || []));
  const others = asked.map((each) => ({ ...each, isOnlyFile: onlyFiles.has(crawled.fileOf(each.page.url) ?? "") }));
  const all = new Map([...others, ...own].map((each) => [pathIn(crawled, each.page.url), each]));
  const byBody = groupBy(all.values(), ({ content }) => content?.bodyKey);
  const holders = holdersOf([...all.values()].map(({ content }) => content));
  const lengths = own.flatMap(({ page, content }) =>
    page.state === "indexable" && content?.textHash ? content.textLength : [],
  );
  const side = {
    home,
    isFolder,
    shows: shownBy(crawled),
    servedFrom: source.kind === "preview" ? urlOf(source.name).origin : undefined,
    lacksMadeUp: !isFolder && (madeUp?.page.state ?? "unknown") === "unknown",
    frameLength: lengths.reduce((least, length) => Math.min(least, length), lengths[0] ?? 0),
  };
  const [isHome, isPaged] = [homeTest(crawled), pagedTest(crawled)];
  return new Map(
    [...all].map(([path, each]) => {
      const { page, content } = each;
      const finalContent =
        page.redirected && page.finalUrl ? all.get(pathIn(crawled, page.finalUrl))?.content : content;
      const sharesBody = content !== undefined && (byBody.get(content.bodyKey)?.length ?? 0) >= FEWEST_ALIKE;
      return [
        path,
        {
          ...each,
          ...side,
          finalContent,
          endsAtHome: isHome(page, finalContent),
          isPaged: isPaged(page.url),
          sharesBody,
          ownParts: content?.parts?.filter((part) => holders.get(part) === 1),
        },
      ];
    }),
  );
}
