export type SitemapKind = "urlset" | "sitemapindex" | "text" | "rss" | "atom";

export const SITEMAP_NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9";

/** A page, or in an index a sitemap. */
export interface Entry {
  loc: string;
  line: number;
  lastmod?: string;
}
