import { describe, expect, test } from "vitest";
import { SITEMAP_LIMITS } from "../../src/core/limits.ts";
import { homeAt } from "../../src/crawl/sitemap-walk.ts";
import { runJob } from "../../src/jobs/job.ts";
import { sitemapCheckJob } from "../../src/jobs/sitemap/check.ts";
import { ids, star } from "../support/fixtures.js";
import { crawlOf, DROP, fileOf, many, memoryWeb, on, SITE } from "../support/memory.js";
import { html, numbered, page, redirect, sitemapIndex, urlset } from "../support/site.js";

const WWW = "https://www.a.test";
const OTHER = "https://b.test";
const ONE = urlset(["{origin}/a"]);

async function check(routes, { source = SITE, maxUrls, ...input } = {}) {
  const [{ env, ...log }, rows] = [memoryWeb(routes), []];
  const report = await runJob(
    sitemapCheckJob,
    { source, ...input },
    { ...env, maxUrls, rows: (more) => void rows.push(...more) },
  );
  return { ...report, ...log, rows, read: report.files.map(({ url }) => url.replace(SITE, "")) };
}

const placesOf = ({ findings }) =>
  findings.map(({ id, occurrences: [{ url, file, line }] }) => [id, url, file, line].join(" ").replaceAll(SITE, ""));

describe("indexes", () => {
  const chain = (length) => ({
    ...many(length, "/i", (_, n) => sitemapIndex([`{origin}/i${n + 1}`])),
    [`/i${length}`]: ONE,
  });

  test("a flat one has no finding, and a nested or circular one is reported where it is listed", async () => {
    const at = { source: `${SITE}/i0` };
    expect(await check(chain(1), at)).toMatchObject({ findings: [], complete: true, urls: 1, omissions: [] });
    expect(placesOf(await check(chain(2), at))).toEqual([expect.stringMatching(/^nested-index \/i1 \/i0 \d+$/)]);
    const circle = await check({ "/i0": sitemapIndex(["{origin}/i0"]) }, at);
    expect(placesOf(circle)).toEqual([expect.stringMatching(/^circular-index \/i0 \/i0 \d+$/)]);
  });

  test("what lies past the limit of levels is unjudged", async () => {
    const at = { source: `${SITE}/i0` };
    expect(await check(chain(3), at)).toMatchObject({ urls: 1, complete: true });
    expect(await check(chain(4), at)).toMatchObject({
      urls: 0,
      complete: false,
      notChecked: [`${SITE}/i4`],
      omissions: [
        {
          kind: "unjudged",
          cause: "limit",
          count: 1,
          unit: "sitemap",
          reason: "Not checked: 1 listed sitemap, past this check's limits of 2,000 files and 3 levels of index.",
        },
      ],
    });
  });

  test("so is what lies past the limit of files, in an index or in robots.txt", async () => {
    const urls = numbered(SITEMAP_LIMITS.files + 1, (n) => `${SITE}/s${n}`);
    const any = { "*": (path) => urlset([`${SITE}/p${path}`]) };
    const indexed = await check({ ...any, "/robots.txt": "", "/sitemap.xml": sitemapIndex(urls) });
    const named = await check({ ...any, "/robots.txt": urls.map((url) => `Sitemap: ${url}\n`).join("") });
    expect([indexed.notChecked, named.notChecked, named.complete]).toEqual([urls.slice(-2), urls.slice(-1), false]);
    expect([indexed.files.length, named.files.length]).toEqual([SITEMAP_LIMITS.files, SITEMAP_LIMITS.files]);
  });

  test("past the limit of URLs, a file is cut off and the next is not read", async () => {
    const routes = {
      "/sitemap.xml": sitemapIndex(["{origin}/i", "{origin}/1"]),
      "/i": sitemapIndex(["{origin}/2"]),
      "/2": ONE,
    };
    const report = await check({ ...routes, "/1": urlset(numbered(3, (n) => `{origin}/p${n}`)) }, { maxUrls: 2 });
    expect([report.urls, report.requests.includes("/2"), report.notChecked]).toEqual([2, false, []]);
    expect(report.omissions).toMatchObject([
      { cause: "unread", examples: [`${SITE}/1`], reason: expect.stringMatching(/past its limit of 2 URLs/) },
      { kind: "unjudged", cause: "limit", reason: "Not checked: the limit of URLs was reached before this file." },
    ]);
  });

  test("an entry with no URL leaves the check incomplete", async () => {
    expect((await check({ "/sitemap.xml": sitemapIndex(["a.xml"]) })).complete).toBe(false);
    expect((await check({ "/sitemap.xml": urlset(["a"]) })).complete).toBe(true);
  });
});

