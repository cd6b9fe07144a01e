import { expect, test } from "vitest";
import { runJob } from "../../../src/jobs/job.ts";
import { sitemapCheckJob } from "../../../src/jobs/sitemap/check.ts";
import { listed, memoryWeb, SITE } from "../../support/memory.js";
import { html, numbered } from "../../support/site.js";

test.each([
  [{}, "clean", "!"],
  [{ failOn: "note" }, "found", "✗"],
  [{ failOn: "warning" }, "found", "✗"],
  [{ failOn: "warning", ignore: ["missing-title"] }, "clean", "✓"],
])("a listed page's own warning, with %j", async (options, outcome, mark) => {
  const { env } = memoryWeb(listed({ "/a": { ...html(), body: "<h1>Teapots</h1><p>They keep tea warm." } }));
  expect(await runJob(sitemapCheckJob, { source: SITE, pages: 5, ...options }, env)).toMatchObject({ outcome, mark });
});

test("a listed page's findings that are ignored are counted", async () => {
  const { env } = memoryWeb(listed({ "/a": { ...html(), body: "<h1>Teapots</h1><p>They keep tea warm." } }));
  expect((await runJob(sitemapCheckJob, { source: SITE, pages: 5, ignore: ["missing-title"] }, env)).ignored).toBe(1);
});

test.each([
  [4, "note"],
  [5, "warning"],
])("%i listed posts with no body are a %s, as in an audit", async (length, severity) => {
  const post = (n) => [`/${n}`, html("", `<h1>Post ${n}</h1><div class="entry-content"></div>`)];
  const { env } = memoryWeb(listed(Object.fromEntries(numbered(length, post))));
  const { findings } = await runJob(sitemapCheckJob, { source: SITE, pages: 10 }, env);
  expect(findings.find(({ id }) => id === "page-lacks-content").severity).toBe(severity);
});
