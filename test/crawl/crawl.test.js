import { expect, test } from "vitest";
import { extentText } from "../../src/crawl/extent.ts";
import { auditOf, crawlOf, fileOf, folderOf, linked, many, SITE } from "../support/memory.js";
import { html, page, redirect, urlset } from "../support/site.js";

const MADE_UP = expect.stringMatching(/not-there/);

test("progress counts the pages, and names a Crawl-delay that slows them", async () => {
  const { steps } = await crawlOf(linked(many(2, "/p")));
  expect([steps[0], steps.at(-1).replace(/, \d+ a second$/, "")]).toEqual([
    "Reading robots.txt and the sitemaps",
    "Checked 3 of 3 known URLs",
  ]);
  const slow = { ...linked({}), "/robots.txt": "User-agent: canicrawl\nCrawl-delay: 0.001" };
  expect((await crawlOf(slow)).steps.at(-1)).toBe(
    "Checked 1 of 1 known URL, with the 0.001 s between requests that robots.txt asks for",
  );
  const offline = [
    folderOf({ "index.html": slow["/"], "robots.txt": slow["/robots.txt"] }),
    (await auditOf(slow)).snapshot,
  ];
  for (const target of offline) expect((await crawlOf({}, { target })).steps.at(-1)).not.toMatch(/between requests/);
});

test.each([
  [1, "1 URL was checked"],
  [2, "all 2 URLs were checked"],
])("a whole crawl of %i says so", (known, text) => {
  expect(extentText({ known, checked: known, stoppedBy: null })).toBe(text);
});

test("a made-up URL is asked of a server, unless the caller has no use for it, and never of a folder", async () => {
  expect((await crawlOf(linked({}))).requests).toContainEqual(MADE_UP);
  expect((await crawlOf(linked({}), { asksMadeUp: false })).requests).not.toContainEqual(MADE_UP);
  expect((await crawlOf({}, { target: folderOf({ "index.html": page("home") }) })).madeUp).toBeNull();
});

test("a snapshot without its robots.txt is refused", async () => {
  const kept = (await auditOf(linked({}))).lines.filter((line) => !/"type":"(robots|end)"/.test(line));
  const target = fileOf(`${kept.join("")}{"type":"end","records":${kept.length - 1}}\n`);
  await expect(crawlOf({}, { target })).rejects.toMatchObject({
    code: "invalid-input",
    message: expect.stringMatching(/holds no robots.txt/),
  });
});

test("with credentials, an action that a sitemap or the user names is followed as a link and as a redirect's target", async () => {
  const routes = {
    ...linked({ "/a": redirect("/edit"), "/b": redirect("/reset"), "/edit": page("edit"), "/reset": page("reset") }),
    "/sitemap.xml": urlset(["{origin}/edit"]),
  };
  const options = { network: { credentialedOrigins: [SITE] }, first: [{ url: `${SITE}/reset` }] };
  const { extent, pageAt } = await crawlOf(routes, options);
  expect([extent.notFollowed, ...["/a", "/b"].map((path) => pageAt(SITE + path).finalState)]).toEqual([
    [],
    "indexable",
    "indexable",
  ]);
});

test("only an alternate in the head is crawled", async () => {
  const link = (path) => `<link rel="alternate" hreflang="de" href="${SITE}${path}">`;
  const { paths } = await crawlOf({ "/": html(link("/de"), `<p>home</p>${link("/fr")}`), "/de": page("de") });
  expect(paths).toEqual(["/", "/de"]);
});

test.each([
  ['<meta name="generator" content="WordPress 6.1">', true],
  ['<meta name="generator" content="Hugo, not WordPress">', false],
])("%s tells whether a page is WordPress's", async (tag, isWordPress) => {
  const { pages, contentAt } = await crawlOf({ "/": page("home", [], tag) });
  expect(contentAt(pages[0]).isWordPress).toBe(isWordPress);
});

test.each([["<title>A</title><img src=a.png>"], ["<title>A</title><script></script>Wait"]])(
  "pages with no text of their own are not copies: %s",
  async (body) => {
    const { states } = await crawlOf(linked(many(2, "/p", () => ({ ...html(), body }))), { render: false });
    expect(Object.values(states)).not.toContain("duplicate");
  },
);

test("pages of one template share their findings in memory", async () => {
  const { pages } = await crawlOf(linked(many(2, "/p")));
  expect(pages[1].directives).toBe(pages[2].directives);
});

test("a sitemap that lists none of the site's pages is not a whole sitemap", async () => {
  const has = async (url) => (await crawlOf({ "/": page("home"), "/sitemap.xml": urlset([url]) })).hasWholeSitemap;
  expect([await has(`${SITE}/`), await has(`${SITE}.other/`)]).toEqual([true, false]);
});