describe("where a check starts", () => {
  test("a Sitemap line that is no full URL is unjudged, once", async () => {
    const report = await check({
      "/robots.txt": `Sitemap: /a.xml\nSitemap: ${SITE}/b.xml\nSitemap: ${SITE}/c.xml`,
      "/b.xml": ONE,
      "/c.xml": urlset(["{origin}/c"]),
    });
    expect([report.read, report.omissions]).toMatchObject([
      ["/b.xml", "/c.xml"],
      [
        {
          kind: "unjudged",
          cause: "relative",
          count: 1,
          reason: expect.stringMatching(/^robots.txt also names "\/a.xml"/),
        },
      ],
    ]);
  });

  test("the URL of robots.txt stands for the site", async () => {
    const routes = { "/robots.txt": `Sitemap: ${SITE}/b.xml`, "/b.xml": ONE, "/sitemap.xml": ONE };
    expect((await check(routes, { source: `${SITE}/robots.txt` })).read).toEqual(["/b.xml"]);
  });

  test("a site under a path adds its own sitemap to its host's, unless robots.txt names one there", async () => {
    const site = (...named) => ({
      ...Object.fromEntries(["/s.xml", "/docs/n.xml", "/docs/sitemap.xml"].map((path) => [path, ONE])),
      "/robots.txt": named.map((path) => `Sitemap: ${SITE}${path}\n`).join(""),
      "/docs/": page("docs"),
    });
    const read = async (routes) => (await check(routes, { source: `${SITE}/docs/` })).read;
    expect(await read(site("/s.xml"))).toEqual(["/s.xml", "/docs/sitemap.xml"]);
    expect(await read(site("/s.xml", "/docs/n.xml"))).toEqual(["/s.xml", "/docs/n.xml"]);
    expect(await read({ ...site("/s.xml"), "/docs/sitemap.xml": redirect("/docs/") })).toEqual(["/s.xml"]);
  });

  test("a sitemap that was named and gives no answer is an error, but one that refuses us is a finding", async () => {
    const at = { source: `${SITE}/s/` };
    await expect(check({ "/s/": DROP }, at)).rejects.toThrow(/it was dropped/);
    expect(ids((await check({ "/s/": { status: 500 } }, at)).findings)).toEqual(["fetch-failed"]);
    expect((await check({ "/s/": { fails: "challenged" } }, at)).files).toHaveLength(1);
    expect((await check({ "/s/": sitemapIndex(["{origin}/s/1"]), "/s/1": DROP }, at)).files).toHaveLength(2);
  });

  test("a crawl takes a broken /sitemap.xml for one, and the page that every URL gets for none", async () => {
    const summaryOf = async (route) => (await crawlOf({ "*": page("home"), "/sitemap.xml": route })).listing.summary;
    expect([await summaryOf(html()), (await summaryOf("<urlset><url>")).files.length]).toEqual([null, 1]);
  });
});

