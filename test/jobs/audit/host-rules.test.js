import { expect, test } from "vitest";
import { MADE_UP_PATH } from "../../../src/core/url.ts";
import { pagesAt } from "../../support/hosts.js";
import { auditOf, fileOf, folderOf, SITE } from "../../support/memory.js";
import { NOINDEX, page, redirect } from "../../support/site.js";

async function hostFindings(files, hostedOn) {
  const { findings } = await auditOf({}, { target: folderOf(files), as: SITE, hostedOn });
  return findings.filter(({ id }) => id === "host-rule").map(({ message }) => message);
}

test("an app on Cloudflare Pages is not told to add the 404.html that would end its routes", async () => {
  const shell = '<!doctype html><title>App</title><div id="app"></div><script src="/app.js"></script>';
  expect(await hostFindings({ "index.html": shell, "app.js": "" }, "cloudflare-pages")).toEqual([]);
  expect(await hostFindings({ "index.html": page("home") }, "cloudflare-pages")).toEqual([
    expect.stringMatching(/^There is no 404.html/),
  ]);
});

test("each rule that leads to a 404 has its target named", async () => {
  const files = { "index.html": page("home"), _redirects: "/a /gone 301\n/b /lost 301" };
  expect(await hostFindings(files, "netlify")).toEqual([expect.stringMatching(/gone/), expect.stringMatching(/lost/)]);
});

test("each line that Workers refuses has its own reason", async () => {
  const files = { "index.html": page("home"), _redirects: "/a b 301\n/c / 410" };
  expect(await hostFindings(files, "cloudflare-workers")).toEqual([
    expect.stringMatching(/its target starts/),
    expect.stringMatching(/its status/),
  ]);
});

test("links that leave out .html are told so, where the host does not add it", async () => {
  const files = { "index.html": page("home", ["/a", "/gone"]), "a.html": page("a") };
  expect(await hostFindings(files, "vercel")).toEqual([expect.stringMatching(/\/a answers 404.*cleanUrls/)]);
  expect(await hostFindings(files, "single-page")).toEqual([expect.stringMatching(/\/a gets the home page/)]);
  expect(await hostFindings(files, "netlify")).toEqual([]);
});

test.each([
  ["/old /closed 301", "", /\/old redirects to a URL that is noindex/],
  ["/old /new 301", "Disallow: /new", /\/old redirects to a URL that is blocked by line 2/],
  ["/old /new 301", "Disallow: /old", /\/old is blocked by line 2 of robots.txt, so Google does not see its redirect/],
  ["/old /a 301\n/a /b 301\n/b /c 301\n/c /new 301", "", /\/old takes 4 redirects/],
  ["/old /new 301", "", undefined],
  ["/old /closed 302", "", undefined],
  ["/old /login 301", "", undefined],
  ["/old /new 301", "Disallow: /old\nDisallow: /new", undefined],
  ["/go/x https://b.test/ 301\n/admin /new 301", "Disallow: /go/\nDisallow: /admin", undefined],
])("the old URL of %j is followed, though no link leads to it (%j)", async (_redirects, rules, message) => {
  const closed = page("closed", [], NOINDEX);
  const files = { ...pagesAt("index.html", "new.html"), "closed.html": closed, "login.html": closed };
  const robots = { "robots.txt": `User-agent: *\n${rules}` };
  expect(await hostFindings({ ...files, ...robots, _redirects }, "netlify")).toEqual(
    message ? [expect.stringMatching(message)] : [],
  );
});

test.each([
  ["/a /b /c /d /home", []],
  ["/a /b /c /d /e", [expect.stringMatching(/^5 rules send old pages to the home page/)]],
])("rules that send %s to the home page give %j", async (paths, wanted) => {
  const _redirects = paths.replace(/\S+ ?/g, "$& / 301\n");
  expect(await hostFindings({ ...pagesAt("index.html"), _redirects }, "netlify")).toEqual(wanted);
});

test.each([
  ["/* /index.html", [["_redirects", expect.stringMatching(/give it the status 200/)]]],
  ["/* /a 301", [["_redirects", expect.stringMatching(/^Answer 404/)]]],
  ["/* /404.html 404", []],
])("where %s takes every missing URL, the soft 404s are %j", async (_redirects, wanted) => {
  const target = folderOf({ ...pagesAt("index.html", "a.html", "404.html"), _redirects });
  const { findings } = await auditOf({}, { target, as: SITE, hostedOn: "netlify" });
  expect(findings.filter(({ id }) => id === "soft-404").map(({ file, fix }) => [file.slice(5), fix])).toEqual(wanted);
});

test.each([
  [500, 1],
  [503, 0],
])("a server that answers %i for a missing URL has %i soft 404", async (status, length) => {
  const { findings } = await auditOf({ "/": page("home"), [`/${MADE_UP_PATH}`]: { status } });
  expect(findings.filter(({ id }) => id === "soft-404")).toHaveLength(length);
});

test("a folder with no index page is not blamed on a firewall", async () => {
  const target = folderOf({ "index.html": page("home", ["/a/"]), "a/b.html": page("b") });
  const { pages } = await auditOf({}, { target, as: SITE, hostedOn: "single-page" });
  expect(pages[1]).toMatchObject({ status: 403, nextStep: expect.stringMatching(/^Give the folder an index/) });
});

test("a URL of the user's list that loops takes the tick away", async () => {
  const routes = { "/": page("home"), "/a": redirect("/a") };
  const { mark, failedInList } = await auditOf(routes, { list: { source: fileOf(`${SITE}/\n${SITE}/a`) } });
  expect([mark, failedInList]).toEqual(["!", [`${SITE}/a`]]);
});
