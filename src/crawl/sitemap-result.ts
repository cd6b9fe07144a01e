import type { Folded } from "../checks/log.ts";
import type { PageResult } from "../checks/page/judge.ts";
import type { SitemapFindingId } from "../checks/sitemap/rules.ts";
import type { Finding, Occurrence } from "../core/finding.ts";
import type { FilteredFindings } from "../jobs/threshold.ts";
import type { Decider } from "../robots/robots.ts";
import type { CoverageSummary } from "../site/coverage.ts";
import type { Redirected } from "../site/robots-facts.ts";
import type { SitemapKind } from "../sitemap/facts.ts";

export interface SitemapFile {
  url: string;
  /** Null where it could not be fetched, or is no sitemap. */
  kind: SitemapKind | null;
  /** Entries that have a location. Null where the file could not be read to its end. */
  entries: number | null;
  /** The HTTP status, where it was an error. */
  status?: number;
  redirects?: Redirected[];
}

export interface BlockedUrl extends Decider {
  url: string;
}

export interface SitemapFinding extends Folded<SitemapFindingId> {
  /** The first sitemap that has it, and its first few lines there. */
  file: string;
  lines: number[];
}

/** One place that has a finding. */
export interface OccurrenceRow extends Occurrence, Pick<Finding, "id" | "severity"> {
  blockedBy?: Decider;
}

export interface SitemapReport extends FilteredFindings<SitemapFinding>, CoverageSummary {
  files: SitemapFile[];
  blocked: BlockedUrl[];
  /** Page URLs listed, and those of them held against a robots.txt. */
  urls: number;
  judged: number;
  crawler: string;
  /** False where some file or URL that should have been checked was not. */
  complete: boolean;
  /** Sitemaps that an index lists and that were not opened. */
  notChecked: string[];
  /** Why we did not ask for some sitemap or page, as where robots.txt keeps canicrawl out. */
  notAsked?: string;
  /** The page check's results, where it was asked for. */
  pages: PageResult[];
}
