// Generated sites in which each page's true state is known, with faults in pages, links, sitemaps, robots.txt and delivery.

import fc from "fast-check";
import { html, NOINDEX, redirect, sitemapIndex, urlset } from "./site.js";

/** Each kind of page: its true state, and whether a folder can hold it. */
const KINDS = {
  sound: { state: "indexable", inFolder: true },
  noindex: { state: "noindex", inFolder: true },
  canonicalised: { state: "canonicalised", inFolder: true },
  copy: { state: "duplicate", inFolder: true },
  "says-missing": { state: "soft-404", inFolder: true },
  gone: { state: "http-error", inFolder: true },
  refresh: { state: "redirect", inFolder: true },
  blocked: { state: "blocked", inFolder: true },
  download: { state: "not-a-page", inFolder: true },
  "header-noindex": { state: "noindex" },
  moved: { state: "redirect" },
  loop: { state: "http-error" },
  broken: { state: "http-error" },
};

const rarely = (usual, ...faults) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight: 3 }, { arbitrary: fc.constantFrom(...faults), weight: 1 });

function pagesOf(kinds) {
  const page = (kind) =>
    fc.record({
      kind,
      section: fc.constantFrom("", "blog/", "shop/"),
      parent: fc.nat(),
      isListed: fc.boolean(),
      isLinked: rarely(true, false),
    });
  // Most sites have few faults, so that each fault is also met alone.
  return fc
    .tuple(
      fc.array(page(fc.constant("sound")), { maxLength: 30, size: "max" }),
      fc.array(page(fc.constantFrom(...kinds)), { maxLength: 6, size: "xsmall" }),
    )
    .map((both) => both.flat());
}

export function sitePlans({ forFolder = false } = {}) {
  return fc.record({
    base: fc.constantFrom("/", "/", "/docs/"),
    pages: pagesOf(Object.keys(KINDS).filter((kind) => KINDS[kind].inFolder || !forFolder)),
    sitemap: forFolder
      ? fc.constantFrom("none", "plain", "index")
      : rarely("plain", "none", "index", "fails", "drops", "child-fails"),
    robots: forFolder ? fc.constant("rules") : rarely("rules", "rules", "rules", "fails"),
  });
}

/** `from` counts requests for pages, and `every` is how many of those come for each one that fails. */
export const deliveries = fc.record({
  fault: rarely("none", "drops", "fails", "refuses", "cancels"),
  from: fc.integer({ min: 1, max: 25 }),
  every: fc.constantFrom(1, 1, 7),
});

function routeOf({ kind, path, original, links }) {
  const body = (text) => `<p>${text}</p>${links.map((href) => `<a href="${href}"></a>`).join("")}`;
  const routes = {
    noindex: html(NOINDEX, body(path)),
    canonicalised: html(`<link rel="canonical" href="{origin}${original?.path}">`, body(original?.path)),
    copy: html("", body(original?.path)),
    "says-missing": { ...html(), body: `<!doctype html><title>Page not found</title><p>Nothing is at ${path}</p>` },
    gone: { status: 404 },
    refresh: html(`<meta http-equiv="refresh" content="0; url=${original?.path}">`),
    download: { headers: { "content-type": "application/octet-stream" }, body: "PK" },
    "header-noindex": html("", body(path), [["x-robots-tag", "noindex"]]),
    moved: redirect(original?.path),
    loop: redirect(path),
    broken: { status: 500 },
  };
  return routes[kind] ?? html("", body(path));
}

function sitemapRoutes(base, kind, pages) {
  const urls = urlset(pages.filter(({ isListed }) => isListed).map(({ path }) => `{origin}${path}`));
  const [top, child] = [`${base}sitemap.xml`, `${base}pages.xml`];
  const index = sitemapIndex([`{origin}${child}`]);
  return {
    none: {},
    plain: { [top]: urls },
    index: { [top]: index, [child]: urls },
    fails: { [top]: { status: 500 } },
    drops: { [top]: (request) => request.destroy() },
    "child-fails": { [top]: index, [child]: { status: 502 } },
  }[kind];
}

