import { expect, test } from "vitest";
import { runJob } from "../../../src/jobs/job.ts";
import { pageJob } from "../../../src/jobs/page/job.ts";
import { memoryWeb, SITE } from "../../support/memory.js";
import { page, redirect } from "../../support/site.js";

const alternates = ["a", "b"].map(
  (path, at) => `<link rel="alternate" hreflang="en-${["GB", "US"][at]}" href="${SITE}/${path}">`,
);
const regional = page("one", [], alternates.join(""));

async function copiesOf(routes, options) {
  const pages = [];
  const env = { ...memoryWeb(routes).env, rows: (rows) => pages.push(...rows) };
  const { mark } = await runJob(pageJob, { urls: [`${SITE}/a`, `${SITE}/b`], ...options }, env);
  return [mark, pages.map(({ findings }) => findings.some(({ id }) => id === "duplicate-page"))];
}

test("a page with the title and text of an earlier one gets no tick, unless that is ignored", async () => {
  const routes = { "/a": page("one"), "/b": page("one") };
  expect(await copiesOf(routes)).toEqual(["!", [false, true]]);
  expect(await copiesOf(routes, { ignore: ["duplicate-page"] })).toEqual(["✓", [false, false]]);
});

test.each([
  [{ "/a": page("one"), "/b": page("two") }],
  [{ "/a": page("one"), "/b": redirect("/a") }],
  [{ "/a": regional, "/b": regional }],
])("another text, a redirect and a regional version are no copies (%#)", async (routes) => {
  expect((await copiesOf(routes))[1]).toEqual([false, false]);
});