describe("origins", () => {
  test("a site whose robots.txt has moved to www lists its pages there", async () => {
    const routes = {
      "/robots.txt": redirect("/r"),
      "/r": redirect(`${WWW}/robots.txt`),
      [`${WWW}/robots.txt`]: `${star("Disallow: /x")}Sitemap: ${OTHER}/s.xml`,
      [`${OTHER}/s.xml`]: urlset([`${WWW}/a`, `${WWW}/x`]),
    };
    expect(await check(routes)).toMatchObject({
      judged: 2,
      findings: [{ id: "blocked-url", occurrences: [{ url: `${WWW}/x` }] }],
    });
  });

  test("a sitemap on another host is held against that host's robots.txt, and its URLs against the site's", async () => {
    const routes = {
      "/robots.txt": star("Disallow: /x"),
      ...on(OTHER, { "/robots.txt": star("Disallow: /d/i"), "/d/i": sitemapIndex([`${SITE}/s`]) }),
      "/s": urlset([`${SITE}/x`]),
    };
    const { findings } = await check(routes, { source: `${OTHER}/d/i`, origin: SITE });
    expect(ids(findings).sort()).toEqual(["blocked-url", "sitemap-blocked"]);
  });

  test("a redirect is recorded, and a blocked hop is not forgotten at the next", async () => {
    const report = await check({
      "/robots.txt": star("Disallow: /sitemap"),
      "/sitemap.xml": redirect("/s"),
      "/s": ONE,
    });
    expect(report.files).toEqual([
      {
        url: `${SITE}/sitemap.xml`,
        kind: "urlset",
        entries: 1,
        redirects: [{ url: `${SITE}/sitemap.xml`, status: 301, to: `${SITE}/s` }],
      },
    ]);
    expect(placesOf(report)).toContainEqual(expect.stringMatching(/^sitemap-blocked \/sitemap.xml \/sitemap.xml/));
    expect((await check({ "/sitemap.xml": ONE })).files[0]).not.toHaveProperty("redirects");
  });

  test("URLs of an origin whose robots.txt was not read are unjudged, and get no page check", async () => {
    const report = await check({ "/sitemap.xml": urlset([`${OTHER}/a`]) }, { pages: 5 });
    expect([report.pages, report.omissions]).toMatchObject([
      [],
      [
        {
          cause: "uncovered",
          unit: "URL",
          reason: expect.stringMatching(/^1 URL could not be held against robots.txt/),
        },
      ],
    ]);
  });

  test("in a file, the first URL sets the site, and no robots.txt is needed", async () => {
    const report = await check({}, { source: fileOf(urlset(["a", `${SITE}/d/a`, `${SITE}/b`]), "s.xml") });
    expect([ids(report.findings), report.judged, report.urls]).toEqual([["relative-url"], 0, 3]);
  });
});

describe("findings", () => {
  test("each place is a row, and a finding lists its first ten lines in its first file", async () => {
    const blocked = (name, length) => numbered(length, (n) => `{origin}/x${name}${n}\n`).join("");
    const routes = (first) => ({
      "/robots.txt": `${star("Disallow: /x")}Sitemap: ${SITE}/1\nSitemap: ${SITE}/2`,
      "/1": blocked("a", first),
      "/2": blocked("b", 5),
    });
    const report = await check(routes(2));
    expect(report.findings).toMatchObject([{ id: "blocked-url", file: `${SITE}/1`, lines: [1, 2], count: 7 }]);
    expect([report.rows.length, report.rows[0], report.steps.at(-1)]).toMatchObject([
      7,
      { id: "blocked-url", url: `${SITE}/xa0`, line: 1, blockedBy: { line: 2 } },
      "Read 7 URLs",
    ]);
    expect((await check(routes(12))).findings[0].lines).toHaveLength(10);
    expect((await check(routes(2), { ignore: ["blocked-url"] })).rows).toEqual([]);
  });

  test("a URL that is listed twice gets one page check", async () => {
    const { pages } = await check(
      { "/sitemap.xml": urlset(["{origin}/a", "{origin}/a"]), "/a": page("a") },
      { pages: 5 },
    );
    expect(pages).toHaveLength(1);
  });

  test("more than 1,000 news entries are too many, whatever other entries there are", async () => {
    const news = '<n:news xmlns:n="http://www.google.com/schemas/sitemap-news/0.9"></n:news>';
    const image = '<i:image xmlns:i="http://www.google.com/schemas/sitemap-image/1.1"></i:image>';
    const isTooMany = async (length) => {
      const entries = numbered(length + 5, (n) => `<loc>{origin}/${n}</loc>${n < 5 ? image : news}`);
      return ids((await check({ "/sitemap.xml": urlset(entries) })).findings).includes("too-many-urls");
    };
    expect([await isTooMany(1000), await isTooMany(1001)]).toEqual([false, true]);
  });
});

