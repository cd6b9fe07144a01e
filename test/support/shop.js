import { html, redirect, urlset } from "./site.js";

export const SHOP_ROBOTS = `User-agent: *
Disallow: /cart/
Disallow: /shop/
Allow: /shop/sale/
Disallow: /assets/
Crawl-delay: 5

User-agent: GPTBot
Disallow: /

Sitemap: {origin}/sitemap.xml
`;

/** The routes of a small site with one of each common fault. */
export function shop() {
  return {
    "/robots.txt": SHOP_ROBOTS,
    "/": html('<link rel="stylesheet" href="/assets/main.css">'),
    "/about": html(),
    "/old-pricing": redirect("/plans"),
    "/plans": redirect("/pricing", 302),
    "/pricing": html('<meta name="robots" content="noindex">'),
    "/shop/shoes": html(),
    "/sitemap.xml": urlset(["/", "/about", "/shop/shoes", "/old-pricing", "/gone"].map((path) => `{origin}${path}`)),
  };
}
