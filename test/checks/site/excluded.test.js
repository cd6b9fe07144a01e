import { expect, test } from "vitest";
import { ids, star } from "../../support/fixtures.js";
import { auditOf, linked, listed, many, SITE } from "../../support/memory.js";
import { NOINDEX, page, redirect } from "../../support/site.js";

const excludedIn = ({ findings }) => findings.find(({ id }) => id === "most-pages-excluded");

test("200 of 202 linked pages that are blocked are a warning, with the line", async () => {
  const audit = await auditOf({
    ...linked({ "/about": page("about"), ...many(200, "/post/") }),
    "/robots.txt": star("Disallow: /x", "Disallow: /post/"),
  });
  expect([audit.mark, audit.outcome]).toEqual(["!", "clean"]);
  expect(excludedIn(audit)).toMatchObject({
    severity: "warning",
    url: `${SITE}/robots.txt`,
    line: 3,
    count: 200,
    message:
      '200 of the 202 linked pages are kept out of search. They are blocked by line 3 of robots.txt, "Disallow: /post/".',
  });
});

test.each([
  ["answer 403", { status: 403 }, /They answer 403/],
  ["lead to a login", redirect("/members", 302), /They redirect to https:\/\/a.test\/members/],
  [
    "are sent as downloads",
    { headers: { "content-type": "application/octet-stream" } },
    /type that Google does not index/,
  ],
])("so are pages that %s", async (_, route, message) => {
  const audit = await auditOf({ ...linked(many(10, "/post/", () => route)), "/members": page("members") });
  expect(excludedIn(audit).message).toMatch(message);
});

test.each([
  ["nine pages", many(9, "/x/"), 500],
  ["half of the pages", { ...many(10, "/x/"), ...many(9, "/open/") }, 500],
  ["variations by query", many(50, "/x/list?sort="), 500],
  ["actions", many(50, "/x/delete/"), 500],
  ["a search", many(50, "/x/search/"), 500],
  ["files", Object.fromEntries(Object.keys(many(50, "/x/")).map((path) => [`${path}.pdf`, ""])), 500],
  ["more than a sample of a larger site", { ...many(30, "/x/"), ...many(100, "/open/") }, 10],
  ["pages that each moved", { ...many(20, "/old/", (_, n) => redirect(`/new/${n}`)), ...many(20, "/new/") }, 500],
])("sound rules never raise it: %s", async (_, routes, maxPages) => {
  const { findings } = await auditOf({ ...linked(routes), "/robots.txt": star("Disallow: /x/") }, { maxPages });
  expect(ids(findings)).not.toContain("most-pages-excluded");
});

const toFrontIn = ({ findings }) => findings.find(({ id }) => id === "redirect-to-front-page");

test.each([
  [many(2, "/p", () => redirect("/")), "warning", 2],
  [{ ...many(7, "/docs/", () => redirect("/", 302)), ...many(20, "/p") }, "warning", 7],
  [{ ...many(3, "/docs/", () => redirect("/docs/")), "/docs/": page("docs"), ...many(20, "/p") }, "warning", 3],
  [{ "/welcome": redirect("/"), ...many(5, "/p") }, "note", 1],
])("pages that redirect to the front page above them are lost (%#)", async (routes, severity, count) => {
  const audit = await auditOf(linked(routes));
  expect(toFrontIn(audit)).toMatchObject({ severity, count });
  expect(ids(audit.findings)).not.toContain("link-to-redirect");
});

test.each([
  [Object.fromEntries(["/index.html", "/home/", "/en/", "/page/1/", "/dashboard"].map((at) => [at, redirect("/")]))],
  [{ ...many(3, "/old/", () => redirect("/guide/")), "/guide/": page("guide") }],
  [{ ...many(3, "/faq/", (_, n) => redirect(`/faq/#q${n}`)), "/faq/": page("faq") }],
  [{ "/docs": redirect("/docs/"), "/docs/": page("docs") }],
  [many(10, "/p", () => redirect("/"))],
])("other names of a front page, merged pages and most of a site are not told so (%#)", async (routes) => {
  expect(toFrontIn(await auditOf(linked(routes)))).toBeUndefined();
});

test("in a sample, the pages that were refused stand for those that were not fetched", async () => {
  const audit = await auditOf(linked(many(200, "/post/", () => ({ status: 403 }))), { maxPages: 20 });
  expect(excludedIn(audit).count).toBe(19);
});

test.each([
  [{ "/faq": { status: 403 }, ...many(9, "/q") }, 1],
  [many(3, "/p", () => ({ status: 401 })), 3],
  [{ "/account": { status: 403 }, "/members/area": { status: 403 }, "/a?edit=1": { status: 403 } }, undefined],
  [many(10, "/p", () => ({ status: 403 })), undefined],
  [{ "/help/account/": page("help"), "/help/account/close/": { status: 403 }, ...many(9, "/q") }, 1],
  [{ "/members/": page("members"), ...many(5, "/members/m", () => ({ status: 403 })), ...many(9, "/q") }, 5],
  [{ "/a/b/": page("b"), "/a/b/feed/": { status: 403 }, "/a/b/c.pdf": { status: 403 }, ...many(9, "/q") }, undefined],
  [{ "/account/": page("account"), "/account/orders": { status: 403 }, ...many(9, "/q") }, undefined],
])(
  "linked pages that refuse us are named, unless they look private or are most of a site (%#)",
  async (routes, count) => {
    const { findings } = await auditOf(linked(routes));
    expect(findings.find(({ id }) => id === "refused-page")?.count).toBe(count);
  },
);