test.each([
  ["<urlset><url><loc>/a</loc></url></urlset>", undefined],
  ["<sm:sitemapindex></sm:sitemapindex>", undefined],
  ["<feed></feed>", undefined],
  ["<feedback>Tell us</feedback>", "/list/"],
  ["<p>A list</p>", "/list/"],
])("a folder's URL that sends %s as HTML is the home page at %s", async (body, expected) => {
  const { env } = memoryWeb({ "/list/": { body, headers: { "content-type": "text/html" } } });
  expect((await homeAt(env.web.live, new URL(`${SITE}/list/`)))?.pathname).toBe(expected);
});

const plainText = (body) => ({ headers: { "content-type": "text/plain" }, body });

test.each([
  ["/docs/index.htm", { "/docs/": page("docs") }, "/docs/"],
  ["/index.php/docs/", { "/index.php/docs/": page("docs") }, "/index.php/docs/"],
  ["/v1.2/", { "/v1.2/": page("docs") }, "/v1.2/"],
  ["/map.xml", { "/map.xml": redirect("/docs/"), "/docs/": page("docs") }],
  ["/docs", { "/docs": redirect("/docs/"), "/docs/": page("docs") }, "/docs/"],
  ["/docs", { "/docs": page("docs") }],
  ["/docs", { "/docs": redirect("/") }],
  ["/docs/", { "/docs/": redirect("/") }, "/docs/"],
  ["/docs/", { "/docs/": { fails: "unreachable" } }],
  ["/docs/", { "/docs/": redirect("/list.xml") }],
  ["/docs/", { "/docs/": redirect("/list.xml.html") }, "/docs/"],
  ["/docs/", { "/docs/": redirect("https://b.test/rss") }],
  ["/docs/", { "/docs/": redirect("https://b.test/feed/back/") }, "/docs/"],
  ["/a/", { "/a/": redirect("/b/"), "/b/": redirect("/a/") }],
  ["/docs/", { "/docs/": plainText("http://a.test/") }],
  ["/docs/", { "/docs/": plainText("/a\n".repeat(100)) }],
  ["/docs/", { "/docs/": plainText("See http://a.test/") }, "/docs/"],
])("the typed path %s names a part of the site, and no sitemap (%#)", async (path, routes, part) => {
  expect((await homeAt(memoryWeb(routes).env.web.live, new URL(SITE + path)))?.pathname).toBe(part);
});

test("a guessed sitemap that gets a slash and a page, as any URL does, is simply not there", async () => {
  const any = (path) => (path.endsWith("/") ? page("home") : redirect(`${path}/`));
  const { listing } = await crawlOf({ "/robots.txt": "", "*": any });
  expect(listing.summary).toBeNull();
});

test.each(["/v/1.2", "/node.js"])("%s names a part of a site if it redirects to a folder", async (path) => {
  const routes = { [path]: { status: 301, headers: { location: `${path}/` } }, [`${path}/`]: page("docs") };
  expect((await homeAt(memoryWeb(routes).env.web.live, new URL(SITE + path)))?.pathname).toBe(`${path}/`);
});
