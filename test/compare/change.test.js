// What a folder cannot show of a server is set aside, and nothing else is.

import { expect, test } from "vitest";
import { diffOf } from "../support/diff.js";
import { folderOf, linked, many, SITE } from "../support/memory.js";
import { html, NOINDEX, page, redirect } from "../support/site.js";

const withHeader = (route, ...header) => ({ ...route, headers: [...route.headers, header] });
const A = page("a");
const BY_HEADER = withHeader(A, "link", `<${SITE}/b>; rel="canonical"`);
const live = (route, more) => ({ ...linked({ "/a": route, "/b": page("b") }), ...more });
const built = (route, more) => folderOf({ "index.html": live(A)["/"], "a.html": route, "b.html": page("b"), ...more });

test.each([
  ["a redirect", redirect("/b"), A, true],
  ["a temporary redirect", redirect("/b", 302), A, true],
  ["a refusal", { status: 403 }, A, true],
  ["another type", { body: "PK", headers: [["content-type", "application/zip"]] }, A, true],
  ["a noindex header", withHeader(A, "x-robots-tag", "noindex"), A, true],
  ["a canonical in a header", BY_HEADER, A, true],
  ["a noindex tag", page("a", [], NOINDEX), A, false],
  ["a 404", { status: 404 }, A, false],
  [
    "a canonical in a header, beside a new noindex tag",
    withHeader(A, "link", `<${SITE}/a>; rel="canonical"`),
    page("a", [], NOINDEX),
    false,
  ],
])("production has %s, which a plain folder could hide: %#", async (_, route, file, isHidden) => {
  const { hidden, changes } = await diffOf(live(route), built(file));
  expect([hidden, "/a" in changes]).toEqual([Number(isHidden), !isHidden]);
});

test("where the rules are known but not the host, only a redirect between forms of one URL is hidden", async () => {
  const rules = { _headers: "/x\n  X-Frame-Options: DENY" };
  for (const form of ["/a/", "/a.html", "/a/index.html"]) {
    const { changes, hidden } = await diffOf(live(redirect(form), { [form]: A }), built(A, rules));
    expect([changes["/a"], hidden > 0]).toEqual([undefined, true]);
  }
  expect((await diffOf(live(redirect("/b")), built(A, rules))).changes).toEqual({ "/a": "gained" });
  const byRule = built(A, { _redirects: "/a /b 302\n/a.html /b 302", "a.html": A });
  expect((await diffOf(live(redirect("/a/"), { "/a/": A }), byRule)).changes["/a"]).toBe("changed");
});

test("a header does not hide that a page lost its text", async () => {
  const long = withHeader(
    html("", `<p>${"A kettle boils water. ".repeat(40)}`),
    "link",
    `<${SITE}/a>; rel="canonical"`,
  );
  expect((await diffOf(live(long), built(A))).messages).toEqual(["/a changed: now it has lost most of its text"]);
});

test("a page that a function answered is set aside, unless nothing answers now", async () => {
  const on = { "../netlify.toml": "" };
  const proxied = built(A, { ...on, _redirects: "/a https://app.test/a 200!" });
  const sides = (after) => diffOf(proxied, after, { as: SITE });
  expect((await sides(built(A, on))).omissions).toMatchObject([
    { kind: "setAside", cause: "handed-over", isSample: true },
  ]);
  const without = folderOf({ ...on, "index.html": live(A)["/"], "b.html": page("b") });
  expect((await sides(without)).changes["/a"]).toBe("changed");
});

test("a folder whose robots.txt is a function's is judged by production's", async () => {
  const production = live(A, { "/robots.txt": "User-agent: *\nDisallow: /a" });
  const folder = built(A, { "../netlify.toml": "", _redirects: "/robots.txt /.netlify/functions/robots 200" });
  expect(await diffOf(production, folder)).toMatchObject({ robots: [], pages: [], findings: [], mark: "!" });
});

test("pages that were linked and are now only files take the tick", async () => {
  const files = Object.fromEntries([0, 1, 2].map((n) => [`p${n}.html`, page(`/p${n}`)]));
  const { caveats } = await diffOf(linked(many(3, "/p")), folderOf({ "index.html": page("home"), ...files }));
  expect(caveats).toEqual(["3 pages that were linked are now only files, as after a build for another base path."]);
});