test.each([
  [{ ...many(10, "/x/"), ...many(20, "/open/") }, 10],
  [{ ...many(9, "/x/"), ...many(20, "/open/") }, undefined],
  [{ ...many(10, "/x/users/"), ...many(10, "/x/tag/"), ...many(30, "/open/") }, undefined],
  [many(10, "/x/"), undefined],
])(
  "ten linked pages that one rule blocks are named where they are not most of the site (%#)",
  async (routes, count) => {
    const { findings } = await auditOf({ ...linked(routes), "/robots.txt": star("Disallow: /x/") });
    const found = findings.find(({ id }) => id === "blocked-pages");
    expect(found && [found.count, found.line]).toEqual(count && [count, 2]);
  },
);

const LOGIN = redirect("/login/", 302);
const blogOf = (posts) => ({
  ...linked({ "/blog/": page("blog", Object.keys(posts)), ...many(12, "/docs/") }),
  ...posts,
  "/login/": page("login"),
  "/robots.txt": star("Disallow: /blog/x"),
});

test.each([
  ["blocked", many(5, "/blog/x"), 5],
  ["noindex", many(5, "/blog/", (path) => page(path, [], NOINDEX)), 5],
  ["sent to a login", many(5, "/blog/", () => LOGIN), 5],
  ["four", many(4, "/blog/x"), undefined],
  ["mostly blocked", { ...many(5, "/blog/x"), "/blog/open": page("open") }, 5],
  ["half open", { ...many(5, "/blog/x"), ...many(5, "/blog/open") }, undefined],
  ["mostly sent to a login", { ...many(3, "/blog/", () => LOGIN), ...many(2, "/blog/open") }, 3],
  ["merged", { ...many(3, "/blog/", () => redirect("/docs/1")), ...many(2, "/blog/open") }, undefined],
  ["tags", many(5, "/blog/tag/", (path) => page(path, [], NOINDEX)), undefined],
  ["moved", many(5, "/blog/", (_, n) => redirect(`/docs/${n}`)), undefined],
])("a section whose front page is open, and whose pages are %s", async (_, posts, count) => {
  const { findings } = await auditOf(blogOf(posts));
  expect(findings.find(({ id }) => id === "section-excluded")?.count).toBe(count);
});

test("nobody is told to link to the login that a page redirects to", async () => {
  expect(ids((await auditOf(blogOf({ "/blog/a": LOGIN }))).findings)).not.toContain("link-to-redirect");
});

const hidden = (path) => page(path, [], NOINDEX);

test.each([
  [{ ...many(5, "/p", hidden), ...many(3, "/open") }, "warning"],
  [{ ...many(5, "/p", hidden), ...many(5, "/open") }, "note"],
  [{ ...many(5, "/p", hidden), ...many(3, "/open"), ...many(6, "/tag/") }, "warning"],
  [many(4, "/p", hidden), "note"],
  [many(6, "/tag/", hidden), "note"],
])("noindex pages that are most of a small site are a warning (%#)", async (routes, severity) => {
  const { findings } = await auditOf(linked(routes));
  expect(findings.find(({ id }) => id === "noindex-pages").severity).toBe(severity);
});

test("a section whose pages all lead to a login needs no front page", async () => {
  const { findings } = await auditOf({ ...linked(many(5, "/blog/", () => LOGIN)), "/login/": page("login") });
  expect(ids(findings)).toContain("section-excluded");
});

test("a section is no less kept out where its front page is noindex too", async () => {
  const posts = many(5, "/blog/", hidden);
  const { findings } = await auditOf({ ...blogOf(posts), "/blog/": page("blog", Object.keys(posts), NOINDEX) });
  expect(findings.find(({ id }) => id === "section-excluded")?.count).toBe(5);
});

test("a noindex on the top page of a section is not blamed on staging", async () => {
  const routes = { "/": page("home", [], NOINDEX), "/posts/": page("posts", [], NOINDEX) };
  const fixAt = async (target) => (await auditOf(routes, { target })).findings[0].fix;
  expect(await fixAt(SITE)).toMatch(/staging/);
  expect(await fixAt(`${SITE}/posts/`)).not.toMatch(/staging/);
});

test("a page that lacks its content is not advised for the sitemap", async () => {
  const routes = { ...listed({ "/": page("home", ["/a/", "/b/"]) }), "/a/": page("a") };
  const { findings } = await auditOf({
    ...routes,
    "/b/": { ...page("b"), body: "<title>Index of /b/</title><h1>Index of /b/</h1>" },
  });
  expect(findings.find(({ id }) => id === "not-in-sitemap").occurrences.map(({ url }) => url)).toEqual([`${SITE}/a/`]);
});
