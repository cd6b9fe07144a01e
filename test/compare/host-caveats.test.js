import { expect, test } from "vitest";
import { diffOf, snapshotOf } from "../support/diff.js";
import { auditOf, folderOf, SITE } from "../support/memory.js";
import { page, redirect } from "../support/site.js";

const BUILD = { "index.html": page("home", ["/a/"]), "a/index.html": page("a"), "404.html": "" };
const ON = {
  netlify: { "../netlify.toml": "" },
  pages: { "../wrangler.toml": 'pages_build_output_dir = "dist"' },
};
const build = (files, name) =>
  folderOf(Object.fromEntries(Object.entries({ ...BUILD, ...files }).filter(([, text]) => text !== null)), name);
const rules = (text, host = "netlify") => ({ ...ON[host], _redirects: text });

async function caveats(earlier, later, input) {
  const before = await snapshotOf({}, { target: build(earlier), as: SITE });
  return (await diffOf(before, build(later), input)).caveats;
}

const OLD = "/old/* /:splat 301";
const PROXY = "/shop/* https://shop.test/:splat 200";
const [GONE, TAKEN] = [/^The redirect for \/old\/\* is gone or has changed/, /^The new rule for \S+ takes some/];

test.each([
  [OLD, OLD],
  [OLD, "/old/* /:splat 308"],
  [OLD, `${OLD}\n/older /a/ 301`],
  ["/old/* /:splat 302", ""],
  ["/* /a/ 301", "/b /a/ 301\n/* /a/ 301"],
  [`${OLD}\n/was/* /:splat 301`, `/was/* /:splat 301\n${OLD}`],
  [`/old/a/* /a/ 301\n${OLD}`, `/old/a/* /a/ 301\n${OLD}`],
  [PROXY, PROXY],
  ["/x id=1 /a/ 301", "/x id=1 /a/ 301!"],
  ["/x id=1 /a/ 302", ""],
  ["/a/* /index.html 200", ""],
])("rules that go from %j to %j leave no doubt", async (earlier, later) => {
  expect(await caveats(rules(earlier), rules(later))).toEqual([]);
});

test.each([
  [OLD, "", GONE],
  [OLD, "/old/* /:splat 302", GONE],
  [OLD, "/old/* /a/:splat 301", GONE],
  [OLD, "/odd/* /:splat 301", GONE],
  ["/old/:id /:id 301", "", /^The redirect for \/old\/:id is gone/],
  [OLD, `/old/b /a/ 301\n${OLD}`, /^The new rule for \/old\/b takes some of the URLs of \/old\/\*,/],
  [PROXY, `/shop/b /a/ 301\n${PROXY}`, TAKEN],
  [PROXY, `/shop/* /a/ 302\n${PROXY}`, TAKEN],
  [
    `/old/a/* /a/ 301\n${OLD}`,
    `${OLD}\n/old/a/* /a/ 301`,
    /^The redirect for \/old\/\* now comes before that for \/old\/a\/\*/,
  ],
  [`${OLD}\n/old/a/* /a/ 301`, `/old/a/* /a/ 301\n${OLD}`, /^The redirect for \/old\/a\/\* now comes before/],
  ["/x id=1 /a/ 301", "", /^A redirect with a condition/],
  ["/x id=1 /a/ 301", "/x id=1 / 301", /^A redirect with a condition/],
  ["/x id=1 /a/ 301", "/x id=2 /a/ 301", /^A redirect with a condition/],
  [`https://old.test/* ${SITE}/:splat 301!`, `https://odd.test/* ${SITE}/:splat 301!`, /^A redirect with a condition/],
  ["/x id=1 /a/ 301!", "/x id=1 /a/ 301", /^A redirect with a condition/],
  ["/x id=1 /a/ 301\n/y id=1 /a/ 301", "/x id=1 /a/ 301", /^A redirect with a condition/],
  [PROXY, PROXY.replace("shop.test", "staging.test"), /^The rewrite or proxy for \/shop\/\* has another target/],
  [PROXY, "", /^The rewrite or proxy for \/shop\/\* is gone/],
  ["/* /index.html 200", "", /^The rewrite or proxy for \/\* is gone/],
])("rules that go from %j to %j take the tick", async (earlier, later, caveat) => {
  expect(await caveats(rules(earlier), rules(later))).toEqual([expect.stringMatching(caveat)]);
});

