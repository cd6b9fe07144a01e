import { expect, test } from "vitest";
import { versionsByPath } from "../../src/compare/version.ts";
import { crawlOf, folderOf, linked, SITE } from "../support/memory.js";
import { html, page, redirect, urlset } from "../support/site.js";

const versionsOf = async (routes, options) => versionsByPath({ crawled: await crawlOf(routes, options), asked: [] });

test.each([
  ["/blog/page/2/", true],
  ["/blog/page/12", true],
  ["/blog/page/2/?utm=1", false],
  ["/blog/?page=12", true],
  ["/blog/?paged=2", true],
  ["/blog/?query-1-page=2", true],
  ["/blog/?offset=20", true],
  ["/blog/?start=20", true],
  ["/blog/?id=2", false],
  ["/blog/?page=last", false],
  ["/blog/page/2/comments", false],
  ["/blog/homepage/2/", false],
])("a link to %s makes /blog/ a list with several pages: %s", async (path, isPaged) => {
  const versions = await versionsOf(linked({ "/blog/": page("blog"), [path]: page("more") }));
  expect([versions.get("/blog/").isPaged, versions.get("/").isPaged]).toEqual([isPaged, false]);
});

test("a page ends at the home page if it leads there or is a copy, and not for its title alone", async () => {
  const routes = linked({ "/old": redirect("/"), "/other": page("other"), "/copy": null, "/loop": redirect("/loop") });
  const retitled = { ...html(), body: routes["/"].body.replace("<title>Kettles", "<title>Pots") };
  const endsAtHome = async (copy) =>
    [...(await versionsOf({ ...routes, "/copy": copy }))].flatMap(([path, each]) => (each.endsAtHome ? path : []));
  expect((await endsAtHome(routes["/"])).sort()).toEqual(["/", "/copy", "/old"]);
  expect((await endsAtHome(retitled)).sort()).toEqual(["/", "/old"]);
});

test("a file is only a file where no link and no sitemap leads to it", async () => {
  const files = {
    "index.html": page("home", ["/a.html"]),
    "a.html": page("a"),
    "b.html": page("b"),
    "c.html": page("c"),
    "sitemap.xml": urlset([`${SITE}/b.html`]),
  };
  const versions = await versionsOf({}, { target: folderOf(files) });
  expect(["/a.html", "/b.html", "/c.html"].map((path) => versions.get(path))).toMatchObject([
    { isReached: true, isOnlyFile: false },
    { isReached: true, isOnlyFile: false },
    { isReached: false, isOnlyFile: true },
  ]);
});

test("a page knows what its crawl shows of the others", async () => {
  const copies = Object.fromEntries(["/c1", "/c2", "/c3"].map((path) => [path, page("a copy, which is the longest")]));
  const versions = await versionsOf(
    linked({
      "/a": page("a"),
      "/b": page("bb"),
      "/file": { headers: { "content-type": "application/pdf" } },
      ...copies,
    }),
  );
  const [a, copy, file] = ["/a", "/c2", "/file"].map((path) => versions.get(path));
  expect(a).toMatchObject({ isCrawled: true, lacksMadeUp: false, shows: "all", frameLength: a.content.textLength });
  expect([a, copy, file].map(({ sharesBody }) => sharesBody)).toEqual([false, true, false]);
  expect([a.ownParts.length, copy.ownParts.length, file.ownParts]).toEqual([1, 0, undefined]);
});

test("the shortest page gives the template's length only if it can be indexed", async () => {
  const bare = { ...html(), body: '<meta name="robots" content="noindex">x' };
  const versions = await versionsOf(linked({ "/a": page("a"), "/bare": bare }));
  expect(versions.get("/").frameLength).toBe(versions.get("/a").content.textLength);
});

test("a crawl that did not learn what a made-up URL gets says so, unless it is of a folder", async () => {
  const lacks = async (routes, options) => (await versionsOf(routes, options)).get("/").lacksMadeUp;
  expect(await lacks(linked({}), { asksMadeUp: false })).toBe(true);
  expect(await lacks({ ...linked({}), "*": { fails: "unreachable" }, "/robots.txt": "" })).toBe(true);
  expect(await lacks({}, { target: folderOf({ "index.html": page("home") }) })).toBe(false);
});

test("the top of the host, and where the home page leads, are both the home page", async () => {
  const routes = { "/": redirect("/en/"), "/en/": page("home", ["/old"]), "/old": redirect("/en/") };
  expect((await versionsOf(routes)).get("/old").endsAtHome).toBe(true);
});
