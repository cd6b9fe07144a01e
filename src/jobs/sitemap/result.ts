import type { Decider } from "../../robots/robots.ts";
import type { SitemapKind } from "../../sitemap/entry.ts";
import type { SitemapFinding } from "../../sitemap/log.ts";
import type { PageResult } from "../page/result.ts";

export interface SitemapFile {
  url: string;
  /** Null where it could not be fetched, or is no sitemap. */
  kind: SitemapKind | null;
  /** Entries that have a location. Null where the file could not be read to its end. */
  entries: number | null;
  /** The HTTP status, where it was an error. */
  status?: number;
}

export interface BlockedUrl extends Decider {
  url: string;
}

export interface SitemapReport {
  files: SitemapFile[];
  blocked: BlockedUrl[];
  findings: SitemapFinding[];
  /** Page URLs listed, and those of them held against a robots.txt. */
  urls: number;
  judged: number;
  crawler: string;
  /** False where some file or URL that should have been checked was not. */
  complete: boolean;
  /** Sitemaps that an index lists and that were not opened. */
  notChecked: string[];
  /** URLs on other origins were not judged by the given file, and no origin had been named. */
  originUnclear: boolean;
  /** The page check's results, where it was asked for. */
  pages: PageResult[];
}
