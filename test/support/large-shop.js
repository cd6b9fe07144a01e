import { html, NOINDEX, numbered, page, redirect, urlset } from "./site.js";

/** More pages than a watch chooses, with one of each kind. test/stored/watch-v1.jsonl.gz is its state from the first format's release. */
export function largeShop() {
  const posts = numbered(90, (n) => `/${["blog", "shop", "help"][n % 3]}/${n}`);
  const odd = {
    "/old": redirect("/blog/0"),
    "/hidden": page("hidden", [], NOINDEX),
    "/copy": page("/blog/0"),
    "/variant": page("variant", [], '<link rel="canonical" href="{origin}/shop/88">'),
    "/missing": { ...html(), body: "<title>Page not found</title><p>Sorry</p>" },
    "/gone": { status: 404 },
    "/cart/": page("cart"),
    "/app": { ...html(), body: '<title>App</title><script src="/app.js"></script>' },
    "/list?page=1": page("list 1", ["/list?page=2"]),
  };
  return {
    "/robots.txt": "User-agent: *\nDisallow: /cart/\n",
    "/sitemap.xml": urlset(posts.slice(0, 60).map((path) => `{origin}${path}`)),
    "/": page("home", [...Object.keys(odd), ...posts.slice(50)]),
    ...odd,
    ...Object.fromEntries(numbered(40, (n) => [`/list?page=${n + 2}`, page(`list ${n + 2}`, [`/list?page=${n + 3}`])])),
    ...Object.fromEntries(posts.map((path) => [path, page(path)])),
  };
}