test("a file may take a rewrite's place", async () => {
  expect(await caveats(rules("/b /a/ 200"), { ...rules(""), "b.html": page("b") })).toEqual([]);
});

const FUNCTION = { ...ON.pages, "../functions/blog/[slug].js": "" };

test.each([
  ["is kept", FUNCTION, []],
  ["gives way to files", { ...ON.pages, "blog/one.html": page("one") }, []],
  ["gives way to a wider one", { ...ON.pages, "../functions/[[path]].js": "" }, []],
  ["is gone", ON.pages, ["The function for /blog/* is gone, and nothing takes its place."]],
])("a function that %s", async (_, later, expected) => {
  expect((await caveats(FUNCTION, later)).filter((text) => text.includes("function for"))).toEqual(expected);
});

test.each([
  ["", "/shop/*", true],
  ["", "/shop/sale/*", true],
  ["", "/sh*", true],
  ["", "/drafts/*", false],
  ["/shop/*", "/shop/*", false],
])("a noindex header that goes from %j to %j puts a proxy's pages in doubt: %s", async (was, is, isInDoubt) => {
  const withHeader = (path) => ({ ...rules(PROXY), _headers: path && `${path}\n  X-Robots-Tag: noindex` });
  const told = `The new header on line 1 of dist/_headers keeps ${is} out of search, and its URLs were not all compared.`;
  expect(await caveats(withHeader(was), withHeader(is))).toEqual(isInDoubt ? [told] : []);
});

test("a fallback that is gone is told, and one that stays or comes is not", async () => {
  const app = { ...ON.pages, "404.html": null };
  expect(await caveats(app, ON.pages)).toEqual([expect.stringMatching(/^A URL with no file was answered/)]);
  expect([await caveats(app, app), await caveats(ON.pages, app)]).toEqual([[], []]);
});

test.each([
  ["/old /a/ 301", "", "/old"],
  ["/old/ /a/ 301", "", "/old/"],
  ["/old /a/ 301", "/old/ /a/ 301", null],
  ["/old.html /a/ 301\n/old.pdf /a/ 301", "", null],
  [OLD, "", "/old/*"],
  [OLD, "/old /a/ 301", null],
  ["/old/:name /:name/ 301", "", "/old/:name"],
  ["/old/:name/ /:name/ 301", "", "/old/:name/"],
  ["/old/:name /:name/ 301", "/old/:id/ /:id/ 301", null],
])("after a move from Netlify with %j and now %j too, a form of %s is missing", async (kept, added, path) => {
  const told = await caveats(rules(kept), rules(`${added}\n${kept}`, "pages"));
  const paths = told.flatMap((text) => /^The rule for (\S+) also took/.exec(text)?.[1] ?? []);
  expect(paths).toEqual(path ? [path] : []);
});

test("a setting that led a rule's other form of slash to it is missed", async () => {
  const redirects = [{ source: "/old", destination: "/a" }];
  const [set, unset] = [{ trailingSlash: false }, {}].map((settings) => ({
    "../vercel.json": JSON.stringify({ ...settings, redirects }),
  }));
  expect(await caveats(set, unset)).toEqual([expect.stringMatching(/^The rule for \/old also took \/old\/,/)]);
  expect([await caveats(set, set), await caveats(unset, set)]).toEqual([[], []]);
});

test("a temporary redirect that now ends in an error is a change", async () => {
  const before = await snapshotOf({}, { target: build(rules("/old /a/ 302")), as: SITE });
  const { pages } = await diffOf(before, build(rules("")));
  expect(pages.map(({ path, change }) => `${path} ${change}`)).toEqual(["/old changed"]);
});

test.each([
  ["/img/*", 1],
  ["/*.png", 1],
  ["/css/*", 0],
  ["/*.css", 0],
])("a new noindex header for %s puts %i of the build's images in doubt", async (path, doubts) => {
  const files = { ...ON.netlify, "img/a.png": "", "css/a.css": "" };
  const closed = { ...files, _headers: `${path}\n  X-Robots-Tag: noindex` };
  expect(await caveats(files, closed)).toEqual(Array(doubts).fill(expect.stringMatching(/keeps \S+ out of search/)));
  expect(await caveats(closed, closed)).toEqual([]);
});

test("a CNAME file that goes or comes is told", async () => {
  const named = { CNAME: "a.test" };
  expect(await caveats(named, {})).toEqual([expect.stringMatching(/^The earlier build had a CNAME file/)]);
  expect(await caveats(ON.netlify, { ...named, _redirects: "/b /a/ 301" })).toEqual([
    expect.stringMatching(/^The later build has a new CNAME file/),
  ]);
  expect(await caveats(named, named)).toEqual([]);
});

