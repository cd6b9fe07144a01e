// The finished crawl, as a value.

import { expect, test } from "vitest";
import { CRAWL_LIMITS } from "../../src/core/limits.ts";
import { redirectedIn } from "../../src/crawl/result.ts";
import { star } from "../support/fixtures.js";
import { crawlOf, DROP, folderOf, linked, listed, many, on, pathIn, SITE } from "../support/memory.js";
import { html, NOINDEX, page, redirect, urlset } from "../support/site.js";

const THOROUGH = { isThorough: true };

test("a page counts all the links to it, and names the first few", async () => {
  const linkers = many(CRAWL_LIMITS.linkedFrom + 1, "/p", (path) => page(path, ["/a"]));
  const { pageAt } = await crawlOf({ ...linked(linkers), "/a": page("a") });
  const { inlinks, linkedFrom, depth } = pageAt(`${SITE}/a`);
  expect([inlinks, linkedFrom.length, depth]).toEqual([CRAWL_LIMITS.linkedFrom + 1, CRAWL_LIMITS.linkedFrom, 2]);
});

test("a page is found by any spelling of its escapes, and only by a URL", async () => {
  const routes = on("http://a.test", linked({ "/caf%C3%A9": page("a") }));
  const { pageAt } = await crawlOf(routes, { target: "http://a.test" });
  const found = ["http://a.test/caf%c3%a9", "see http://a.test/caf%c3%a9"].map((href) => pageAt(href)?.state);
  expect(found).toEqual(["indexable", undefined]);
});

test.each([
  [listed({}), true],
  [{ "/": page("home"), "/sitemap.xml": urlset([]) }, false],
  [{ "/": page("home"), "/sitemap.xml": DROP }, false],
  [{ "/": page("home") }, false],
])("a sitemap is whole if it was read and lists something (%#)", async (routes, isWhole) => {
  expect((await crawlOf(routes)).hasWholeSitemap).toBe(isWhole);
});

test("the URLs that were known and not checked are named", async () => {
  const { unchecked, extent } = await crawlOf(linked(many(3, "/p")), { maxPages: 2 });
  expect([unchecked.length, extent.stoppedBy]).toEqual([2, "limit"]);
});

test("one page of each section that can be indexed is asked for by name, and only in a thorough crawl", async () => {
  const routes = linked({
    "/x/a": page("a", [], NOINDEX),
    "/x/b": page("b"),
    "/y/c": { headers: { "content-type": "application/pdf" } },
    "/x/d": page("d"),
  });
  const { sectionSamples, refusals } = await crawlOf(routes, THOROUGH);
  expect([...sectionSamples.values()].map(({ page, refusals }) => [pathIn(page.url), refusals])).toEqual([
    ["/x/b", { Googlebot: false, Bingbot: false }],
  ]);
  expect(refusals).toMatchObject({ Googlebot: false, GPTBot: false });
  for (const [options, names] of [
    [{}, {}],
    [{ asksAsGooglebot: true }, { Googlebot: false }],
  ]) {
    const crawled = await crawlOf(routes, options);
    expect([crawled.refusals, crawled.sectionSamples.size, crawled.filesByName]).toEqual([names, 0, []]);
  }
});

test("a folder is asked under no name", async () => {
  expect((await crawlOf({}, { target: folderOf({ "index.html": page("home") }), ...THOROUGH })).refusals).toEqual({});
});

test("a folder's files are named by the folder, wherever it will be", async () => {
  const files = {
    "index.html": page("home", ["/a"]),
    "b.html": page("b"),
    "robots.txt": star(),
    "404.html": "",
    _redirects: "/a /b.html 200",
  };
  const { fileOf } = await crawlOf({}, { target: folderOf(files, "site/dist/"), as: "http://a.test" });
  const hrefs = ["/a", "/robots.txt"].map((path) => `http://a.test${path}`);
  expect([...hrefs, "no URL"].map(fileOf)).toEqual(["site/dist/b.html", "site/dist/robots.txt", undefined]);
});

test("the URLs that a folder's rules redirect are known, if they are its own", async () => {
  const files = { "index.html": page("home"), "404.html": "", _redirects: "/old / 301" };
  const crawled = await crawlOf({}, { target: folderOf(files), as: SITE });
  expect(redirectedIn(crawled)).toContain(`${SITE}/old`);
  expect(redirectedIn({ ...crawled, home: `${SITE}/docs/` })).toEqual([]);
});

test("a crawl that is not thorough does not ask for the alternates that only a sitemap names", async () => {
  const entry = `<loc>${SITE}/</loc><xhtml:link xmlns:xhtml="http://www.w3.org/1999/xhtml" rel="alternate" hreflang="de" href="${SITE}/de"/>`;
  const routes = { "/": page("home"), "/sitemap.xml": urlset([entry]) };
  const askedIf = async (options) => (await crawlOf(routes, options)).listedAlternates.map(({ href }) => href);
  expect([await askedIf({}), await askedIf(THOROUGH)]).toEqual([[], [`${SITE}/de`]]);
});

test("a home page that moves to www takes the crawl there, and one that moves to another site does not", async () => {
  const homeOf = async (to) => (await crawlOf({ "/": redirect(to), [to]: page("home") })).home;
  expect([await homeOf("https://www.a.test/"), await homeOf("https://b.test/")]).toEqual([
    "https://www.a.test/",
    `${SITE}/`,
  ]);
});

test("an image is a page's own by its name, whatever leads to its folder", async () => {
  const routes = linked({
    "/a": html('<link rel="stylesheet" href="/s.css">', '<img src="../../img/x.png">'),
    "/b": html("", '<img src="/img/x.png">'),
    "/c": html("", '<img src="/other/x.png">'),
  });
  const { contentAt, pageAt } = await crawlOf(routes);
  const [a, b, c] = ["/a", "/b", "/c"].map((path) => contentAt(pageAt(SITE + path)));
  expect([a.parts.at(-1) === b.parts.at(-1), b.parts.at(-1) === c.parts.at(-1)]).toEqual([true, false]);
  expect([a.hasStylesheet, b.hasStylesheet]).toEqual([true, false]);
});

test("a rendered page keeps the length of its served text", async () => {
  const served = page("a", [], "<script>1</script>");
  const { pages, contentAt } = await crawlOf({ "/": { ...served, drawn: page("a, and more").body } }, { render: true });
  const { textLength, servedLength } = contentAt(pages[0]);
  expect(textLength - servedLength).toBe(",andmore".length);
});

test("the home page's links out of its path are counted", async () => {
  const routes = { "/docs/": page("docs", ["/a", "/b", "/docs/c"]), "/docs/c": page("c", ["/d"]) };
  expect((await crawlOf(routes, { target: `${SITE}/docs/` })).linksOut).toMatchObject({ above: 2 });
});
