import { expect, test } from "vitest";
import { runJob } from "../../../src/jobs/job.ts";
import { pageJob } from "../../../src/jobs/page/job.ts";
import { auditOf, DROP, linked, memoryWeb, SITE } from "../../support/memory.js";
import { NOINDEX, page } from "../../support/site.js";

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
  ['<link rel="stylesheet" href="https://static.a.test/a.css">', true],
  ['<link rel="stylesheet" href="https://a.test:8443/a.css">', true],
  ['<script src="https://static.a.test/count.js"></script>', false],
  ['<base href="https://old.test/"><link rel="stylesheet" href="a.css">', true],
  ['<link rel="stylesheet" href="https://fonts.test/a.css">', false],
  ['<meta property="og:image" content="https://static.a.test/a.png">', false],
])("a host of the site's own files that gives no answer costs the tick: %s", async (head, isFound) => {
  const hosts = ["static.a.test", "a.test:8443", "old.test", "fonts.test"].map((host) => [`https://${host}*`, DROP]);
  const { findings, mark } = await auditOf(
    { "/": page("home", [], head), ...Object.fromEntries(hosts) },
    { render: false },
  );
  expect([findings.some(({ id }) => id === "resource-host-down"), mark]).toEqual([isFound, isFound ? "!" : "✓"]);
});

test.each([
  [{ status: 404 }, "!"],
  [{ status: 500 }, "!"],
  [page("home"), "!"],
  [{ status: 403 }, "!"],
  [{ headers: { "content-type": "text/plain" }, body: "p {}" }, "!"],
  [{ status: 301, headers: { location: "/gone.css" } }, "!"],
  [{ status: 301, headers: { location: "/a.css" } }, "!"],
  [{ headers: { "content-type": "text/css" }, body: "p {}" }, "✓"],
])("the page check asks for a page's own stylesheet (%#)", async (style, mark) => {
  const routes = { "/": page("home", [], '<link rel="stylesheet" href="/a.css">'), "/a.css": style };
  expect((await runJob(pageJob, { urls: [SITE] }, { ...memoryWeb(routes).env, rows() {} })).mark).toBe(mark);
});
