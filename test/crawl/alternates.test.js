import { expect, test } from "vitest";
import { runJob } from "../../src/jobs/job.ts";
import { sitemapCheckJob } from "../../src/jobs/sitemap/check.ts";
import { siteSitemapJob } from "../../src/jobs/sitemap/from-site.ts";
import { diffOf } from "../support/diff.js";
import { auditOf, fileOf, memoryWeb, SITE } from "../support/memory.js";
import { page, redirect, urlset } from "../support/site.js";

const link = (code, url) =>
  `<x:link xmlns:x="http://www.w3.org/1999/xhtml" rel="alternate" hreflang="${code}" href="${url}"/>`;
const SITEMAP = urlset([
  `<loc>${SITE}/</loc>${link("en", `${SITE}/`)}${link("de", `${SITE}/de?a&amp;b`)}${link("fr", "https://b.test/")}${link("x-default", `${SITE}/any`)}`,
]);
const siteWith = (german) => ({
  "/": page("home"),
  "/any": redirect("/", 302),
  "/de?a&b": german,
  "/sitemap.xml": SITEMAP,
});
const [SOUND, DEAD] = [siteWith(page("Deutsch")), siteWith({ status: 404 })];
const targets = ({ findings }) => findings.flatMap(({ id, message }) => (id === "hreflang-target" ? message : []));

test.each([
  [SOUND, []],
  [DEAD, [`An hreflang link names ${SITE}/de?a&b, which answers 404.`]],
])("a version that only a sitemap's hreflang link names is asked for (%#)", async (routes, expected) => {
  const audit = await auditOf(routes);
  const checked = await runJob(sitemapCheckJob, { source: SITE, pages: 5 }, memoryWeb(routes).env);
  const replayed = await auditOf({}, { target: audit.snapshot });
  expect([audit, checked, replayed].map(targets)).toEqual([expected, expected, expected]);
});

test("its loss is news, unless the earlier snapshot did not ask for it", async () => {
  expect(targets(await diffOf(SOUND, DEAD))).toHaveLength(1);
  const kept = (await auditOf(DEAD)).lines.slice(0, -1).filter((line) => !line.includes(`"key":"${SITE}/de`));
  const early = fileOf([...kept, `${JSON.stringify({ type: "end", records: kept.length - 1 })}\n`].join(""));
  expect(targets(await diffOf(early, DEAD))).toEqual([]);
});

test.each([
  [SOUND, ["en", "de", "fr", "x-default"]],
  [DEAD, ["en", "fr", "x-default"]],
])("a built sitemap keeps only the links that do not lead to a dead version (%#)", async (routes, codes) => {
  let xml;
  const save = (_, bytes) => (xml = Buffer.from(bytes).toString());
  const { notices } = await runJob(
    siteSitemapJob,
    { target: SITE, earlier: [fileOf(SITEMAP)], save },
    memoryWeb(routes).env,
  );
  expect([xml.match(/(?<=hreflang=")[^"]*/g), notices.length]).toEqual([codes, 4 - codes.length]);
});

test("an entry that has moved keeps its priority, its date and its links at the new URL", async () => {
  const entry = `<loc>${SITE}/a</loc><lastmod>2020-01-01</lastmod><priority>0.8</priority>${link("en", `${SITE}/a`)}`;
  const routes = { "/": page("home"), "/a": redirect("/a/"), "/a/": page("a"), "/old": redirect("/") };
  const earlier = [fileOf(urlset([entry, `<loc>${SITE}/old</loc><priority>0.1</priority>`]))];
  let xml;
  await runJob(
    siteSitemapJob,
    { target: SITE, earlier, save: (_, bytes) => (xml = Buffer.from(bytes).toString()) },
    memoryWeb(routes).env,
  );
  expect(xml).toMatch(/\/a\/<\/loc><lastmod>2020-01-01<\/lastmod><priority>0.8<.* href="[^"]*\/a\/"/);
  expect(xml).not.toContain("0.1");
});
