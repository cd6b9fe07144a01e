import { expect, test } from "vitest";
import { runJob } from "../../src/jobs/job.ts";
import { sitemapCheckJob } from "../../src/jobs/sitemap/check.ts";
import { SITEMAP_CHECK } from "../../src/report/sitemap.ts";
import { listed, memoryWeb, SITE } from "../support/memory.js";
import { page } from "../support/site.js";

test.each([
  ["", "No problems: 2 URLs"],
  ["<script>start()</script>", "No problems in the HTML as served: 2 URLs"],
])("with %j and no rendering, the headline is %j", async (head, headline) => {
  const { env } = memoryWeb(listed({ "/a": page("a", [], head) }));
  const report = await runJob(sitemapCheckJob, { source: SITE, pages: 5, render: false }, env);
  expect(JSON.stringify(SITEMAP_CHECK.blocks(report))).toContain(headline);
});

test("a note on a sitemap does not keep a page's doubt out of the headline", async () => {
  const { env } = memoryWeb({
    ...listed({ "/a": { ...page("a"), body: '<title>a</title><div id="app"></div><script src="/a.js"></script>' } }),
    "/robots.txt": `Sitemap: ${SITE}/sitemap.xml\nSitemap: ${SITE}/news.xml`,
    "/news.xml": {
      body: '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"/>',
    },
  });
  const report = await runJob(sitemapCheckJob, { source: SITE, pages: 5, render: false }, env);
  expect(SITEMAP_CHECK.blocks(report)[0].text).toBe("1 note, and 1 page is in doubt: 2 URLs in 2 files");
});

test("a site with no sitemap is not said to have a file", async () => {
  const report = await runJob(sitemapCheckJob, { source: SITE }, memoryWeb({ "/": page("home") }).env);
  const text = JSON.stringify(SITEMAP_CHECK.blocks(report));
  expect(text).toContain("Partial check, with 1 error: no URLs were read");
  expect(text).not.toContain("to its end");
});
