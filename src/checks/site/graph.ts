// What the rules across pages judge.

import type { PageResult } from "../page/judge.ts";

export interface SitePage extends PageResult {
  /** Links from the home page. Null if no link reaches it. */
  depth: number | null;
  /** Pages that link to it, and the first of them by their places in `pages`. */
  inlinks: number;
  linkedFrom: number[];
  inSitemap: boolean;
  /** Ids of the findings across pages that it is in. */
  siteFindings: string[];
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

export interface Link {
  from: SitePage;
  to: SitePage;
  line: number | null;
}

export interface SiteGraph {
  home: string;
  pages: SitePage[];
  /** Every URL that was found was checked. */
  complete: boolean;
  /** There are sitemaps, and all were read to their ends. */
  hasWholeSitemap: boolean;
  /** URLs that the sitemaps list on other origins. */
  listedElsewhere: ReadonlyMap<string, number>;
  /** What the site gives for a made-up URL, where that was asked. */
  madeUp: { page: PageResult; traits: PageContent | undefined } | null;
  contentAt(page: SitePage): PageContent | undefined;
  pageAt(url: string): SitePage | undefined;
  linksTo(isWanted: (page: SitePage) => boolean): Link[];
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