test("two folders under one file of configuration cannot show a change to it", async () => {
  const { caveats: told } = await diffOf(build(ON.netlify, "old"), build(ON.netlify, "new"), { as: SITE });
  expect(told).toEqual([expect.stringMatching(/^Both folders were served with netlify.toml/)]);
});

test("a rule that the later host drops is told, unless the earlier side was on that host too", async () => {
  const dropping = rules("/old /a/ 301!", "pages");
  expect(await caveats({}, dropping)).toEqual([expect.stringMatching(/301!/)]);
  expect(await caveats(dropping, dropping)).toEqual([]);
});

test("a rule that leads nowhere is told where production's own rules are not known", async () => {
  expect(await caveats({}, rules("/old/* /typo/:splat 301"))).toEqual([
    "On line 1 of dist/_redirects: The rule for /old/* leads to /typo/:splat, which answers 404.",
  ]);
  expect(await caveats({}, rules("/old /a/ 301"))).toEqual([]);
});

test("redirects past those that are asked for are compared as rules", async () => {
  const lines = Array.from({ length: 1003 }, (_, at) => `/old-${at} /a/ 301`);
  const all = rules(lines.join("\n"));
  expect(await caveats(all, rules(lines.slice(0, -2).join("\n")))).toEqual([
    "2 redirects past the first 1,000 are gone or have changed, and their URLs were not compared.",
  ]);
  expect(await caveats(all, rules(["/more /a/ 301", ...lines.slice(5)].join("\n")))).toEqual([]);
});

test("a setting that keeps a query from its redirect is a change", async () => {
  const redirects = [{ source: "/old", has: [{ type: "query", key: "id", value: "3" }], destination: "/a/" }];
  const [unset, set] = [{}, { trailingSlash: true }].map((settings) =>
    build({ "../vercel.json": JSON.stringify({ ...settings, redirects }) }),
  );
  const { pages, findings } = await diffOf(await snapshotOf({}, { target: unset, as: SITE }), set);
  expect(pages.map(({ path }) => path)).toEqual(["/old?id=3"]);
  expect(findings.map(({ id }) => id)).toContain("host-rule");
});

test("a rule that newly keeps an image from being served is told", async () => {
  const [open, closed] = [rules(""), rules("/img/* /404.html 404!")].map((files) => ({ ...files, "img/a.png": "" }));
  expect(await caveats(open, closed)).toEqual(["By line 1 of dist/_redirects, img/a.png is no longer served."]);
  expect([await caveats(closed, closed), await caveats(rules(""), closed)]).toEqual([[], []]);
});

test("a PDF that is gone is told though no link led to it, unless a rule sends it on", async () => {
  const before = { ...rules(""), "files/a b.pdf": "%PDF-" };
  expect(await caveats(before, rules(""))).toEqual([expect.stringMatching(/^files\/a b.pdf is gone/)]);
  for (const later of [before, rules("/files/a%20b.pdf /a/ 301"), rules("/files/* /a/ 301")])
    expect(await caveats(before, later)).toEqual([]);
});

test("a pattern that another rule has taken over is not said to miss a slash", async () => {
  expect(await caveats(rules(OLD), rules(`/* /404.html 404!\n${OLD}`))).toEqual([]);
});

test.each([
  ["/old /a/ 301\n/never /a/ 301", {}],
  ["/old /a/", { "/old": "changed" }],
  ["/old / 301", { "/old": "changed" }],
  ["/old/ /a/ 301", { "/old": "changed" }],
])("production is asked for the old URLs that the build's rules name, as in %j", async (text, wanted) => {
  const live = { "/": BUILD["index.html"], "/a/": BUILD["a/index.html"], "/old": redirect("/a/") };
  const { changes, mark } = await diffOf(live, build(rules(text, "pages")));
  expect([changes, mark === "✓"]).toEqual([wanted, Object.keys(wanted).length === 0]);
});

test("a folder whose .htaccess is not applied does not lose production's redirects", async () => {
  const home = page("home", ["/a/", "/old"]);
  const live = { "/": home, "/a/": BUILD["a/index.html"], "/old": redirect("/a/") };
  const diff = await diffOf(live, build({ "index.html": home, ".htaccess": "Redirect 301 /old /a/" }));
  expect([diff.changes, diff.caveats]).toEqual([{}, [expect.stringMatching(/line 1 of dist\/.htaccess/)]]);
});

