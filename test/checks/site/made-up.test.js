import { expect, test } from "vitest";
import { runJob } from "../../../src/jobs/job.ts";
import { sitemapCheckJob } from "../../../src/jobs/sitemap/check.ts";
import { diffOf } from "../../support/diff.js";
import { auditOf, fileOf, listed, memoryWeb, SITE, statesByPath } from "../../support/memory.js";
import { html, page } from "../../support/site.js";

const errorAt = (path) => ({
  ...html(),
  body: `<title>Sayfa bulunamadı</title><a href="/">Ev</a><h1>Burada yok</h1><p>${path} burada değil.</p>`,
});
const routes = {
  ...listed({ "/a": page("a"), "/b": errorAt("/b") }),
  "*": (path) => ({ ...errorAt(path), status: 404 }),
};

test("a page that is the site's error page, sent with 200, is a soft 404 in an audit and its snapshot", async () => {
  const { pages, snapshot, findings } = await auditOf(routes);
  expect(statesByPath(pages)).toEqual({ "/": "indexable", "/a": "indexable", "/b": "soft-404" });
  expect(findings.find(({ id }) => id === "soft-404")).toMatchObject({ count: 1, url: `${SITE}/b` });
  expect((await auditOf({}, { target: snapshot })).pages).toEqual(pages);
});

test("so it is in a check of the sitemap", async () => {
  const { pages } = await runJob(sitemapCheckJob, { source: `${SITE}/sitemap.xml`, pages: 5 }, memoryWeb(routes).env);
  expect(statesByPath(pages)["/b"]).toBe("soft-404");
});

test("an error page that is the home page marks no page", async () => {
  const { pages } = await auditOf({ ...listed({ "/a": page("home") }), "*": { ...page("home"), status: 404 } });
  expect(pages.map(({ state }) => state)).not.toContain("soft-404");
});

test("two short pages are not alike for having no title", async () => {
  const bare = (text) => ({ ...html(), body: `<p>${text}</p>` });
  const { pages } = await auditOf({
    ...listed({ "/a": bare("Open on Sundays.") }),
    "*": { ...bare("Yok."), status: 404 },
  });
  expect(pages[1].state).toBe("indexable");
});

const titled = (title) => ({ ...html(), body: `<title>${title}</title><h1>${title}</h1><p>On ${title}.</p>` });
const LOST = titled("You wandered off the path");
const siteWith = (roses) => ({
  ...listed({
    "/about": titled("About"),
    "/posts/": titled("Posts"),
    "/posts/kale/": titled("Kale"),
    "/posts/mint/": titled("Mint"),
    "/posts/roses/": roses,
  }),
  "*": (path) => (path.startsWith("/posts/") ? LOST : { status: 404 }),
});

test.each([
  [LOST, "soft-404", 2],
  [titled("Thorns"), "indexable", 2],
  [titled("Roses"), "indexable", 1],
])("a section may answer for missing pages by itself (%#)", async (roses, state, asked) => {
  const { states, requests, snapshot } = await auditOf(siteWith(roses));
  expect(states["/posts/roses/"]).toBe(state);
  expect(requests.filter((path) => path.includes("not-there"))).toHaveLength(asked);
  expect((await auditOf({}, { target: snapshot })).states).toEqual(states);
  const { pages } = await runJob(sitemapCheckJob, { source: SITE, pages: 9 }, memoryWeb(siteWith(roses)).env);
  expect(pages.find(({ url }) => url.endsWith("/roses/")).state).toBe(state);
});

test("that is no news against a snapshot that did not ask in the section", async () => {
  const kept = (await auditOf(siteWith(LOST))).lines.filter((line) => !/posts\/canicrawl|"type":"end"/.test(line));
  const early = fileOf(`${kept.join("")}{"type":"end","records":${kept.length - 1}}\n`);
  expect(await diffOf(early, siteWith(LOST))).toMatchObject({ pages: [], findings: [] });
});