/** `pages` are those that a crawler can find, each with its `path` and true `state`. `faults` says what is wrong. */
export function buildSite({ base, pages: planned, sitemap, robots }) {
  const home = { kind: "sound", path: base, links: [], isListed: true, isLinked: true };
  const sound = [home];
  const pages = [home];
  for (const [at, { kind, section, parent, isLinked, ...rest }] of planned.entries()) {
    const isListed = sitemap !== "none" && rest.isListed;
    const original = sound[parent % sound.length];
    const name = {
      blocked: `closed/${at}/`,
      download: `${section}${at}.bin`,
      copy: `${section}a-copy-of-another-${at}/`,
    }[kind];
    const page = {
      kind,
      path: base + (name ?? `${section}${at}/`),
      links: [],
      original,
      isListed: isListed && kind !== "copy",
    };
    page.isLinked = isLinked || !page.isListed;
    if (page.isLinked) original.links.push(page.path);
    pages.push(page);
    // Only a page that links lead to has links of its own, so that an orphan is alone in being one.
    if (kind === "sound" && page.isLinked) sound.push(page);
  }
  const isWrong = ({ kind, isListed, isLinked }) =>
    kind === "sound" ? !isLinked : isListed || ["copy", "says-missing", "gone", "loop", "broken"].includes(kind);
  const rules = `User-agent: *\nDisallow: ${base}closed/\n`;
  return {
    base,
    pages: pages.map((page) => ({ ...page, state: robots === "fails" ? "blocked" : KINDS[page.kind].state })),
    faults: [
      ...pages.filter(isWrong).map(({ kind, path }) => `${kind} at ${path}`),
      ...(/fails|drops/.test(sitemap) ? [`the sitemap ${sitemap}`] : []),
      ...(robots === "fails" ? ["robots.txt fails"] : []),
    ],
    routes: {
      "/robots.txt": robots === "fails" ? { status: 500 } : rules,
      ...sitemapRoutes(base, sitemap, pages),
      ...Object.fromEntries(pages.map((page) => [page.path, routeOf(page)])),
    },
  };
}

/** The same site as built files, from the top of its host. */
export function filesOf({ routes }, origin) {
  const served = Object.entries(routes).filter(([, route]) => route.status === undefined);
  return Object.fromEntries(
    served.map(([path, route]) => [
      path.slice(1).replace(/(?<=^|\/)$/, "index.html"),
      (route.body ?? route).replaceAll("{origin}", origin),
    ]),
  );
}

/** Routes that fail as `delivery` says. `hit` gathers the paths at which they did. */
export function delivered({ routes, pages }, { fault, from, every }, origin) {
  const [hit, cancel] = [new Set(), new AbortController()];
  let asked = 0;
  const failing = (path) => (request, response) => {
    const isOurs = !request.headers["user-agent"].endsWith(" canicrawl");
    if (isOurs) asked++;
    // A firewall that has begun to refuse goes on doing so.
    const fails = isOurs && asked > from && (fault === "refuses" || (asked - from - 1) % every === 0);
    if (fails) hit.add(path);
    if (fails && fault === "cancels") return cancel.abort();
    if (fails) return fault === "drops" ? request.destroy() : response.writeHead(fault === "fails" ? 502 : 403).end();
    const { status = 200, headers = [], body = "" } = routes[path];
    response.writeHead(status, Object.entries(Array.isArray(headers) ? Object.fromEntries(headers) : headers).flat());
    response.end(body.replaceAll("{origin}", origin));
  };
  const wrapped = fault === "none" ? [] : pages.map(({ path }) => [path, failing(path)]);
  return { routes: { ...routes, ...Object.fromEntries(wrapped) }, hit, stop: cancel.signal };
}
