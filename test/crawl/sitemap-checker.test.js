import { expect, test } from "vitest";
import { auditOf, fileOf, SITE } from "../support/memory.js";
import { page, sitemapIndex, urlset } from "../support/site.js";

test("a sitemap that a stopped crawl did not come to is no warning", async () => {
  const routes = { "/": page("home"), "/sitemap.xml": sitemapIndex([`${SITE}/a.xml`]), "/a.xml": urlset([`${SITE}/`]) };
  const kept = (await auditOf(routes)).lines.slice(0, -1).filter((line) => !line.includes(`"key":"${SITE}/a.xml"`));
  const end = `${JSON.stringify({ type: "end", records: kept.length - 1, stopped: true })}\n`;
  const { findings, outcome } = await auditOf({}, { target: fileOf([...kept, end].join("")) });
  expect([findings.map(({ id }) => id), outcome]).toEqual([["no-robots-txt"], "incomplete"]);
});
