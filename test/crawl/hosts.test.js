// The crawl of a folder that a host serves.

import { expect, test } from "vitest";
import { auditOf, folderOf, SITE } from "../support/memory.js";
import { page } from "../support/site.js";

const onNetlify = (files) => auditOf({}, { target: folderOf({ "../netlify.toml": "", ...files }), as: SITE });

test("a robots.txt that a function answers for is set aside, and blocks nothing", async () => {
  const audit = await onNetlify({
    "index.html": page("home"),
    _redirects: "/robots.txt /.netlify/functions/robots 200",
  });
  expect(audit).toMatchObject({ mark: "!", states: { "/": "indexable" }, omissions: [{ kind: "setAside" }] });
});

test("a page that a proxy answers for is set aside, and leaves the crawl short", async () => {
  const audit = await onNetlify({ "index.html": page("home", ["/shop"]), _redirects: "/shop https://shop.test/ 200" });
  expect(audit).toMatchObject({ stoppedBy: "handed-over", counts: { judged: 1, setAside: 1, unjudged: 0 } });
});

test("an unlinked file is checked at the URL that its host serves it on", async () => {
  const files = {
    "../wrangler.toml": 'pages_build_output_dir = "dist"',
    "index.html": page("home"),
    "a.html": page("a"),
    "404.html": "",
  };
  expect((await auditOf({}, { target: folderOf(files), as: SITE })).states).toEqual({
    "/": "indexable",
    "/a": "indexable",
  });
});

test("a rule that redirects each URL to a longer one is not followed without end", async () => {
  const { states } = await onNetlify({ "index.html": page("home", ["/x/a"]), _redirects: "/x/* /x/x/:splat 301" });
  expect(Object.keys(states)).toEqual(["/", "/x/a", "/x/x/a"]);
});

test("the relative links of a file that a rule sends again are not followed without end", async () => {
  const { states } = await onNetlify({ "index.html": page("home", ["more/"]), _redirects: "/* /index.html 200" });
  expect(Object.keys(states)).toEqual(["/", "/more/"]);
});

test.each([
  ["/site.css /gone.css 301!", { file: "dist/_redirects", line: 1 }],
  ["/other.css /gone.css 301", { file: "dist/index.html" }],
])("with the rule %s, a broken stylesheet is told at its cause", async (rule, place) => {
  const { findings } = await onNetlify({
    "index.html": page("home", [], '<link rel="stylesheet" href="/site.css">'),
    _redirects: rule,
  });
  expect(findings.find(({ id }) => id === "broken-resource")).toMatchObject(place);
});
