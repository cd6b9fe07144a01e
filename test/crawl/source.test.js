import { expect, test } from "vitest";
import { isUnder, partOf } from "../../src/crawl/source.ts";
import { ids, star } from "../support/fixtures.js";
import { auditOf, crawlOf, folderOf, linked, on, SITE, STAGING } from "../support/memory.js";
import { page, redirect, urlset } from "../support/site.js";

test.each([
  ["/", "/"],
  ["/?lang=en", "/"],
  ["/docs/", "/docs/"],
  ["/docs", "/docs/", "/docs"],
  ["/v1.2", "/v1.2/", "/v1.2"],
  ["/a.html/b", "/a.html/b/", "/a.html/b"],
  ["/docs/index.html", "/docs/"],
  ["/docs/sitemap.xml", "/docs/"],
  ["/docs/a.html.gz", "/docs/"],
  ["/docs/intro.htm", "/docs/", "/docs/intro.htm"],
  ["/docs/Intro.ASP", "/docs/", "/docs/Intro.ASP"],
  ["/about.html", "/"],
  ["/robots.txt", "/"],
])("a typed %s is the site at %s", (typed, home, start) => {
  const part = partOf(new URL(SITE + typed));
  expect([part.home.pathname, part.start?.pathname]).toEqual([home, start]);
});

test.each([
  ["/docs/a", true],
  ["/docs", true],
  ["/docs?a", true],
  ["/docs-old/a", false],
  ["/", false],
])("%s is under /docs/: %s", (path, wanted) => {
  expect(isUnder(SITE + path, `${SITE}/docs/`)).toBe(wanted);
});

const DOCS = { "/docs/": page("docs", ["/docs/a", "/", "/blog/b"]), "/docs/a": page("a") };
const map = (...paths) => urlset(paths.map((path) => `{origin}${path}`));

test("a site under a path is crawled there, and the rest of its host is left alone", async () => {
  const audit = await auditOf(DOCS, { target: `${SITE}/docs/` });
  expect([audit.site, audit.mark, audit.states]).toEqual([
    `${SITE}/docs`,
    "✓",
    { "/docs/": "indexable", "/docs/a": "indexable" },
  ]);
  expect(audit.requests.filter((path) => path.startsWith("/") && !path.startsWith("/docs/"))).toEqual([
    "/robots.txt",
    "/sitemap.xml",
  ]);
  expect((await auditOf({}, { target: audit.snapshot })).pages).toEqual(audit.pages);
});

test.each([
  [{ "/docs": redirect("/docs/"), ...DOCS }, ["/docs", "/docs/", "/docs/a"]],
  [{ ...DOCS, "/docs": page("docs", ["/docs/a"]), "/docs/": redirect("/docs") }, ["/docs", "/docs/a"]],
])("a path with no final slash starts as typed (%#)", async (routes, paths) => {
  const audit = await auditOf(routes, { target: "a.test/docs" });
  expect([Object.keys(audit.states), audit.mark]).toEqual([paths, "✓"]);
  expect((await auditOf({}, { target: audit.snapshot })).states).toEqual(audit.states);
});

test.each([
  ["at the top", { "/sitemap.xml": map("/docs/b", "/blog/gone", "/x/") }],
  ["in the folder", { "/docs/sitemap.xml": map("/docs/b"), "/sitemap.xml": page("an app") }],
  [
    "that robots.txt names",
    {
      "/robots.txt": `Sitemap: ${SITE}/all.xml`,
      "/all.xml": map("/docs/b", "/blog/gone"),
      "/docs/sitemap.xml": { status: 403 },
    },
  ],
  [
    "beside one that robots.txt names",
    { "/robots.txt": `Sitemap: ${SITE}/all.xml`, "/all.xml": map("/blog/gone"), "/docs/sitemap.xml": map("/docs/b") },
  ],
  [
    "that robots.txt names in the folder",
    {
      "/robots.txt": `Sitemap: ${SITE}/docs/m.xml`,
      "/docs/m.xml": map("/docs/b"),
      "/docs/sitemap.xml": map("/docs/old"),
    },
  ],
])("its pages are read from a sitemap %s", async (_, routes) => {
  const audit = await auditOf(
    { "/robots.txt": star("Disallow: /x/"), ...DOCS, "/docs/b": page("b"), ...routes },
    { target: `${SITE}/docs/` },
  );
  expect([Object.keys(audit.states).sort(), audit.sitemaps.urls, audit.complete]).toEqual([
    ["/docs/", "/docs/a", "/docs/b"],
    1,
    true,
  ]);
  expect(ids(audit.findings.filter(({ severity }) => severity !== "note"))).toEqual(["orphan-page"]);
});

