// Which stylesheets and scripts a crawl asks for, and what it keeps of their answers.

import { expect, test } from "vitest";
import { CRAWL_LIMITS } from "../../src/core/limits.ts";
import { star } from "../support/fixtures.js";
import { crawlOf, folderOf, linked, pathIn, SITE } from "../support/memory.js";
import { html, numbered, redirect } from "../support/site.js";

const script = (src, type = "") => `<script type="${type}" src="${src}"></script>`;
const resourcesOf = async (routes, options) => {
  const { resources } = await crawlOf(routes, { asksForResources: true, render: false, ...options });
  return Object.fromEntries(resources.map(({ url, ...rest }) => [pathIn(url), rest]));
};

const REFUSED = 'is sent as "text/plain", which a browser refuses';

test("only the site's own scripts and stylesheets, on pages that answer 200", async () => {
  const routes = linked({
    "/a": html(script("https://b.test/x.js") + script("/_vercel/a.js"), '<img src="/a.png">'),
    "/partial": { ...html(script("/b.js")), status: 203 },
    "/moved": redirect("https://b.test/"),
    "https://b.test/": html(script(`${SITE}/c.js`)),
  });
  expect(Object.keys(await resourcesOf(routes))).toEqual(["/_vercel/a.js"]);
  expect(await resourcesOf(routes, { asksForResources: false })).toEqual({});
});

test("a module is refused for a type that a plain script gets away with", async () => {
  const plain = { headers: { "content-type": "text/plain" }, body: "1" };
  const head = script("/a.js") + script("data-:", "module") + script("/m.js", "module") + script("/n.js", "module");
  const found = await resourcesOf({ "/": html(head), "/a.js": plain, "/m.js": plain, "/n.js": { status: 204 } });
  expect(Object.values(found).map(({ answer }) => answer.failure)).toEqual([undefined, REFUSED, undefined]);
});

test("a redirect to another site, or to a blocked URL, is not followed", async () => {
  const routes = {
    "/": html(script("/a.js") + script("/b.js")),
    "/a.js": redirect("https://b.test/"),
    "/b.js": redirect("/x"),
    "/robots.txt": star("Disallow: /x"),
  };
  expect(Object.values(await resourcesOf(routes)).map(({ answer }) => answer)).toEqual([
    undefined,
    { failure: expect.stringMatching(/x, which is blocked by line 2/) },
  ]);
});

test("in a folder, only a host's rule can give a file a wrong type, and it is named", async () => {
  const files = {
    "index.html": html('<link rel="stylesheet" href="/a.css"><link rel="stylesheet" href="/b.txt">'),
    "a.css": "p{}",
    "b.txt": "p{}",
    "404.html": "",
    _headers: "/a.css\n  Content-Type: text/plain",
  };
  const found = await resourcesOf({}, { target: folderOf(files), as: SITE });
  expect(found["/a.css"].answer).toMatchObject({ failure: REFUSED, rule: { line: 2 } });
  expect(found["/b.txt"].answer.failure).toBeUndefined();
});

test("a live site is asked for only so many, and a folder for all", async () => {
  const home = html(numbered(CRAWL_LIMITS.resources + 1, (n) => script(`/${n}.js`)).join(""));
  const countOf = async (...given) => Object.keys(await resourcesOf(...given)).length;
  expect(await countOf({ "/": home })).toBe(CRAWL_LIMITS.resources);
  expect(await countOf({}, { target: folderOf({ "index.html": home }) })).toBe(CRAWL_LIMITS.resources + 1);
});
