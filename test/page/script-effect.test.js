import { expect, test } from "vitest";
import { runJob } from "../../src/jobs/job.ts";
import { siteDiffJob } from "../../src/jobs/site-diff.ts";
import { auditOf, folderOf } from "../support/memory.js";
import { html } from "../support/site.js";

const SETS_CANONICAL = 'document.querySelector("link[rel=canonical]").href = location.origin';
const withBody = (tag) => html().body.replace("<body>", tag);

const LOADING = { "index.html": html('<script src="/js/a.js"></script>'), "js/b.js": SETS_CANONICAL };

test.each([
  [{ ...LOADING, "js/a.js": 'import{a}from"./b.js"' }, "script-may-exclude"],
  [{ ...LOADING, "js/a.js": 'import "../c.js";', "c.js": 'tag.src = "/js/b.js?v=2"' }, "script-may-exclude"],
  [{ ...LOADING, "js/a.js": `help = 'import "./yours.js"'` }, undefined],
  [{ "index.html": html('<script src="/a.js"></script>'), "a.js": SETS_CANONICAL }, "script-may-exclude"],
  [{ "index.html": html(`<script>${SETS_CANONICAL}</script>`) }, "script-not-run"],
  [{ "index.html": html(`<script>$('link[rel="canonical"]').attr("href", "/")</script>`) }, "script-not-run"],
  [{ "index.html": withBody(`<body onload="location.replace('/a')">`) }, "script-not-run"],
  [{ "index.html": withBody(`<body onload="start()">`) }, undefined],
  [{ "index.html": html(`<script>share(document.querySelector("link[rel=canonical]").href)</script>`) }, undefined],
  [{ "index.html": html("", `<pre>${SETS_CANONICAL}</pre>`) }, undefined],
])("a folder whose unrun script may take a page out of search gets no tick (%#)", async (files, id) => {
  const { mark, findings } = await auditOf({}, { target: folderOf(files) });
  expect([mark, findings.find((each) => each.id.startsWith("script"))?.id]).toEqual([id ? "!" : "✓", id]);
});

test("a release that adds such a script is news, though an earlier script names a file that is missing", async () => {
  const build = (code) => folderOf({ ...LOADING, "js/a.js": `help = 'import "./yours.js"'; ${code}` });
  const { findings } = await runJob(siteDiffJob, { before: build(""), after: build('import "./b.js"') });
  expect(findings.map(({ id }) => id)).toEqual(["script-may-exclude"]);
});
