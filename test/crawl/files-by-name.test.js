import { expect, test } from "vitest";
import { runJob } from "../../src/jobs/job.ts";
import { pageJob } from "../../src/jobs/page/job.ts";
import { ids, star } from "../support/fixtures.js";
import { auditOf, crawlOf, DROP, memoryWeb, pathIn, SITE } from "../support/memory.js";
import { page, redirect, sitemapIndex, urlset } from "../support/site.js";

const MAP = urlset(["{origin}/"]);
const asked = async (routes, target) => {
  const { filesByName } = await crawlOf(
    { "/": page("home"), "http://a.test/": page("home"), ...routes },
    { isThorough: true, target },
  );
  return filesByName.map(({ url, refusal, closesSite }) => [pathIn(url), refusal, closesSite]);
};

test.each([
  [{ status: 500 }, [["/robots.txt", "answers 500", true]]],
  [{ status: 400 }, [["/robots.txt", "answers 400", false]]],
  [page("login"), [["/robots.txt", "sends a page of HTML", false]]],
  [{ status: 429, headers: { "retry-after": "9999" } }, [["/robots.txt", "answers 429", true]]],
  [DROP, [["/robots.txt", "gives no answer", true]]],
  [redirect("/login", 302), [["/robots.txt", "answers 302", false]]],
])("a robots.txt that is another for Googlebot's name (%#)", async (forGooglebot, expected) => {
  expect(await asked({ "/robots.txt": { body: star("Disallow: /x"), forGooglebot } })).toEqual(expected);
});

test("a robots.txt that is refused to us is not asked for again", async () => {
  expect(await asked({ "/robots.txt": { status: 403 } })).toEqual([]);
});

test("the files are asked for at the ends of their redirects, and of the sitemaps only those that were read", async () => {
  const routes = {
    "/robots.txt": redirect("/r1"),
    "/r1": redirect("/r2"),
    "/r2": redirect("/r3"),
    "/r3": ["/gone", "/s1", "/other"].map((path) => `Sitemap: ${SITE}${path}`).join("\n"),
    "/s1": redirect("/s2"),
    "/s2": redirect("/s3"),
    "/s3": redirect("/s4"),
    "/s4": { body: MAP, forGooglebot: { status: 503 } },
    "/other": MAP,
  };
  expect(await asked(routes)).toEqual([
    ["/r3", null, false],
    ["/s4", "answers 503", false],
    ["/other", null, false],
  ]);
});

test("of many sitemaps ten are asked for, from the first to the last", async () => {
  const paths = Array.from({ length: 30 }, (_, n) => `/s${n}`);
  const routes = { "/sitemap.xml": sitemapIndex(paths.map((path) => SITE + path)), "*": MAP, "/robots.txt": "" };
  const files = (await asked(routes)).slice(1).map(([path]) => path);
  expect([files.length, files[0], files.at(-1)]).toEqual([10, "/sitemap.xml", "/s29"]);
});

test("a sitemap on plain http is asked for too", async () => {
  const routes = { "http://a.test/sitemap.xml": { body: MAP, forGooglebot: { status: 404 } } };
  expect(await asked(routes, "http://a.test")).toContainEqual(["/sitemap.xml", "answers 404", false]);
});

const OURS = ["/", "/a", "/b", "/c", "/d"].map((path) => SITE + path);

test.each([
  [urlset([`${SITE}/pills-1`, `${SITE}/pills-2`]), `sends other URLs, such as ${SITE}/pills-1,`],
  [DROP, "gives no answer"],
  [urlset([]), "sends 0 of the 5 URLs"],
  [urlset(OURS.slice(0, 2)), "sends 2 of the 5 URLs"],
  [urlset([`${SITE}/new`, ...OURS.toReversed()]), null],
])("a sitemap that has other entries for Googlebot's name (%#)", async (forGooglebot, refusal) => {
  const files = await asked({ "/sitemap.xml": { body: urlset(OURS), forGooglebot } });
  expect(files.at(-1)).toEqual(["/sitemap.xml", refusal, false]);
});

test.each([
  [{ status: 403 }, ["differs-by-user-agent"]],
  [DROP, ["differs-by-user-agent"]],
  [undefined, []],
])("the most used stylesheets are asked for by name, with no render (%#)", async (forGooglebot, found) => {
  const style = { headers: { "content-type": "text/css" }, body: "p {}", forGooglebot };
  const head = '<link rel="stylesheet" href="/first.css"><link rel="stylesheet" href="/a.css">';
  const routes = { "/": page("home", [], head), "/first.css": { ...style, forGooglebot: undefined }, "/a.css": style };
  const { findings, snapshot, requests } = await auditOf(routes);
  const warnings = (all) => ids(all.filter(({ severity }) => severity !== "note"));
  expect([warnings(findings), requests.includes("/a.css")]).toEqual([found, found.length > 0]);
  expect(warnings((await auditOf({}, { target: snapshot })).findings)).toEqual(found);
  const pages = [];
  await runJob(pageJob, { urls: [SITE] }, { ...memoryWeb(routes).env, rows: (rows) => pages.push(...rows) });
  expect(warnings(pages[0].findings)).toEqual(found);
});
