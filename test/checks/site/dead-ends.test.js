import { expect, test } from "vitest";
import { runJob } from "../../../src/jobs/job.ts";
import { siteSitemapJob } from "../../../src/jobs/sitemap/from-site.ts";
import { auditOf, many, memoryWeb, SITE } from "../../support/memory.js";
import { page, redirect, urlset } from "../../support/site.js";

const withBody = (name, markup, links = []) => {
  const route = page(name, links);
  return { ...route, body: route.body.replace("</h1>", `</h1>${markup}`) };
};
const found = async (routes, id, options) =>
  (await auditOf(routes, options)).findings
    .filter((each) => each.id === id)
    .map(({ severity, count }) => [severity, count]);

const nofollow = (path) => `<a href="${path}" rel="nofollow">More</a>`;
const blog = (size, link, prefix = "/post") => {
  const posts = many(size, prefix);
  return { "/": withBody("home", Object.keys(posts).map(link).join("")), ...posts };
};

test.each([
  nofollow,
  (path) => `<a href="#" onclick="location='${path}'">More</a>`,
  (path) => `<a onclick='window.location.href = "${path}"; return false'>More</a>`,
  (path) => `<a href="javascript:window.open('${path}')">More</a>`,
])("pages to which no followed link leads are a warning, and a built sitemap tells of them (%#)", async (link) => {
  expect(await found(blog(12, link), "unfollowed-links")).toEqual([["warning", 12]]);
  expect(await found(blog(3, link), "unfollowed-links")).toEqual([["warning", 3]]);
  const built = await runJob(siteSitemapJob, { target: SITE, save() {} }, memoryWeb(blog(12, link)).env);
  expect([built.mark, built.notices]).toEqual(["!", [expect.stringContaining("12 URLs")]]);
});

test.each([
  ["are listed", { "/sitemap.xml": urlset(Object.keys(many(12, "{origin}/post"))) }, "/post"],
  ["are blocked", { "/robots.txt": "User-agent: *\nDisallow: /post" }, "/post"],
  ["have a query", {}, "/?sort="],
  ["are lists", {}, "/tag/"],
  ["are private", {}, "/users/"],
  ["lead out", {}, "/go/"],
])("URLs that %s may be nofollow", async (_, more, prefix) => {
  expect(await found({ ...blog(12, nofollow, prefix), ...more }, "unfollowed-links")).toEqual([]);
});

test.each([
  [["/a", "/b"], 0, 2],
  [["/posts/"], 6, 1],
  [["/a", "/b"], 6, 0],
])("nofollow links to %j beside %i other pages cut off a part of the site", async (paths, others, count) => {
  const routes = many(others, "/p");
  routes["/"] = withBody("home", paths.map(nofollow).join(""), Object.keys(routes));
  expect(await found(routes, "unfollowed-links")).toEqual(count ? [["warning", count]] : []);
  const built = await runJob(siteSitemapJob, { target: SITE, save() {} }, memoryWeb(routes).env);
  expect(built.mark).toBe(count ? "!" : "✓");
});

test("a plain link counts though it is on a page that only the sitemap leads to", async () => {
  const more = { "/sitemap.xml": urlset(["{origin}/list"]), "/list": page("list", Object.keys(many(12, "/post"))) };
  expect(await found({ ...blog(12, nofollow), ...more }, "unfollowed-links")).toEqual([]);
});

test("a sample cannot show that no other link leads to them", async () => {
  const routes = { ...blog(12, nofollow), ...many(9, "/p") };
  routes["/"] = withBody("home", Object.keys(many(12, "/post")).map(nofollow).join(""), Object.keys(many(9, "/p")));
  expect(await found(routes, "unfollowed-links", { maxPages: 3 })).toEqual([]);
});

const [NEWER, OLDER] = [Object.keys(many(4, "/new")), Object.keys(many(4, "/old"))];
const paged = (path, first, second, text = "") => ({
  "/": withBody("home", "", [...first, path]),
  [path]: withBody("home", text, [...second, "/"]),
  "*": (each) => (/^\/(?:new|old)/.test(each) ? page(each) : { status: 404 }),
});

test.each(["/page/2/", "/?paged=2"])("%s is reported where it lists what the first page does", async (path) => {
  expect(await found(paged(path, NEWER, NEWER), "repeated-list")).toEqual([["warning", 1]]);
  expect(await found(paged(path, NEWER, OLDER), "repeated-list")).toEqual([]);
});

test("a menu that links to every post does not make two pages of a list the same", async () => {
  const excerpts = `<p>${"What the older posts say, in words that the first page lacks. ".repeat(3)}</p>`;
  expect(await found(paged("/page/2/", NEWER, NEWER, excerpts), "repeated-list")).toEqual([]);
});

