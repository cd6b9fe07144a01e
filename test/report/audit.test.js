import { expect, test } from "vitest";
import { auditSummary } from "../../src/report/audit.ts";
import { auditOf, fileOf, linked, many, SITE } from "../support/memory.js";
import { NOINDEX, page, sitemapIndex, urlset } from "../support/site.js";

const summaryOf = async (routes) => JSON.stringify(auditSummary(await auditOf(routes)));

test("each rule that blocks linked pages is named, with how many and which", async () => {
  const text = await summaryOf({
    ...linked(many(13, "/recipe-")),
    "/robots.txt": "User-agent: *\nDisallow: /recipe-1",
  });
  expect(text).toMatch(/Disallow: \/recipe-1.*"4".*\/recipe-1, \/recipe-10, \/recipe-11/);
  expect(await summaryOf(linked(many(3, "/recipe-")))).not.toContain("What robots.txt blocks");
});

test("a nofollow on the home page is given as the reason for no tick", async () => {
  const text = await summaryOf({ "/": page("home", [`${SITE}/a`], '<meta name="robots" content="nofollow">') });
  expect(text).toContain("The home page is nofollow");
});

test.each([
  ["/tag/", "note"],
  ["/posts/", "warning"],
])("many noindex pages under %s are a %s", async (prefix, severity) => {
  const { findings } = await auditOf(linked(many(15, prefix, (path) => page(path, [], NOINDEX))));
  expect(findings.find(({ id }) => id === "noindex-pages").severity).toBe(severity);
});

test("a sitemap that a stopped crawl did not come to is no warning", async () => {
  const routes = { "/": page("home"), "/sitemap.xml": sitemapIndex([`${SITE}/a.xml`]), "/a.xml": urlset([`${SITE}/`]) };
  const kept = (await auditOf(routes)).lines.slice(0, -1).filter((line) => !line.includes(`"key":"${SITE}/a.xml"`));
  const end = `${JSON.stringify({ type: "end", records: kept.length - 1, stopped: true })}\n`;
  const { findings, outcome } = await auditOf({}, { target: fileOf([...kept, end].join("")) });
  expect([findings.map(({ id }) => id), outcome]).toEqual([["no-robots-txt"], "incomplete"]);
});

test("a crawler that alone has blocked paths is not said to be let in like the rest", async () => {
  const text = await summaryOf({
    ...linked(many(3, "/posts/")),
    "/robots.txt": "User-agent: bingbot\nDisallow: /posts/",
  });
  expect(text).toContain("Blocked from some paths: Bingbot");
});

test.each([
  [NOINDEX, false],
  ["", true],
])("a blocked stylesheet counts only on a page that may be indexed (%#)", async (head, isFound) => {
  const login = page("login", [], `${head}<link rel="stylesheet" href="/admin/a.css">`);
  const { findings } = await auditOf({
    ...linked({ "/login": login }),
    "/robots.txt": "User-agent: *\nDisallow: /admin/",
  });
  expect(findings.some(({ id }) => id === "blocked-resource")).toBe(isFound);
});

test.each([
  (title) => `To read “${title}” you need an active plan. Choose one today, and get all of our guides.`,
  (title) => `Thanks for reading! If you liked ${title}, share it with your friends.`,
])("a pitch that quotes each post's title is no text of its own (%#)", async (pitch) => {
  const post = (path) => ({
    headers: { "content-type": "text/html" },
    body: `<title>Post ${path}</title><a href="/">Home</a><main><h1>Post ${path}</h1><p>${pitch(`Post ${path}`)}</p></main>`,
  });
  expect((await auditOf(linked(many(8, "/p", post)))).findings.map(({ id }) => id)).toContain("no-own-text");
});

test("pages with hreflang in the sitemap are copies unless they are versions of each other", async () => {
  const entry = (path, versions) =>
    `<url><loc>${SITE}${path}</loc>${versions.map((href, at) => `<xhtml:link rel="alternate" hreflang="${["en", "en-GB"][at]}" href="${SITE}${href}"/>`).join("")}</url>`;
  const entries = [
    ["/a", "/gb/a"],
    ["/roses", "/gb/roses"],
  ].flatMap((both) => both.map((path) => entry(path, both)));
  const { states } = await auditOf({
    ...linked({ "/a": page("a"), "/gb/a": page("a"), "/roses": page("a"), "/gb/roses": page("roses") }),
    "/sitemap.xml": `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml">${entries.join("")}</urlset>`,
  });
  expect(states).toMatchObject({ "/a": "indexable", "/gb/a": "indexable", "/roses": "duplicate" });
});

test.each([
  [3, "It is uncertain whether 3 of 4 pages can be indexed"],
  [1, "2 of 2 pages can be indexed"],
])("with %i empty pages the headline is %j", async (empty, headline) => {
  expect(
    await summaryOf(linked(many(empty, "/a", (path) => ({ ...page(path), body: `<title>${path}</title>` })))),
  ).toContain(headline);
});