test("a part keeps its path when the site moves to www, or is a preview", async () => {
  const www = "https://www.a.test";
  const moved = await crawlOf(
    { "/docs": redirect(`${www}/docs`), ...on(www, { ...DOCS, "/docs": page("docs") }) },
    { target: `${SITE}/docs` },
  );
  expect([moved.home, moved.pages[0].url, moved.source.name]).toEqual([`${www}/docs/`, `${www}/docs`, `${SITE}/docs`]);
  for (const [target, as] of [
    [`${STAGING}/docs/`, SITE],
    [STAGING, `${SITE}/docs/`],
    [`${STAGING}/docs/`, `${SITE}/other/`],
  ]) {
    const { source, pages, requests } = await crawlOf(on(STAGING, DOCS), { target, as });
    expect([source.kind, pages.map(({ url }) => url)]).toEqual(["preview", [`${SITE}/docs/`, `${SITE}/docs/a`]]);
    expect(requests.every((url) => url.startsWith(STAGING))).toBe(true);
  }
});

test("a home page that leaves the site does not move the crawl, and the other site is not asked", async () => {
  const { home, pages, requests, source } = await crawlOf(
    { "/": redirect("https://b.test/"), "https://b.test/": page("b") },
    { as: SITE },
  );
  expect([home, source.kind, pages[0].reason, requests.includes("https://b.test/")]).toEqual([
    `${SITE}/`,
    "live",
    "leaves-site",
    false,
  ]);
});

test("a folder is served at the path of its address, and says when it has none", async () => {
  const target = folderOf({ "index.htm": page("home", ["a.html"]), "a.html": page("a") }, "dist//");
  const [placed, bare] = [await crawlOf({}, { target, as: `${SITE}/proj` }), await crawlOf({}, { target })];
  expect([placed.paths, placed.pages[1].file, placed.notices]).toEqual([["/proj/", "/proj/a.html"], "dist/a.html", []]);
  expect([bare.home, bare.fileOf("/a.html"), bare.fileOf("a.html"), bare.notices]).toEqual([
    "/",
    "dist/a.html",
    undefined,
    [expect.stringMatching(/^No sitemap in dist/)],
  ]);
  await expect(crawlOf({}, { target: folderOf({ "a.html.bak": "" }) })).rejects.toMatchObject({
    code: "invalid-input",
    message: expect.stringMatching(/holds no HTML file/),
  });
});

test("a snapshot can be narrowed to a part of its site, and not moved to another", async () => {
  const { snapshot } = await auditOf({
    ...linked({ "/about": page("about") }),
    "/": page("home", ["/about", "/docs/"]),
    ...DOCS,
  });
  const part = await crawlOf({}, { target: snapshot, as: `${SITE}/docs` });
  expect([part.paths, part.complete, part.notices]).toEqual([["/docs/", "/docs/a"], true, []]);
  await expect(crawlOf({}, { target: snapshot, as: "https://b.test" })).rejects.toMatchObject({
    code: "invalid-input",
    message: expect.stringMatching(/was made as https:\/\/a.test\//),
  });
});

test("an orphan under a path may be linked from the rest of the host, so its removal is not advised", async () => {
  const routes = {
    "/de/": page("home", ["/de/a", "/guides/"]),
    "/de/a": page("a"),
    "/de/b": page("b"),
    "/sitemap.xml": urlset([`${SITE}/de/b`]),
  };
  const { findings } = await auditOf(routes, { target: `${SITE}/de/` });
  expect(findings.find(({ id }) => id === "orphan-page")).toMatchObject({
    message: expect.stringContaining("/de/ were not followed"),
    fix: expect.not.stringContaining("remove"),
  });
});

test.each([404, 403])("a path that answers %i, and that nothing names, is no broken home page", async (status) => {
  const siteWith = (links) => ({
    "/docs/guide/": { status },
    "/docs/guide/a": page("a", links),
    "/docs/sitemap.xml": urlset([`${SITE}/docs/guide/a`, `${SITE}/docs/other`]),
  });
  const target = `${SITE}/docs/guide/`;
  const sound = await auditOf(siteWith([]), { target });
  expect([sound.outcome, sound.outage, sound.indexable]).toEqual(["clean", null, 1]);
  expect(sound.findings.filter(({ severity }) => severity !== "note")).toEqual([]);
  expect((await auditOf(siteWith(["/docs/guide/"]), { target })).outcome).toBe("found");
  expect((await auditOf(siteWith([]), { target: `${SITE}/docs/gide/` })).outcome).toBe("found");
});

test("a home page may name its own index.html as canonical, if that can be indexed", async () => {
  const home = page("home", [], `<link rel="canonical" href="${SITE}/index.html">`);
  expect((await auditOf({ "/": home, "/index.html": home })).mark).toBe("✓");
  expect(ids((await auditOf({ "/": home })).findings)).toContain("home-not-indexable");
});