test("a lost redirect is an error though it passed its query on", async () => {
  const target = { "a/index.html": page("a", [], `<link rel="canonical" href="${SITE}/a/">`) };
  const before = await snapshotOf({}, { target: build({ ...rules("/p id=1 /a/ 301"), ...target }), as: SITE });
  const { findings } = await diffOf(before, build({ ...rules(""), ...target }));
  expect(findings).toMatchObject([{ id: "redirect-lost", severity: "error" }]);
});

test("a home page that is sent elsewhere is not said to redirect to the home page", async () => {
  const before = await snapshotOf({}, { target: build(rules("")), as: SITE });
  const { messages } = await diffOf(before, build(rules("/ /a/ 302!")));
  expect(messages[0]).toMatch(/redirects temporarily to (?!the home)/);
});

test("a page that gains a second canonical by a header is not said to name none", async () => {
  const own = { ...ON.netlify, "a/index.html": page("a", [], `<link rel="canonical" href="${SITE}/a/">`) };
  const before = await snapshotOf({}, { target: build(own), as: SITE });
  const { messages } = await diffOf(before, build({ ...own, _headers: `/a/\n  Link: <${SITE}/>; rel="canonical"` }));
  expect(messages).toEqual([expect.stringMatching(/canonicals that conflict/)]);
});

test("a redirect that now ends at the home page's fallback is lost", async () => {
  const home = { "index.html": page("home", ["/a/"], `<link rel="canonical" href="${SITE}/">`) };
  const [earlier, later] = ["/a/", "/typo/"].map((to) =>
    build({ ...home, ...rules(`/old ${to}\n/* /index.html 200`) }),
  );
  const { findings } = await diffOf(await snapshotOf({}, { target: earlier, as: SITE }), later);
  expect(findings.map(({ id }) => id)).toContain("redirect-lost");
});

test.each([
  [{ _headers: "/files/*\n  X-Robots-Tag: noindex" }, /keeps \/files\/\* out of search/],
  [{ _redirects: "/files/* / 302!" }, /files\/a.pdf is no longer served/],
])("a PDF that no link leads to is taken out of search by %j", async (later, caveat) => {
  const files = { ...ON.netlify, "files/a.pdf": "%PDF-" };
  expect(await caveats(files, { ...files, ...later })).toEqual([expect.stringMatching(caveat)]);
});

test("a snapshot does not keep what a rule's condition tests for, which may be a secret", async () => {
  const redirects = [{ source: "/x", has: [{ type: "cookie", key: "pass", value: "sesame" }], destination: "/a/" }];
  const { lines } = await auditOf({}, { target: build({ "../vercel.json": JSON.stringify({ redirects }) }), as: SITE });
  expect(lines.join("")).not.toContain("sesame");
});

test("a server that refuses Googlebot's name is told against the folder that it serves", async () => {
  const later = { "/": { ...page("home"), forGooglebot: { status: 403 } } };
  const { mark, caveats } = await diffOf(folderOf({ "index.html": page("home") }), later, { as: SITE });
  expect([mark, caveats]).toEqual(["!", [expect.stringMatching(/^Under Googlebot's name/)]]);
});

test("links that drop .html earn no tick where the server does not add it", async () => {
  const live = { "/": page("home", ["/a.html"]), "/a.html": page("a") };
  const { mark, caveats } = await diffOf(live, folderOf({ "index.html": page("home", ["/a"]), "a.html": page("a") }));
  expect([mark, caveats]).toEqual(["!", expect.arrayContaining([expect.stringMatching(/does not answer .a with/)])]);
});

test.each([
  ["/news/", [expect.stringMatching(/^\/blog\/a redirects to \/news\/, though .* \/news\/a$/)]],
  ["/news/a", []],
])("a page that moves to %s, where /news/a has its title", async (target, wanted) => {
  const titled = (title) => ({ ...page(title), body: page(title).body.replace("Kettles", title) });
  const before = { "/": page("home", ["/blog/a"]), "/blog/a": titled("Post") };
  const moved = { "/news/": titled("News"), "/news/a": titled("Post"), "/blog/a": redirect(target) };
  expect((await diffOf(before, { "/": page("home", ["/news/", "/news/a"]), ...moved })).caveats).toEqual(wanted);
});
