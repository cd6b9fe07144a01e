import { expect, test } from "vitest";
import { sideOf } from "../../src/compare/causes.ts";
import { diffOf } from "../support/diff.js";
import { folderOf, linked, many, SITE } from "../support/memory.js";
import { movedTo, version } from "../support/sides.js";
import { FLAWED, html, page, redirect } from "../support/site.js";

const raw = (body) => ({ ...html(), body });
const canonical = (path) => `<link rel="canonical" href="${SITE}${path}">`;
const own = (path) => page(path);
const OTHERS = { "/b": page("b"), "/down": FLAWED["reports an error"] };

test.each([
  [
    "lost",
    own,
    () => raw("<title>Index of /</title><h1>Index of /</h1>"),
    "is a server's stock page or list of files",
    "are a server's stock pages or lists of files",
  ],
  ["lost", own, () => raw("<title>Coming soon</title><h1>Coming soon</h1>"), "is a holding page", "are holding pages"],
  [
    "lost",
    own,
    () => FLAWED["reports an error"],
    "reports a server error, with a 200",
    "report a server error, with a 200",
  ],
  ["lost", own, () => FLAWED["has no text"], "is empty", "are empty"],
  ["lost", own, () => FLAWED["is sent as text"], "is not sent as HTML", "are not sent as HTML"],
  [
    "lost",
    own,
    () => raw("<title>Page not found</title><p>Sorry"),
    "seems to be missing, with a 200",
    "seem to be missing, with a 200",
  ],
  [
    "lost",
    own,
    () => redirect("/down"),
    `redirects to ${SITE}/down, which reports an error or maintenance`,
    `redirect to ${SITE}/down, which reports an error or maintenance`,
  ],
  [
    "lost",
    own,
    () => redirect("/"),
    "redirects to the home page, which Google takes for a soft 404",
    "redirect to the home page, which Google takes for a soft 404",
  ],
  ["changed", own, () => page("b"), "is a copy of another page", "are copies of another page"],
  ["changed", () => page("b"), own, "is no longer a copy", "are no longer copies"],
  ["changed", own, (path) => ({ ...page(path), status: 203 }), "answers 203, not 200", "answer 203, not 200"],
  ["changed", (path) => page(path, [], canonical(path)), own, "names no canonical", "name no canonical"],
  ["changed", own, (path) => page(path, [], canonical(path)), "names another canonical", "name other canonicals"],
  [
    "changed",
    own,
    (path) => raw(page(path).body.replace("<title>Kettles</title>", "")),
    "has no title",
    "have no title",
  ],
])("the words for one page and for two (%#)", async (change, was, is, one, two) => {
  const messageFor = async (length) =>
    (await diffOf(...[was, is].map((make) => linked({ ...OTHERS, ...many(length, "/posts/", make) })))).messages;
  expect(await messageFor(1)).toEqual([`/posts/0 ${change}: now it ${one}`]);
  expect(await messageFor(2)).toEqual([`2 pages under /posts/ ${change}: now they ${two}`]);
});

test("a cause that is a host's rule has its file and line", async () => {
  const files = {
    "../netlify.toml": "",
    "index.html": page("home", ["/a", "/b"]),
    "a.html": page("a"),
    "b.html": page("b"),
  };
  const after = (path) =>
    folderOf({ ...files, _headers: `# Drafts\n${path}\n  X-Robots-Tag: noindex\n/b\n  X-Robots-Tag: noindex` });
  const before = linked({ "/a": page("a"), "/b": page("b") });
  const [one, both] = [await diffOf(before, after("/c")), await diffOf(before, after("/a"))];
  expect(one.pages).toMatchObject([{ path: "/b", file: "dist/_headers", line: 5 }]);
  expect([one.messages, both.messages]).toEqual([
    [expect.stringMatching(/ \(line 5 of dist\/_headers\)$/)],
    [expect.stringMatching(/ \(for one, line 3 of dist\/_headers\)$/)],
  ]);
});

test("a page that became an unfilled template is lost, and is called that", async () => {
  const unfilled = { ...page("a"), body: "<title>{{ title }}</title><h1>{{ title }}</h1>" };
  const { messages } = await diffOf(linked({ "/a": page("a") }), linked({ "/a": unfilled }));
  expect(messages).toEqual(["/a lost: now it is a template that was not filled"]);
});

test.each([
  [{}, false, {}],
  [{}, true, { flaw: "script-error" }],
  [movedTo("/b"), true, { state: "redirect", finalUrl: "https://a.test/b" }],
  [movedTo("/b", ["temporary"]), false, { state: "redirect", finalUrl: "https://a.test/b", isTemporary: true }],
  [{ finalState: "soft-404" }, false, { finalState: "soft-404", flaw: "soft-404" }],
  [{ findings: [{ id: "empty-page" }] }, true, { flaw: "empty-page" }],
  [{ reason: "canonicalised", canonical: { url: "/b" } }, true, { reason: "canonicalised", canonical: "/b" }],
])("one side of a change, for a page with %j", (facts, isLost, expected) => {
  const sound = {
    state: "indexable",
    finalState: "indexable",
    reason: "ok",
    status: 200,
    finalUrl: "https://a.test/a",
    canonical: null,
  };
  expect(sideOf(version({ page: facts }).page, isLost || undefined)).toEqual({ ...sound, ...expected });
});
