// Each rule reports its bad example and passes its good one, through the job that users run.

import { afterAll, describe, expect, test } from "vitest";
import { PAGE_RULES } from "../../src/checks/page/judge.ts";
import { SITEMAP_RULES } from "../../src/checks/sitemap/rules.ts";
import { RELEASE_RULES } from "../../src/compare/rules.ts";
import { SITE_RULES } from "../../src/jobs/audit/findings.ts";
import { auditJob } from "../../src/jobs/audit/job.ts";
import { runJob } from "../../src/jobs/job.ts";
import { pageJob } from "../../src/jobs/page/job.ts";
import { siteDiffJob } from "../../src/jobs/site-diff.ts";
import { sitemapCheckJob } from "../../src/jobs/sitemap/check.ts";
import { InstalledBrowser } from "../../src/render/browser.ts";
import { launcher } from "../../src/render/launch.ts";
import { Web } from "../../src/site/web.ts";
import { bodyOf, exampleFetcher, exampleFile, ORIGIN } from "../support/examples.js";
import { ids } from "../support/fixtures.js";
import { fileOf, folderOf } from "../support/memory.js";
import { HAS_BROWSER } from "../support/scripts.js";

const browser = new InstalledBrowser(launcher({ option: "render", notice() {} }));
afterAll(() => browser.close());

const envFor = (example) => ({ web: new Web({ fetcher: exampleFetcher(example) }, { browser }) });
const robotsOf = (example) => example["/robots.txt"] && exampleFile("robots.txt", example["/robots.txt"]);

async function page(example, { crawler, as, render = false } = {}) {
  const file = { files: [exampleFile("index.html", example["/"])], robots: robotsOf(example) };
  const input = as ? { ...file, address: as === "file" ? ORIGIN : undefined } : { urls: [ORIGIN] };
  const results = [];
  await runJob(pageJob, { ...input, crawler, render }, { ...envFor(example), rows: (batch) => results.push(...batch) });
  return results[0];
}

function sitemap(example, { as } = {}) {
  const source = as ? exampleFile("sitemap.xml", example["/sitemap.xml"]) : `${ORIGIN}/sitemap.xml`;
  return runJob(sitemapCheckJob, { source, pages: example["/"] ? 2 : 0 }, envFor(example));
}

function audit(example, { as, path = "" } = {}) {
  const files = Object.entries(example).map(([path, response]) => [path.slice(1), bodyOf(response).toString()]);
  return runJob(auditJob, { target: as ? folderOf(Object.fromEntries(files)) : ORIGIN + path }, envFor(example));
}

describe.each([
  ["page", PAGE_RULES, page],
  ["sitemap", SITEMAP_RULES, sitemap],
  ["site", SITE_RULES, audit],
])("%s", (_, rules, check) => {
  test.each(rules.filter(({ given }) => !given?.render || HAS_BROWSER).map((rule) => [rule.id, rule]))(
    "%s",
    async (id, { bad, good, given, severity }) => {
      const found = (await check(bad, given)).findings.find((finding) => finding.id === id);
      expect(found).toMatchObject({ severity, message: expect.not.stringMatching(/undefined|null|\[object| --\w/) });
      expect(ids((await check(good, given)).findings)).not.toContain(id);
    },
  );
});

test.each(RELEASE_RULES.map((rule) => [rule.id, rule]))("comparison > %s", async (id, { bad, good, severity }) => {
  const lines = [];
  await runJob(auditJob, { target: ORIGIN, record: (line) => lines.push(line) }, envFor(good));
  const findingsIn = async (later) =>
    (await runJob(siteDiffJob, { before: fileOf(lines.join("")), after: ORIGIN }, envFor(later))).findings;
  expect((await findingsIn(bad))[0]).toMatchObject({ id, severity });
  expect(await findingsIn(good)).toEqual([]);
});
