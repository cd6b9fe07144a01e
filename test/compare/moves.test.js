import { expect, test } from "vitest";
import { hasLostRedirect, hasMoved, withHollowMovesLost } from "../../src/compare/moves.ts";
import { diffOf } from "../support/diff.js";
import { folderOf, linked, many } from "../support/memory.js";
import { GONE, inState, movedTo, pair, version } from "../support/sides.js";
import { page, redirect } from "../support/site.js";

const titled = (title) => ({ ...page(title), body: page(title).body.replace("<title>Kettles", `<title>${title}`) });

/** The old pages all redirect to `target`. Gives the first one's change. */
async function changeFor(old, target, others = {}) {
  const site = (pages) => ({ ...linked({ ...old, "/shirt/": titled("Shirt") }), ...pages, ...others });
  const moved = Object.fromEntries(
    Object.keys(old).map((path) => [path, typeof target === "string" ? redirect(target) : target(path)]),
  );
  const { changes, messages } = await diffOf(site({}), site(moved));
  return [changes[Object.keys(old)[0]], messages[0]];
}

test.each([
  ["/", {}],
  ["/?from=a", { "/?from=a": linked({ "/a": 0, "/shirt/": 0 })["/"] }],
  ["/index.php", { "/index.php": linked({ "/a": 0, "/shirt/": 0 })["/"] }],
])("a page that redirects to the home page at %s is lost", async (target, others) => {
  expect(await changeFor({ "/a": page("a") }, target, others)).toEqual([
    "lost",
    "/a lost: now it redirects to the home page, which Google takes for a soft 404",
  ]);
});

test("a copy of the home page may go there, and so may the home page", async () => {
  const home = page("home", ["/index.html", "/en/"]);
  const site = (routes) => ({ "/": home, "/index.html": home, "/en/": page("English"), ...routes });
  expect((await diffOf(site(), site({ "/index.html": redirect("/") }))).changes).toEqual({ "/index.html": "moved" });
  expect((await diffOf(site(), site({ "/": redirect("/en/") }))).messages[0]).toBe(
    "/ moved: now it redirects to a page that can be indexed",
  );
});

test("a page at a query of the top is not the home page", async () => {
  expect((await changeFor({ "/a": page("a") }, "/?p=2", { "/?p=2": page("another") }))[0]).toBe("moved");
});

test.each([
  ["5 posts", many(5, "/post-"), "lost"],
  ["4 posts", many(4, "/post-"), "moved"],
  ["the colours of a product", many(9, "/shirt-colour"), "moved"],
  ["numbered products", many(9, "/shirt-"), "lost"],
  ["the products of a category", many(9, "/shirt/shirt-model"), "lost"],
  ["the later pages of a list", many(9, "/shirt/page/"), "moved"],
  ["copies of one page", many(9, "/post-", () => page("same")), "moved"],
  ["articles at a query", many(5, "/shirt/?id=", titled), "lost"],
])("%s that all redirect to one page are %s", async (_, old, change) => {
  const [found, message] = await changeFor(old, "/shirt/");
  expect([found, /to one unrelated page, https:\/\/a.test\/shirt\//.test(message)]).toEqual([
    change,
    change === "lost",
  ]);
});

test("a login that is given each old URL is still one page", async () => {
  const login = Object.fromEntries(
    Object.keys(many(5, "/p")).map((path) => [`/login?next=${path}`, page(`Log in to see ${path}`)]),
  );
  expect((await changeFor(many(5, "/p"), (path) => redirect(`/login?next=${path}`), login))[0]).toBe("lost");
});

test("a post at a query is lost where the host now ignores the query", async () => {
  const [before, home] = [linked({ "/?p=1": titled("Tea"), "/a": page("a") }), page("new home", ["/a"])];
  expect((await diffOf(before, { "/": home, "/?p=1": home, "/a": page("a") })).messages).toEqual([
    "/?p=1 lost: now it shows the home page",
  ]);
});

test.each([
  { status: 403 },
  redirect("/", 302),
  redirect("/"),
  { ...page("a"), headers: [...page("").headers, ["x-robots-tag", "noindex"]] },
])("a server that keeps a folder's page out of search does not pass (%#)", async (route) => {
  const folder = folderOf({ "index.html": page("home", ["/a.html"]), "a.html": page("a") });
  expect((await diffOf(folder, linked({ "/a.html": route }))).outcome).toBe("incomplete");
});

