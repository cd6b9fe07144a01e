// The caveats on two builds' rules, from the rules alone.

import { expect, test } from "vitest";
import { ofHosts } from "../../src/compare/host-caveats.ts";
import { crawlOf, folderOf, SITE } from "../support/memory.js";
import { patched } from "../support/sides.js";
import { page } from "../support/site.js";

const BUILT = await crawlOf(
  {},
  { target: folderOf({ "index.html": page("home"), "404.html": "", "../netlify.toml": "" }), as: SITE },
);
const side = ({ source, madeUp, ...host }, name) =>
  patched(BUILT, { host: { files: [], ...host }, source: { name, ...source }, madeUp, rules: {} });
const caveats = (before, after) => ofHosts(side(before, "old"), side(after, "new")).filter(Boolean);

const moved = (from, to, more) => ({ from, to, status: 301, ...more });
const served = (from, to = "/x") => ({ from, to, status: 200 });
const rules = (...list) => ({ rules: list });
const noindexed = (path) => ({ noindexed: [{ path, file: "_headers", line: 1 }] });

test.each([
  [rules(moved("/a/*", "/b/:splat")), rules(moved("/a/*", "/b/$1"))],
  [rules(moved("/a/*", "/b/:splat")), rules(moved("/a/*", "/b/")), /redirect for \/a\/\* is gone or has changed/],
  [rules({ from: "/a/*", status: 302 }), rules({ from: "/a/*", status: 302 }, moved("/a/b", "/c"))],
  [rules(served("/a")), rules(served("/a"), moved("/ab", "/c"))],
  [rules(served("/a/*")), rules(moved("/a/*", "/c"), served("/a/*")), /new rule for \/a\/\* takes some/],
  [rules(served("/a/*"), moved("/a/*", "/c")), rules(served("/a/*"), moved("/a/*", "/c"))],
  [rules(moved(undefined, "/b", { isForced: true })), rules(moved(undefined, "/b", { isForced: true }))],
  [rules(served("/a/*", "/x")), rules(served("/a/*", "/x"), served("/a", "/y"))],
  [{ functions: ["/:id"] }, { functions: [] }, /function for \/:id is gone/],
  [{ functions: ["/api"] }, { functions: undefined }, /function for \/api is gone/],
  [{ functions: ["/api"] }, { functions: undefined, source: { saved: {} } }],
  [{ functions: ["/api"] }, { functions: [], source: { saved: {} } }, /function for \/api is gone/],
  [{ noindexed: [] }, { ...noindexed("/a/b"), functions: ["/a/*", "/z/*"] }, /keeps \/a\/b out of search/],
  [{ noindexed: [] }, { noindexed: undefined }],
  [
    { noindexed: undefined, functions: undefined },
    { ...noindexed("/a/b"), functions: ["/a/*"] },
  ],
  [{ otherForms: { "/a/": ["/a"] } }, { otherForms: { "/a/": [], "/a": [] } }],
  [{ otherForms: { "/a/": ["/a"] } }, { otherForms: { "/a/": [] } }, /^The rule for \/a\/ also took \/a,/],
  [{ otherForms: { "/a/": ["/a"] } }, { otherForms: undefined }],
  [{ otherForms: undefined }, { otherForms: { "/a/": [] } }],
  [{ files: ["a.toml", "b.toml"] }, { files: ["b.toml"] }, /served with b.toml, so/],
  [{ files: ["a.toml"], source: { saved: {} } }, { files: ["a.toml"] }],
  [{ files: ["a.toml"] }, { files: ["a.toml"], source: { saved: {} } }],
  [{ files: ["a.toml"] }, { files: ["a.toml"], source: { name: "old" } }],
  [rules(moved("/a/*", "/b")), { source: { kind: "live" } }],
  [{ source: { paths: ["CNAME"] } }, {}],
  [{}, { source: { paths: ["CNAME"] } }],
  [{ source: { paths: ["CNAME"] } }, { foundBy: "other-side", source: { paths: ["CNAME"] } }],
  [
    { foundBy: "option" },
    {
      problems: [
        { cause: "loop", message: "A loop." },
        { cause: "dropped", message: "Dropped." },
      ],
    },
    /Dropped/,
  ],
])("from %j to %j", (before, after, expected) => {
  expect(caveats(before, after)).toEqual(expected ? [expect.stringMatching(expected)] : []);
});
