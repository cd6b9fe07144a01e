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
