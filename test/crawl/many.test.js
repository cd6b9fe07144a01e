import { expect, test } from "vitest";
import { runJob } from "../../src/jobs/job.ts";
import { pageJob } from "../../src/jobs/page/job.ts";
import { sitemapCheckJob } from "../../src/jobs/sitemap/check.ts";
import { DROP, fileOf, listed, many, memoryWeb, SITE } from "../support/memory.js";
import { NOINDEX, page } from "../support/site.js";

/** Pages with a script, which adds a noindex to those in `hidden`. */
function scripted(length, hidden) {
  return many(length, "/p", (path, n) => {
    const served = page(path, [], "<script src=/a.js></script>");
    return { ...served, drawn: served.body.replace("</head>", hidden.includes(n) ? `${NOINDEX}</head>` : "</head>") };
  });
}

test.each([
  [[], 7, 0],
  [[2, 20], 40, 2],
])(
  "of a list in which scripts hide %j, %i pages are rendered, each once and in order",
  async (hidden, rendered, failed) => {
    const routes = scripted(40, hidden);
    const [{ env, renders }, rows] = [memoryWeb(routes), []];
    const list = { source: fileOf(["#\nn/a", ...Object.keys(routes)].join("\n"), "list.txt") };
    const result = await runJob(pageJob, { list, origin: SITE }, { ...env, rows: (batch) => rows.push(...batch) });
    expect([renders.length, result.failed, result.counts]).toEqual([
      rendered,
      failed,
      { judged: 40, setAside: 1, unjudged: 0 },
    ]);
    expect(rows.slice(1).map(({ url }) => url)).toEqual(Object.keys(routes).map((path) => SITE + path));
  },
);

const check = (routes, input) => runJob(sitemapCheckJob, { source: SITE, pages: 50, ...input }, memoryWeb(routes).env);

test("a sitemap's page check runs the scripts of all its usual 50 pages, and gives no tick to any that it did not run", async () => {
  expect((await check(listed(scripted(30, [20])))).outcome).toBe("found");
  expect((await check(listed(scripted(30, [])))).mark).toBe("✓");
  expect((await check(listed(scripted(30, [20])), { render: false })).mark).toBe("!");
  expect(await check(listed(scripted(80, [70])), { pages: 100 })).toMatchObject({ outcome: "clean", mark: "!" });
});

test("it counts the file and its URLs: those beyond the sample are set aside, and one with no answer is unjudged", async () => {
  expect(await check(listed(many(9, "/p")), { pages: 4 })).toMatchObject({
    mark: "!",
    counts: { judged: 5, setAside: 6, unjudged: 0 },
  });
  expect(await check(listed({ "/a": DROP }))).toMatchObject({
    outcome: "incomplete",
    findings: [],
    counts: { judged: 2, setAside: 0, unjudged: 1 },
  });
});

test("it gives no tick where most of the pages are one and the same", async () => {
  expect(await check(listed(many(5, "/p", () => page("Back soon"))))).toMatchObject({ mark: "!", identical: 5 });
});
