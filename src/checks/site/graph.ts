// What the rules across pages judge.

import type { PageResult } from "../page/judge.ts";

export interface GraphPage extends PageResult {
  /** Links from the home page. Null if no link reaches it. */
  depth: number | null;
  /** Pages that link to it, and the first of them by their places in `pages`. */
  inlinks: number;
  linkedFrom: number[];
  inSitemap: boolean;
  /** For a duplicate, the URL to keep. */
  duplicateOf?: string;
  /** Clicks or traffic, where a list gave them. */
  value?: number;
  /** On disk, for a folder. */
  file?: string;
}

/** What only the rules need to know of an HTML page. */
export interface PageContent {
  /** Null where there is no text to go by. */
  textHash: string | null;
  textLength: number;
  heading: string | undefined;
  alternates: { url: string; line: number | null }[];
  isWordPress: boolean;
}

/** A page before it is compared with any other. */
export interface JudgedPage {
  page: PageResult;
  content: PageContent | undefined;
  inSitemap: boolean;
}

export interface Link {
  from: GraphPage;
  to: GraphPage;
  line: number | null;
}

export interface SiteGraph {
  /** The URL that all the site's pages are under. It ends in a slash. */
  home: string;
  /** The home page first. */
  pages: GraphPage[];
  /** URLs that were found, in links or in sitemaps. */
  known: number;
  /** Every URL that was found was checked. */
  complete: boolean;
  /** There are sitemaps, and all were read to their ends. */
  hasWholeSitemap: boolean;
  /** URLs that the sitemaps list on other origins. */
  listedElsewhere: ReadonlyMap<string, number>;
  /** What the site gives for a made-up URL, where that was asked, and the pages that got the same. */
  madeUp: { page: PageResult; matches: GraphPage[] } | null;
  contentAt(page: GraphPage): PageContent | undefined;
  pageAt(url: string): GraphPage | undefined;
  linksTo(isWanted: (page: GraphPage) => boolean): Link[];
}

/** "under /post/" where all of them are, else nothing. */
export function underText(pages: readonly { url: string }[]): string {
  const folders = pages.map(({ url }) => /^(?:https?:\/\/[^/]*)?([^?]*\/)[^/]/.exec(url)?.[1] ?? "/");
  const common = folders.reduce((shared, folder) => {
    let rest = shared;
    while (!folder.startsWith(rest)) rest = rest.replace(/[^/]*\/$/, "");
    return rest;
  }, folders[0] ?? "/");
  return pages.length > 1 && common.length > 1 ? ` under ${common}` : "";
}
