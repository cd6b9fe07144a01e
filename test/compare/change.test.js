// What a folder cannot show of a server is set aside, and nothing else is.

import { expect, test } from "vitest";
import { changeOf, contentLossOf } from "../../src/compare/change.ts";
import { diffOf } from "../support/diff.js";
import { folderOf, linked, many, SITE } from "../support/memory.js";
import { GONE, inState, movedTo, version } from "../support/sides.js";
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

const SOFT = { page: { state: "soft-404", finalState: "soft-404" } };
const UNREAD = { content: undefined, finalContent: undefined };
const folder = (shows, more) => ({ isFolder: true, shows, ...more });
const canonical = (url, source) => ({ canonical: { url, source } });
const via = (from, to, kinds) => ({ page: movedTo(to, kinds, from), content: undefined });

test.each([
  ["a file that a newer rule calls missing", { ...UNREAD, lacksMadeUp: true }, { ...UNREAD, ...SOFT }, "same"],
  ["that, where the rule was known", UNREAD, { ...UNREAD, ...SOFT }, "lost"],
  ["a page that became such a file", { lacksMadeUp: true }, { ...UNREAD, ...SOFT }, "lost"],
  ["a file that became such a page", { ...UNREAD, lacksMadeUp: true }, SOFT, "lost"],
  ["a page with no text to compare", { content: { textHash: null } }, { ...SOFT, content: { textHash: null } }, "lost"],
  ["one that lost it", { lacksMadeUp: true }, { ...SOFT, content: { textHash: null } }, "lost"],
  ["one that gained it", { lacksMadeUp: true, content: { textHash: null } }, SOFT, "lost"],
  ["a redirect with another target", via("/a", "/b"), via("/a", "/c"), "changed"],
  ["one that turned temporary", via("/a", "/b"), via("/a", "/b", ["temporary"]), "changed"],
  ["a server's redirect to its own form", via("/a.htm", "/a/index"), folder("rules", GONE), "hidden"],
  ["a server's redirect elsewhere", via("/a", "/b"), folder("rules", GONE), "changed"],
  ["a redirect that a known host lacks", via("/a", "/a/"), folder("all", GONE), "changed"],
  ["a refresh to its own form", via("/a", "/a/", ["refresh"]), folder("rules", GONE), "changed"],
  ["a known host's new slash", {}, folder("all", via("/a", "/a/")), "moved"],
  ["a plain folder's new slash", {}, folder("files", via("/a", "/a/")), "same"],
  ["a new slash between folders", folder("files"), folder("files", via("/a", "/a/")), "moved"],
  [
    "a canonical that only a header can name",
    { page: { ...inState("noindex").page, ...canonical("/b", "header") } },
    folder("files", inState("noindex")),
    "hidden",
  ],
  [
    "a copy of the home page that a server sends there",
    folder("files", { endsAtHome: true }),
    { ...via("/a", "/"), endsAtHome: true },
    "hidden",
  ],
  ["a page that a server sends there", folder("files"), { ...via("/a", "/"), endsAtHome: true }, "kept-out"],
])("%s", (_, was, is, change) => {
  expect(changeOf(version(was), version(is))).toBe(change);
});

test("what a page has lost is told only for one that both sides read alike, and that can be indexed", () => {
  const copied = { sharesBody: true, content: { textHash: "other" } };
  const lossOf = (was, is) => contentLossOf(version(was), version({ ...copied, ...is }))?.[0];
  expect(lossOf({}, {})).toBe("has the same text as other pages");
  for (const [was, is] of [[UNREAD], [{}, UNREAD], [{}, inState("noindex")], [{ page: { basis: "rendered" } }]])
    expect(lossOf(was, is)).toBeUndefined();
});
