import { gzipSync } from "node:zlib";
import { checkSitemap } from "canicrawl/node";
import { expect, onTestFinished, test, vi } from "vitest";
import { runJob } from "../../../src/jobs/job.ts";
import { sitemapCheckJob } from "../../../src/jobs/sitemap/check.ts";
import { SeenUrls } from "../../../src/sitemap/seen.ts";
import { ids, site, star } from "../../support/fixtures.js";
import { many, memoryWeb, SITE } from "../../support/memory.js";
import { FLAWED, holding, html, page, redirect, sitemapIndex, urlset } from "../../support/site.js";

const options = { allowPrivate: true };
const ONE = urlset(["{origin}/a"]);
const withChild = (xml) => urlset([`<loc>{origin}/a</loc>${xml}`]);

/** `pack` turns the text into the bytes that are served. */
async function check(text, pack = (each) => each, routes = {}) {
  const target = await site(routes);
  target.routes["/s.xml"] = pack(text.replaceAll("{origin}", target.origin));
  return checkSitemap(`${target.origin}/s.xml`, options);
}

test.each([
  [
    "urlset",
    withChild("<lastmod>2026-01-31T09:30+01:00</lastmod><changefreq>daily</changefreq><priority>0.5</priority>"),
  ],
  ["urlset", ONE.replace(/<(\/?)(?=\w)/g, "<$1s:").replace("xmlns", "xmlns:s")],
  ["urlset", urlset(["<loc> <![CDATA[{origin}/a?b&c]]> </loc>"])],
  [
    "urlset",
    withChild(
      '<i:image xmlns:i="http://www.google.com/schemas/sitemap-image/1.1"><i:loc>{origin}/i.png</i:loc></i:image>',
    ),
  ],
  ["text", "\ufeff{origin}/a?b&c\r\n\r\n"],
  ["rss", "<rss><channel><link>{origin}/</link><item><link>{origin}/a</link></item></channel></rss>"],
  [
    "atom",
    '<feed xmlns="http://www.w3.org/2005/Atom"><link href="{origin}/"/><entry><link rel="edit" href="/e"/><link href="{origin}/a"/></entry></feed>',
  ],
])("a sound %s, plain and gzipped (%#)", async (kind, text) => {
  for (const pack of [undefined, gzipSync])
    expect(await check(text, pack)).toMatchObject({ files: [{ kind, entries: 1 }], findings: [], complete: true });
});

test.each([
  ["xml-syntax", 4, urlset(["{origin}/a", "{origin}/b?c&d", "{origin}/e"])],
  ["xml-syntax", 4, urlset(["{origin}/a", "{origin}/b?c&d", "{origin}/e?f&amp;g"])],
  ["xml-syntax", 4, `${ONE.split("</urlset>")[0]}<url>`],
  ["xml-syntax", 3, urlset(["&a;"]).replace("?>", '?><!DOCTYPE urlset [<!ENTITY a "{origin}/a">]>')],
  ["wrong-namespace", 2, ONE.replace("http://www", "https://www")],
  ["wrong-encoding", 1, ONE.replace("UTF-8", "ISO-8859-1")],
  ["invalid-date", 3, withChild("<lastmod>2026-02-30</lastmod>")],
  ["invalid-date", 3, withChild("<lastmod>2026-01-31T09:30:00</lastmod>")],
  ["future-date", 3, withChild("<lastmod>2999-01-01</lastmod>")],
  ["invalid-value", 3, withChild("<priority>2</priority>")],
  ["repeated-tag", 3, withChild("<loc>{origin}/b</loc>")],
  ["missing-tag", 4, urlset(["{origin}/a", "<lastmod>2026</lastmod>"])],
  ["missing-tag", 3, withChild('<i:image xmlns:i="http://www.google.com/schemas/sitemap-image/1.1"/>')],
  ["relative-url", 3, urlset(["/a"])],
  ["invalid-url", 3, urlset(["{origin}/a b"])],
  ["invalid-url", 3, urlset([`{origin}/${"a".repeat(2048)}`])],
  ["duplicate-url", 4, urlset(["{origin}/a", "{origin}/a"])],
  ["stray-bytes", 1, `\n\n${ONE}`],
  ["stray-bytes", 1, `<b>Notice</b>: undefined index${ONE}`],
  ["empty-sitemap", null, urlset([])],
  ["unsupported-format", null, html().body],
  ["too-many-urls", 50_003, urlset(Array.from({ length: 50_001 }, (_, n) => `{origin}/${n}`))],
  ["too-large", null, withChild('<a xmlns="x">'.repeat(100))],
])("%s on line %s (%#)", async (id, line, text) => {
  expect((await check(text)).findings).toMatchObject([{ id, line }]);
});

