// What all jobs share: their input, one fetch for each URL, and folding.

import { auditSite, checkPages, checkSitemap, createGate, fetchRobots, testUrls } from "canicrawl/node";
import { expect, test } from "vitest";
import { Lru } from "../../src/core/lru.ts";
import { chunksOf, readUpTo } from "../../src/core/streams.ts";
import { Meter } from "../../src/server/metered.ts";
import { ids, site, star } from "../support/fixtures.js";
import { html, redirect, sitemapIndex, urlset } from "../support/site.js";

const options = { allowPrivate: true };
const pageOn = async (routes) => (await checkPages([`${(await site(routes)).origin}/`], options))[0];

test.each([
  () => checkPages(["a.test"], { crawler: "search" }),
  () => checkSitemap("a.test", { crawler: "ai" }),
  async () => createGate({ crawler: "search" }),
  () => checkPages("a.test"),
  () => checkPages([7]),
  () => checkPages(["a.test"], null),
  () => testUrls(["a.test"], { crawlers: "GPTBot" }),
  () => fetchRobots(undefined),
  () => fetchRobots("a.test", { timeout: "3" }),
  () => checkSitemap("a.test", { pages: -1 }),
  () => auditSite({}),
  () => auditSite("a.test", { ignore: ["no-such-id"] }),
  async () => createGate({ crawler: 7 }),
])("a wrong argument is a typed error: %s", async (call) => {
  await expect(call()).rejects.toMatchObject({ name: "CanicrawlError", code: "invalid-input" });
});

test("a canonical's target is fetched once, however often it is named or asked about", async () => {
  const copy = html('<link rel="canonical" href="{origin}/main">');
  const target = await site({ "/a": copy, "/b": copy, "/main": html() });
  await checkPages(
    ["/a", "/main", "/b"].map((path) => target.origin + path),
    options,
  );
  expect([target.hits("/main"), target.hits("/robots.txt")]).toEqual([1, 1]);
});

test("a 204 is no page, an attribute voids a canonical, and nofollow is read", async () => {
  expect((await pageOn({ "/": { status: 204 } })).reason).toBe("http-error");
  expect((await pageOn({ "/": html('<link rel="canonical" href="/b" hreflang="en">') })).reason).toBe("ok");
  expect((await pageOn({ "/": html('<meta name="robots" content="nofollow">') })).directives.nofollow).toBe(true);
});

test("only one cause folds: each kind of resource and each source of noindex is named", async () => {
  const head =
    '<link rel="stylesheet" href="/x/a.css"><script src="/x/a.js"></script><script src="/x/b.js"></script><meta name="robots" content="noindex">';
  const { findings, summary } = await pageOn({
    "/robots.txt": star("Disallow: /x/"),
    "/": html(head, "", [["x-robots-tag", "noindex"]]),
  });
  expect(findings.map(({ id, count }) => [id, count])).toEqual([
    ["blocked-resource", 1],
    ["blocked-resource", 2],
  ]);
  expect(summary).toMatch(/X-Robots-Tag.*<meta/);
});

test("a 500 is not counted under 404, and each bad date keeps its URL", async () => {
  const entries = ["a", "b", "c"].map((path) => `<loc>{origin}/${path}</loc><lastmod>${path}</lastmod>`);
  const { origin } = await site({ "/sitemap.xml": urlset(entries), "/c": { status: 500 } });
  const { findings } = await checkSitemap(origin, { ...options, pages: 3 });
  expect(findings.map(({ id, occurrences }) => [id, occurrences.map(({ url }) => url.at(-1)).join("")])).toEqual([
    ["invalid-date", "abc"],
    ["page-not-indexable", "ab"],
    ["page-not-indexable", "c"],
  ]);
});

test("a redirect to a login page is named for robots.txt and for the sitemap", async () => {
  const login = redirect("/auth/login", 307);
  const { origin } = await site({ "/": html(), "/robots.txt": login, "/sitemap.xml": login, "/auth/login": html() });
  const { findings } = await auditSite(origin, options);
  expect(ids(findings.filter(({ message }) => message.includes("/auth/login")))).toEqual([
    "unsupported-format",
    "robots-unknown",
  ]);
});

const GOOGLE = "http://www.google.com/schemas/sitemap";
const video = (more) =>
  `<v:video xmlns:v="${GOOGLE}-video/1.1"><v:thumbnail_loc>https://a.test/t</v:thumbnail_loc><v:title>t</v:title><v:description>d</v:description><v:player_loc>https://a.test/p</v:player_loc>${more}</v:video>`;
const news = (language, date) =>
  `<n:news xmlns:n="${GOOGLE}-news/0.9"><n:publication><n:name>N</n:name><n:language>${language}</n:language></n:publication><n:publication_date>${date}</n:publication_date><n:title>t</n:title></n:news>`;

