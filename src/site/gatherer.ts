import type { Fetcher } from "../core/fetcher.ts";
import type { PageFacts, RenderFacts, UnknownFacts } from "../page/facts.ts";
import type { OnEntries, SitemapAnswer } from "../sitemap/facts.ts";
import type { RenderOptions } from "./browser.ts";
import type { FetchedRobots } from "./robots-facts.ts";
import type { SiteRules } from "./rules.ts";

/** An origin's robots.txt, or null where that cannot be known. */
export type RulesOf = (origin: string) => Promise<SiteRules | null>;

/** The source of a site's facts. Only `robots` follows redirects, and records them in its facts. */
export interface Gatherer {
  robots(origin: string): Promise<FetchedRobots | UnknownFacts>;
  /** Uses our own User-Agent unless one is given. `again` numbers a repeat request for the same page. `isResource` is as in `RequestOptions`. */
  page(url: URL, userAgent?: string, again?: number, isResource?: boolean): Promise<PageFacts>;
  render(url: URL, rulesOf: RulesOf, options: RenderOptions): Promise<RenderFacts>;
  /** Entries can be many, so they are handed over as they are read. */
  sitemap(url: URL, onEntries: OnEntries): Promise<SitemapAnswer>;
}

/** Thrown by a `Fetcher` that stands in for the network, for a URL that it has no answer to. */
export class NotHere extends Error {}

/** A folder's host would hand the request to a function or a proxy. The live site must not be asked instead. */
export class HandedOver extends NotHere {}

export function either(first: Fetcher, second: Fetcher): Fetcher {
  return (...request) =>
    first(...request).catch((error) =>
      error instanceof NotHere && !(error instanceof HandedOver) ? second(...request) : Promise.reject(error),
    );
}