test("a move to a page that lacks the old one's text says so", async () => {
  const after = { ...linked({ "/new": page("a") }), "/old": redirect("/new") };
  const { messages } = await diffOf(linked({ "/old": page("words ".repeat(200)) }), after);
  expect(messages[0]).toBe("/old moved: now it redirects to a page with much less text");
});

test("short pages whose menu is shortened have not lost their text", async () => {
  const site = (entries) => {
    const menu = Array.from({ length: entries }, (_, n) => `<a href="/p${n % 6}">An entry of the menu</a>`).join("");
    const at = (path) => ({
      ...page(""),
      body: `<title>${path}</title>${menu}<h1>${path}</h1><p>${`All about ${path}. `.repeat(9)}`,
    });
    return { "/": at("/"), ...many(6, "/p", at) };
  };
  expect((await diffOf(site(40), site(6))).messages).toEqual([]);
});

const moved = (from, to, { outcome = "moved", was, is } = {}) =>
  pair(
    {
      outcome,
      was: { content: { textHash: from }, ...was },
      is: { page: movedTo(to), finalContent: { textHash: to }, ...is },
    },
    from,
  );

test.each([
  ["/old/red-kettle.html", "/shop/Kettle_red.php5", {}, false],
  ["/v1.2/red-kettle", "/shop/kettle", {}, false],
  ["/old/kettle-2b", "/shop/kettle", {}, false],
  ["/old/kettle-12", "/shop/kettle", {}, true],
  ["/old/kettle", "/shop/red-kettle", {}, true],
  ["/old/kettle", "/shop/--", {}, true],
  ["/old/kettle", "/shop/-kettle", {}, false],
  ["/old/kettle?a", "/shop/kettle", {}, false],
  ["/old/pots", "/shop/kettle", { was: { content: { textHash: "/shop/kettle" } } }, false],
  ["/old/pots", "/shop/kettle", { was: { content: undefined } }, true],
  ["/old/pots", "/shop/kettle", { is: { finalContent: undefined } }, true],
])("%s that moves to %s, which was there already, is merged into another page (%#)", (from, to, more, isMerged) => {
  const [first] = withHollowMovesLost([moved(from, to, more), pair({}, to)], false);
  expect(first.isMerged ?? false).toBe(isMerged);
});

test.each([
  ["same", "/t", true, "lost"],
  ["same", "/t", false, "moved"],
  ["changed", "/t", true, "moved"],
  ["moved", "/u", false, "moved"],
])(
  "a fifth redirect, after four that are %s and lead to %s, with adding up %s, is %s",
  (outcome, to, addsUp, expected) => {
    const four = ["/p", "/q", "/r", "/s"].map((from) => moved(from, to, { outcome }));
    expect(withHollowMovesLost([moved("/x", "/t"), ...four, pair({ is: null }, "/z")], addsUp)[0].outcome).toBe(
      expected,
    );
  },
);

test("a page has moved if every hop is permanent, to a page that can be indexed and is not the home page", () => {
  const others = [
    {},
    { page: movedTo("/b", ["permanent", "temporary"]) },
    { page: { ...movedTo("/b"), finalState: "noindex" } },
    { page: movedTo("/"), endsAtHome: true },
  ];
  expect([{ page: movedTo("/b") }, ...others].map((each) => hasMoved(version(each)))).toEqual([
    true,
    false,
    false,
    false,
    false,
  ]);
});

const away = (finalUrl, kinds) => ({
  page: { ...movedTo("/b", kinds), finalUrl, finalState: "unknown", reason: "leaves-site" },
});

test.each([
  [{ is: GONE }, true],
  [{ is: GONE, outcome: "same" }, false],
  [{ is: GONE, was: {} }, false],
  [{ is: GONE, was: away("https://b.test/") }, true],
  [{ is: GONE, was: away("https://b.test/", ["permanent", "temporary"]) }, false],
  [{ is: GONE, was: inState("unknown", "leaves-site") }, false],
  [{ is: GONE, was: { page: { ...movedTo("/b"), finalState: "noindex" } } }, false],
  [{ is: inState("noindex") }, true],
  [{ is: inState("blocked") }, true],
  [{ is: inState("not-a-page") }, true],
  [{ is: { page: movedTo("/c") } }, false],
  [{ is: away("https://b.test/") }, false],
  [{ is: away("http://localhost:3000/") }, true],
])("an old URL has lost its redirect (%#)", (given, isLost) => {
  expect(hasLostRedirect(pair({ was: { page: movedTo("/b") }, outcome: "changed", ...given }))).toBe(isLost);
});
