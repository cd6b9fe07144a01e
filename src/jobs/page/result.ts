import type { Canonical } from "../../page/canonical.ts";
import type { Directives } from "../../page/directives.ts";
import type { PageFinding } from "../../page/page.ts";
import type { Redirect } from "../../page/redirect.ts";
import type { Resource } from "../../page/resources.ts";
import type { Decider, Verdict } from "../../robots/robots.ts";

export type PageReason =
  | "ok"
  | "noindex"
  | "blocked-by-robots"
  | "canonicalised"
  | "http-error"
  | "redirect-loop"
  | "too-many-redirects"
  | "unreachable";

/** One URL of the chain. The last has no `kind`, unless the chain was given up. */
export interface Hop {
  url: string;
  /** Null where it was not fetched, or gave no answer. */
  status: number | null;
  kind: Redirect["kind"] | null;
  /** Seconds, for a refresh. */
  delay?: number;
  ms: number | null;
  /** By its own origin's robots.txt; null where that is unknown. */
  robots: Verdict | null;
}

export interface BlockedResource extends Decider {
  url: string;
  kind: Resource["kind"];
  crawler: string;
}

export interface PageVerdict {
  reason: PageReason;
  /** The evidence for `reason`, in a sentence. */
  summary: string;
  /** Search Console's name for it. */
  searchConsole: string | null;
  nextStep: string | null;
}

/** `indexable` and `reason` describe `finalUrl`. */
export interface PageResult extends PageVerdict {
  url: string;
  /** The last page, or the first blocked URL. Null for a loop or an over-long chain. */
  finalUrl: string | null;
  crawler: string;
  /** True means eligible. Null where Google may go either way, or the page could not be read. */
  indexable: boolean | null;
  redirected: boolean;
  /** The page uses something on which Google documents nothing. */
  uncertain: boolean;
  status: number | null;
  title: string | null;
  hops: Hop[];
  canonical: Canonical | null;
  directives: Directives | null;
  blockedResources: BlockedResource[];
  findings: PageFinding[];
}