test("gzip: stray bytes lose nothing, damage is an error, and a bomb is refused", async () => {
  expect(await check(ONE, (text) => Buffer.concat([gzipSync(text), Buffer.from("<!-- cached -->")]))).toMatchObject({
    urls: 1,
    findings: [{ id: "stray-bytes", severity: "warning" }],
  });
  expect(await check(ONE, (text) => gzipSync(text).subarray(0, 60))).toMatchObject({
    complete: false,
    findings: [{ id: "compression-error" }],
  });
  expect(await check("", () => gzipSync(Buffer.alloc(60e6, "\n")))).toMatchObject({
    complete: false,
    findings: [{ id: "too-large" }],
  });
});

test("another origin's URLs are out of scope, and are neither judged nor contacted", async () => {
  const other = await site();
  const report = await check(urlset(["{origin}/a", `${other.origin}/a`]), undefined, {
    "/robots.txt": star("Disallow: /a"),
  });
  expect(report).toMatchObject({ judged: 1, complete: false, blocked: [{ line: 2, rule: "Disallow: /a" }] });
  expect([ids(report.findings), other.requests]).toEqual([["blocked-url", "out-of-scope", "not-checked"], []]);
});

test("a sitemap that an index lists may list what is in the index's folder", async () => {
  const target = await site({ "/sitemap.xml": sitemapIndex(["{origin}/en/sitemap.xml"]), "/en/sitemap.xml": ONE });
  expect((await checkSitemap(target.origin, options)).findings).toEqual([]);
});

test("a sitemap in a folder covers the whole site only if robots.txt names it", async () => {
  const target = await site({ "/maps/s.xml": ONE });
  expect(ids((await checkSitemap(`${target.origin}/maps/s.xml`, options)).findings)).toEqual(["out-of-scope"]);
  target.routes["/robots.txt"] = "Sitemap: {origin}/maps/s.xml";
  expect((await checkSitemap(target.origin, options)).findings).toEqual([]);
});

test("a 403 for robots.txt is not passed over", async () => {
  expect(ids((await check(ONE, undefined, { "/robots.txt": { status: 403 } })).findings)).toEqual(["robots-forbidden"]);
});

test("one bad child does not lose the rest", async () => {
  const children = ["gone", "sitemap", "nested", "hidden", "moved"].map((name) => `{origin}/${name}.xml`);
  const target = await site({
    "/robots.txt": star("Disallow: /hidden"),
    "/sitemap.xml": sitemapIndex(children),
    "/nested.xml": sitemapIndex(["{origin}/deep.xml"]),
    "/deep.xml": urlset(["{origin}/1"]),
    "/hidden.xml": urlset(["{origin}/2"]),
    "/moved.xml": redirect("/new.xml"),
    "/new.xml": urlset(["{origin}/3"]),
  });
  const report = await checkSitemap(target.origin, options);
  expect(ids(report.findings).sort()).toEqual(["circular-index", "fetch-failed", "nested-index", "sitemap-blocked"]);
  expect(report).toMatchObject({ urls: 3, complete: false });
});

test("the page check runs on as many listed URLs as asked", async () => {
  const target = await site({
    "/sitemap.xml": urlset(["moved", "gone", "copy", "fine"].map((path) => `{origin}/${path}`)),
    "/moved": redirect("/fine"),
    "/copy": html('<link rel="canonical" href="{origin}/fine">'),
    "/fine": html(),
  });
  const { findings } = await checkSitemap(target.origin, { ...options, pages: 4 });
  expect(findings.map(({ id, line }) => [id, line])).toEqual([
    ["page-not-indexable", 4],
    ["page-redirects", 3],
    ["page-canonicalised", 5],
  ]);
  expect((await checkSitemap(target.origin, { ...options, pages: 2 })).pages).toHaveLength(2);
});

