// The input of the rules that look across pages.

import { hrefOf, pathOf, urlOf } from "../../core/url.ts";
import type { HostReport } from "../../hosts/served.ts";
import type { Passage } from "../../page/passage.ts";
import { ROBOTS_PATH } from "../../robots/robots.ts";
import type { PageResult } from "../page/judge.ts";
import type { AskedResource } from "../page/visit.ts";
import type { CheckedAlternate } from "../sitemap/alternates.ts";
import type { FileByName } from "./refused-files.ts";

export interface GraphPage extends PageResult {
  /** The number of links to follow from the home page. Null if no link reaches this page. */
  depth: number | null;
  /** How many pages link here, and the first few of them as indexes into `pages`. */
  inlinks: number;
  linkedFrom: number[];
  inSitemap: boolean;
  /** For a duplicate, the URL to keep. */
  duplicateOf?: string;
  /** Clicks or traffic, where a list gave them. */
  value?: number;
  /** The page's file on disk, when the site is a folder. */
  file?: string;
}

/** What only the rules need to know of an HTML page. */
export interface PageContent {
  /** Null where there is no text to compare. */
  textHash: string | null;
  /** Equal for pages with the same text and images. */
  bodyKey: number;
  imagesKey: number;
  textLength: number;
  /** That of the HTML as it was served, before any scripts ran. */
  servedLength: number;
  mainLength: number | undefined;
  passage: Passage | undefined;
  proseLength: number | undefined;
  sketch: number[] | undefined;
  heading: string | undefined;
  shortBody: string | undefined;
  /** `isUsable` is false where Google cannot read the language code. */
  alternates: { url: string; line: number | null; isUsable: boolean }[];
  links: number;
  emptyLinks: number;
  hasStylesheet: boolean;
  /** Its stretches of text and the names of its images, where all may be a template's. Null if not, and undefined if unknown. */
  parts: string[] | null | undefined;
  isWordPress: boolean;
}

export type PageText = Pick<PageContent, "textHash" | "textLength" | "heading"> & Pick<PageResult, "title">;

export interface LinksOut {
  /** For a site under a path, how many links lead to the rest of the host. */
  above: number;
  /** The other origin with the most links, of those that are local or serve the page's base or a stylesheet. */
  away?: { origin: string; links: number };
}

/** A page before it is compared with any other. */
export interface JudgedPage {
  page: PageResult;
  content: PageContent | undefined;
  /** Set for a made-up URL that answers 404 with a page. */
  errorPage?: PageText;
  inSitemap: boolean;
  /** Where a sitemap names versions of it in other languages, a number that it shares with them. */
  family?: number;
  /** For each crawler under whose name it was asked for too, whether the server refused that. */
  refusals?: Record<string, boolean>;
  /** The file that a folder's host sent, relative to the folder. */
  file?: string;
  /** Set for the home page. */
  linksOut?: LinksOut;
}

/** One of the site's own stylesheets or scripts. */
export interface SiteResource extends AskedResource {
  kind: "stylesheet" | "script";
  isModule: boolean;
  /** The pages that use it, and the line in the first. */
  usedBy: [string, ...string[]];
  line: number | null;
  /** Only another stylesheet or script names it. */
  isImported?: true;
}

export interface Link {
  from: GraphPage;
  to: GraphPage;
  line: number | null;
}

export interface UnfollowedLink {
  url: string;
  from: string;
  line: number | null;
}

export interface SiteGraph {
  /** The URL that all the site's pages are under. It ends in a slash. */
  home: string;
  /** The home page first. */
  pages: GraphPage[];
  /** How many URLs were found, in links or in sitemaps. */
  known: number;
  /** Every URL that was found was checked. */
  complete: boolean;
  /** There are sitemaps, and all were read to their ends. */
  hasWholeSitemap: boolean;
  /** The URL of the first. */
  sitemap: string | undefined;
  /** By origin, how many URLs the sitemaps list on other origins. */
  listedElsewhere: ReadonlyMap<string, number>;
  /** The site's response to a made-up URL, if one was requested, and the pages that match it. */
  madeUp: (JudgedPage & { matches: GraphPage[] }) | null;
  /** Of the page that the home page leads to. */
  linksOut: LinksOut;
  /** Those that were asked for. */
  resources: SiteResource[];
  listedAlternates: CheckedAlternate[];
  filesByName: FileByName[];
  host: HostReport | undefined;
  /** Known URLs that were not checked. Where endless variations ended the crawl, those that were held back. */
  unchecked: string[];
  /** The listed URLs and the resources that a rule for waste could match, as paths. Undefined where they are not all known. */
  needed: string[] | undefined;
  /** To the URLs that no followed link and no sitemap leads to. */
  unfollowed: UnfollowedLink[];
  /** The paths that links, redirects and canonicals lead to from the home page, where no closed one is fetched. */
  reachedWithout(isClosed: (path: string) => boolean): Set<string>;
  contentAt(page: GraphPage): PageContent | undefined;
  pageAt(url: string): GraphPage | undefined;
  /** The addresses that its followed links lead to. */
  linksFrom(page: GraphPage): string[];
  linksTo(isWanted: (page: GraphPage) => boolean): Link[];
}

export function robotsUrlOf(home: string): string {
  return hrefOf(new URL(ROBOTS_PATH, urlOf(home)));
}

/** The path of the deepest folder that has all the pages under it. */
export function commonFolder(pages: readonly { url: string }[]): string {
  const folders = pages.map(
    ({ url }) => /^(\/(?:[^?]*\/)?)[^/]/.exec(url.replace(/^https?:\/\/[^/]*/, ""))?.[1] ?? "/",
  );
  return folders.reduce((shared, folder) => {
    let rest = shared;
    while (!folder.startsWith(rest)) rest = rest.replace(/[^/]*\/$/, "");
    return rest;
  }, folders[0] ?? "/");
}

/** " under /post/" if all the pages share that folder; otherwise "". */
export function underText(pages: readonly { url: string }[]): string {
  const common = commonFolder(pages);
  return pages.length > 1 && common.length > 1 ? ` under ${common}` : "";
}

/** Whether the crawl is of a path that has pages under it, but has none itself and is not meant to, as /category/. */
export function lacksOwnHome({ home, pages }: Pick<SiteGraph, "home" | "pages">): boolean {
  const [first] = pages;
  if (!first || pathOf(home) === "/" || (first.redirected && first.finalUrl !== home)) return false;
  if (pages.some((page) => (page === first || page.url === home) && (page.inSitemap || page.inlinks > 0))) return false;
  // Servers refuse to list a folder with a 403.
  return (first.status === 404 || first.status === 403) && pages.some(({ state }) => state === "indexable");
}