test.each([
  ["/posts/", {}, 1],
  ["/page/2/", {}, 1],
  ["/posts/", { "/sitemap.xml": urlset(["{origin}/"]) }, 0],
  ["/guide/", {}, 1],
  ["/admin/", {}, 0],
  ["/members/", {}, 0],
  ["/tags/", {}, 0],
  ["/impressum/", {}, 0],
  ["/guide/print.html", {}, 0],
  ["/?page=2", {}, 0],
  ["/tag/red/page/2/", {}, 0],
])("a blocked %s may hide pages that no sitemap lists (%#)", async (path, more, times) => {
  const routes = { "/": page("home", [path]), "/robots.txt": `User-agent: *\nDisallow: ${path}`, ...more };
  expect(await found(routes, "blocked-list")).toHaveLength(times);
});

test("a later page of a list that redirects to the first is a dead end", async () => {
  const { findings } = await auditOf({ "/": page("home", ["/page/2/"]), "/page/2/": redirect("/") });
  expect(findings.map(({ id }) => id)).toContain("repeated-list");
});

test("links on a page that is nofollow are not blamed one by one", async () => {
  const routes = many(3, "/p");
  const home = page("home", Object.keys(routes), '<meta name="robots" content="nofollow">');
  const { findings } = await auditOf({ ...routes, "/": home });
  expect(findings.find(({ id }) => id === "unfollowed-links").fix).toMatch(/remove the nofollow from the robots/);
});

test.each([
  ['<a href="">Post</a>', 5, {}, 1],
  ['<a href="#/posts/roses/">Post</a>', 5, {}, 1],
  ['<a data-href="/roses/">Post</a>', 5, {}, 1],
  ['<a to="/roses/">Post</a>', 5, {}, 1],
  ['<a href="/">Post</a>', 8, {}, 1],
  ['<a href="/">Home</a><a href="/#roses">Part</a>', 7, {}, 0],
  ['<a href="">Post</a>', 4, {}, 0],
  ['<a href="#roses">Part</a><a href="#">Top</a><a name="x"></a><a href="" onclick="open()">Menu</a>', 5, {}, 0],
  ['<a href="">Post</a>', 5, { "/sitemap.xml": urlset(["{origin}/"]) }, 0],
])("links like %s, %i times, lead nowhere (%#)", async (link, times, more, expected) => {
  const routes = { "/": withBody("home", link.repeat(times)), ...more };
  expect(await found(routes, "empty-links")).toHaveLength(expected);
  const { snapshot, findings } = await auditOf(routes);
  expect((await auditOf({}, { target: snapshot })).findings).toEqual(findings);
});

const LOCAL = [1, 2, 3, 4, 5].map((n) => `http://localhost:1313/posts/${n}`);

test.each([
  [page("posts", LOCAL), 1],
  [page("posts", ["1", "2", "3", "4", "5"], '<base href="http://localhost:1313/">'), 1],
  [page("posts", LOCAL.slice(1)), 0],
  [page("guide", [...LOCAL, ...[1, 2, 3, 4, 5, 6].map((n) => `https://b.test/${n}`)]), 0],
])("a list whose links mostly lead to a local address is a dead end (%#)", async (list, times) => {
  expect(await found({ "/": page("home", ["/posts/"]), "/posts/": list }, "local-links")).toHaveLength(times);
});

const MENU = ["/blog/", "/about"];

test.each([
  [page("Our latest posts", MENU), {}, 1],
  [page("Our latest posts", [...MENU, "/roses"]), { "/roses": page("roses") }, 0],
  [page("Our latest posts", [...MENU, "https://b.test/roses"]), {}, 0],
  [page("We moved to a new shop in May, and are open on Sundays. ".repeat(5), MENU), {}, 0],
  [page("Our latest posts", MENU), { "/sitemap.xml": urlset(["{origin}/"]) }, 0],
  [page("Our latest posts", [...MENU, "/roses"]), { "/": page("home", [...MENU, "/roses"]), "/roses": page("r") }, 0],
])("a list with no entry hides its pages where there is no sitemap (%#)", async (list, more, expected) => {
  const routes = { "/": page("home", MENU), "/about": page("about", MENU), "/blog/": list, ...more };
  expect(await found(routes, "empty-list")).toHaveLength(expected);
});

test.each([
  ["/docs/", [], 1],
  ["/docs/", ["{origin}/docs/a"], 0],
  ["/app/", [], 0],
  ["/members/", [], 0],
])("a blocked %s in the menu, where the sitemap also lists %j", async (path, more, times) => {
  const pages = { "/": page("home", [path, "/a", "/b"]), "/a": page("a", [path]), "/b": page("b", [path]) };
  const routes = {
    ...pages,
    "/sitemap.xml": urlset([...Object.keys(pages).map((each) => `{origin}${each}`), ...more]),
    "/robots.txt": `User-agent: *\nDisallow: ${path}`,
  };
  expect(await found(routes, "blocked-list")).toHaveLength(times);
});