test("a URL that ends in a slash is a site under a path if it is a page, and otherwise a sitemap", async () => {
  const listing = urlset(["{origin}/docs/"]);
  const { origin, routes } = await site({ "/docs/": html(), "/docs/sitemap.xml": listing, "/docs/sitemap/": html() });
  routes["/docs/urls/"] = { ...html(), body: listing };
  routes["/docs/news/"] = {
    ...html(),
    body: "<rss><channel><title>News</title><item><link>{origin}/a</link></item></channel></rss>",
  };
  const checked = (path) => checkSitemap(origin + path, options);
  expect(await checked("/docs/")).toMatchObject({ urls: 1, findings: [] });
  expect([(await checked("/docs/urls/")).urls, (await checked("/docs/news/")).urls]).toEqual([1, 1]);
  expect(ids((await checked("/docs/sitemap/")).findings)).toEqual(["unsupported-format"]);
});

test.each(Object.entries(FLAWED))("a listed page that %s is a finding", async (flaw, route) => {
  const { origin } = await site({ "/sitemap.xml": ONE, "/a": route });
  expect(ids((await checkSitemap(origin, { ...options, pages: 1 })).findings)).toEqual([
    flaw === "reports an error" ? "page-not-indexable" : "page-lacks-content",
  ]);
});

test.each([() => page("Back soon"), holding])(
  "three placeholders cost the tick, among any number (%#)",
  async (route) => {
    const pages = { ...many(3, "/p", route), ...many(7, "/q") };
    const { origin } = await site({
      ...pages,
      "/sitemap.xml": urlset(Object.keys(pages).map((path) => `{origin}${path}`)),
    });
    expect(await checkSitemap(origin, { ...options, pages: 10 })).toMatchObject({ mark: "!", identical: 3 });
  },
);

test("a site under a path is judged by its own URLs, with or without the slash", async () => {
  const { origin } = await site({
    "/robots.txt": "Sitemap: {origin}/all.xml",
    "/all.xml": urlset(["{origin}/docs/", "{origin}/gone"]),
    "/docs": redirect("/docs/"),
    "/docs/": html(),
    "/unlisted/": html(),
  });
  const checked = (path) => checkSitemap(origin + path, { ...options, pages: 10 });
  for (const path of ["/docs/", "/docs"])
    expect(await checked(path)).toMatchObject({ mark: "✓", urls: 1, counts: { judged: 2, setAside: 1, unjudged: 0 } });
  expect(await checked("/unlisted/")).toMatchObject({
    outcome: "incomplete",
    cause: expect.stringMatching(/no URL under/),
  });
});

test("a blocked URL is reported once, even if its fingerprint is another's", async () => {
  const collides = vi.spyOn(SeenUrls.prototype, "add").mockReturnValue(false);
  onTestFinished(() => collides.mockRestore());
  const sitemap = urlset(["/a", "/cart", "/cart"].map((path) => SITE + path));
  const { env } = memoryWeb({ "/robots.txt": "User-agent: *\nDisallow: /cart", "/sitemap.xml": sitemap });
  const { blocked, findings } = await runJob(sitemapCheckJob, { source: SITE }, env);
  expect([blocked.length, findings.find(({ id }) => id === "blocked-url").count]).toEqual([1, 1]);
});

test.each([
  ["/docs/", "/sitemap.xml"],
  ["/", "/sitemap-index.xml"],
])("for the site at %s it finds %s, as an audit does", async (path, sitemap) => {
  const routes = { [path]: page("home"), [sitemap]: urlset([SITE + path]) };
  const { urls, findings } = await runJob(sitemapCheckJob, { source: SITE + path }, memoryWeb(routes).env);
  expect([urls, findings]).toEqual([1, []]);
});

test.each([
  ["", "duplicate", ["duplicate-page"], "!"],
  [
    ["a", "b"]
      .map(
        (path, at) =>
          `<xhtml:link xmlns:xhtml="http://www.w3.org/1999/xhtml" rel="alternate" hreflang="en-${["us", "gb"][at]}" href="{origin}/${path}"/>`,
      )
      .join(""),
    "indexable",
    [],
    "✓",
  ],
])(
  "a listed page that is a copy of another is told, unless they are versions: %j",
  async (links, state, found, mark) => {
    const entries = ["a", "b"].map((path) => `<loc>{origin}/${path}</loc>${links}`);
    const { env } = memoryWeb({ "/a": page("a"), "/b": page("a"), "/sitemap.xml": urlset(entries) });
    const report = await runJob(sitemapCheckJob, { source: SITE, pages: 5 }, env);
    expect([report.pages[1].state, ids(report.findings), report.mark]).toEqual([state, found, mark]);
  },
);