test.each([
  [
    video(
      '<v:duration>28800</v:duration><v:rating>4.2</v:rating><v:restriction relationship="allow">IE GB</v:restriction>',
    ),
    [],
  ],
  [video("<v:duration>28801</v:duration>"), ["invalid-value"]],
  [video("<v:rating>6</v:rating><v:live>true</v:live>"), ["invalid-value", "invalid-value"]],
  [video("<v:platform>web</v:platform>"), ["invalid-value"]],
  [video("<v:tag>a</v:tag>".repeat(33)), ["invalid-value"]],
  [video("<v:title>again</v:title><v:length>3</v:length>"), ["repeated-tag", "unknown-tag"]],
  [news("zh-tw", "2024-01-31T09:00:00Z"), []],
  [news("en-US", "2024"), ["invalid-value", "invalid-value"]],
  [
    `<i:image xmlns:i="https://www.google.com/schemas/sitemap-image/1.1"><i:loc>/a.png</i:loc></i:image>`,
    ["wrong-namespace", "invalid-value"],
  ],
  ['<x:link xmlns:x="http://www.w3.org/1999/xhtml" rel="alternate" hreflang="de" href="/de"/>', ["invalid-hreflang"]],
  ['<p:map xmlns:p="urn:other"><p:loc>anything</p:loc></p:map>', []],
  ["<lastmod>1969-12-31</lastmod>", ["invalid-date"]],
  ["<lastmod>1970-01-01</lastmod>", []],
])("an entry with %s", async (xml, wanted) => {
  const { origin } = await site({ "/sitemap.xml": urlset([`<loc>{origin}/</loc>${xml}`]) });
  expect(ids((await checkSitemap(origin, options)).findings)).toEqual(wanted);
});

test("another site's sitemap is out of scope, an empty news sitemap is a note, and a 500 blames no URL", async () => {
  const other = await site({ "/news.xml": urlset([]).replace(">\n</", ` xmlns:news="${GOOGLE}-news/0.9">\n</`) });
  const { origin, routes } = await site({ "/sitemap.xml": sitemapIndex([`${other.origin}/news.xml`]) });
  const severities = async () =>
    (await checkSitemap(origin, options)).findings.map(({ id, severity }) => `${id} ${severity}`);
  expect(await severities()).toEqual(["out-of-scope warning", "empty-sitemap note"]);
  Object.assign(routes, { "/sitemap.xml": urlset(["{origin}/a"]), "/robots.txt": { status: 500 } });
  expect(await severities()).toEqual(["robots-fails error"]);
});

test("the cache drops by weight, and a visitor's job by bytes", async () => {
  const cache = new Lru(10, 5);
  cache.set("a", 1, 3);
  cache.set("b", 2, 3);
  expect([cache.get("a"), cache.get("b")]).toEqual([undefined, 2]);
  const fetcher = new Meter().wrap((_, read) => read({ body: chunksOf(new Uint8Array(60 * 2 ** 20)) }));
  const download = () => fetcher(new URL("https://example.com/"), ({ body }) => readUpTo(body, Infinity));
  await download();
  await expect(download()).rejects.toMatchObject({ code: "server-limit" });
});

test("a lasting 429 is the page's own answer alone, and among many it is not checked", async () => {
  const { origin } = await site({ "/": { status: 429, headers: { "retry-after": "0" } }, "/b": html() });
  const [[alone], [among]] = [await checkPages([origin], options), await checkPages([origin, `${origin}/b`], options)];
  expect([alone.reason, among.reason]).toEqual(["http-error", "unreachable"]);
});

test("resources' robots.txt is read for 20 origins, and indexes for 3 levels", async () => {
  const others = await Promise.all(Array.from({ length: 22 }, () => site()));
  const { findings } = await pageOn({
    "/": html(others.map(({ origin }) => `<script src="${origin}/a.js"></script>`).join("")),
  });
  expect([ids(findings), others.filter(({ requests }) => requests.length).length]).toEqual([
    ["resources-not-checked"],
    19,
  ]);
  const chain = Object.fromEntries([0, 1, 2, 3, 4].map((n) => [`/${n}.xml`, sitemapIndex([`{origin}/${n + 1}.xml`])]));
  const { origin } = await site(chain);
  expect((await checkSitemap(`${origin}/0.xml`, options)).notChecked).toEqual([`${origin}/4.xml`]);
});

test("a blocked URL counts once, today is not the future, and ignored findings are counted", async () => {
  const today = `<loc>{origin}/b</loc><lastmod>${new Date().toISOString()}</lastmod>`;
  const { origin } = await site({
    "/robots.txt": star("Disallow: /a"),
    "/sitemap.xml": urlset(["{origin}/a", "{origin}/a", today]),
  });
  const { blocked, findings, ignored } = await checkSitemap(origin, { ...options, ignore: ["duplicate-url"] });
  expect([blocked.length, ids(findings), ignored]).toEqual([1, ["blocked-url"], 1]);
});
