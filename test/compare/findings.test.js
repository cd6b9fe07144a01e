import { expect, test } from "vitest";
import { diffOf, snapshotOf } from "../support/diff.js";
import { ids, star } from "../support/fixtures.js";
import { auditOf, folderOf, linked, listed, many, SITE } from "../support/memory.js";
import { NOINDEX, page, redirect, urlset } from "../support/site.js";

const untitled = (path) => ({ ...page(path), body: page(path).body.replace(/<title>.*<\/title>/, "") });
const placesOf = ({ findings }, id) =>
  findings
    .filter((each) => each.id === id)
    .flatMap(({ occurrences }) => occurrences.map(({ url }) => url.replace(SITE, "")));

test("a finding is new only at the places that did not have it", async () => {
  const site = (pages) => linked({ ...many(9, "/p"), ...many(pages, "/p", untitled) });
  expect(placesOf(await diffOf(site(2), site(3)), "missing-title")).toEqual(["/p2"]);
  expect((await diffOf(site(3), site(2))).findings).toEqual([]);
});

test("a link is a place of its own, and its line does not matter", async () => {
  const site = (head, ...links) => ({ "/": page("home", links, head) });
  const { findings } = await diffOf(site("", "/x"), site("\n\n", "/x", "/y"));
  expect(findings).toMatchObject([{ id: "broken-link", message: expect.stringMatching(/\/y answers 404/) }]);
});

test("new findings are judged by failOn and ignore", async () => {
  const outcomeOf = async (input) => {
    const { outcome, mark, ignored } = await diffOf(linked({}), linked({ "/x": { status: 404 } }), input);
    return [outcome, mark, ignored];
  };
  expect(await outcomeOf({})).toEqual(["clean", "!", 0]);
  expect(await outcomeOf({ failOn: "warning" })).toEqual(["found", "✗", 0]);
  expect(await outcomeOf({ failOn: "warning", ignore: ["broken-link", "content-lost"] })).toEqual(["clean", "✓", 1]);
});

test("a sitemap that now lists what is not there fails, though no page is lost", async () => {
  const site = (...paths) => ({ "/": page("home"), "/sitemap.xml": urlset(paths.map((path) => SITE + path)) });
  expect(await diffOf(site("/"), site("/", "/base/"))).toMatchObject({
    outcome: "found",
    pages: [],
    findings: [{ id: "page-not-indexable" }],
  });
});

test("a mistake in robots.txt is old if its line only shifted", async () => {
  const site = (...lines) => ({ "/": page("home"), "/robots.txt": star(...lines) });
  expect((await diffOf(site("Disalow: /x"), site("# new", "Disalow: /x"))).findings).toEqual([]);
  expect(ids((await diffOf(site("Disallow: /x"), site("Disalow: /x"))).findings)).toEqual(["tolerated-typo"]);
});

test("a host's rule is new only against a side that had rules to read", async () => {
  const built = (_redirects, name) => folderOf({ "index.html": page("home"), "404.html": "", _redirects }, name);
  const found = async (before, after) => ids((await diffOf(before, after, { hostedOn: "netlify", as: SITE })).findings);
  expect(await found(built("/x / 301", "old"), built("/x /gone 301"))).toEqual(["host-rule"]);
  expect(await found(built("/x /gone 301", "old"), built("\n/x /gone 301"))).toEqual([]);
  expect(await found(built("/x /gone 301", "old"), built("/y /gone 301"))).toEqual(["host-rule"]);
  expect(await found({ "/": page("home") }, built("/x /gone 301"))).toEqual([]);
});

test.each([
  [{ CNAME: "b.test" }, "github-pages"],
  [{ CNAME: "a.test", _redirects: "/x / 301" }, undefined],
  [{ _redirects: "/x / 301" }, "vercel"],
  [{ "_headers.txt": "" }, "netlify"],
  [{ "functions/a.html": "" }, "cloudflare-pages"],
  [{ _redirects: "/x/* / 301\n/x/a /404.html 301" }, "netlify"],
])("a host's finding is not new for being in another folder or on another line: %j", async (files, hostedOn) => {
  const built = (name, more) => folderOf({ "index.html": page("home"), "404.html": "", ...files, ...more }, name);
  const options = { hostedOn, as: SITE };
  expect(ids((await auditOf({}, { target: built("old"), ...options })).findings)).toContain("host-rule");
  const moved = files._redirects && { _redirects: `\n${files._redirects}` };
  expect((await diffOf(built("old"), built("new", moved), options)).findings).toEqual([]);
  const saved = await snapshotOf({}, { target: built("old"), ...options });
  expect((await diffOf(saved, built("new", moved), options)).findings).toEqual([]);
});

test("under a sample, a new broken link and a newly listed noindex page are still new", async () => {
  const site = listed(many(30, "/p"));
  const before = await snapshotOf(site, { maxPages: 5 });
  const after = { ...listed({ ...many(30, "/p"), "/new": page("new", [], NOINDEX) }), "/": page("home", ["/gone"]) };
  const diff = await diffOf(before, after);
  expect([placesOf(diff, "broken-link"), placesOf(diff, "page-not-indexable")]).toEqual([["/"], ["/new"]]);
});

test("what a plain folder guesses about slashes is no new finding", async () => {
  const [home, sitemap] = [page("home", ["/a"]), urlset([`${SITE}/`, `${SITE}/a`])];
  const live = { "/": home, "/a": page("a"), "/sitemap.xml": sitemap };
  expect(
    await diffOf(live, folderOf({ "index.html": home, "a/index.html": page("a"), "sitemap.xml": sitemap })),
  ).toMatchObject({ mark: "✓" });
});

test("what only a render shows is not new against a side that was not rendered", async () => {
  const scripted = { ...page("a", [], "<script>1</script>"), drawn: { errors: [{ message: "TypeError" }] } };
  const before = await snapshotOf({ "/": scripted }, { network: { hasNoBrowser: true } });
  expect((await diffOf(before, { "/": scripted })).findings).toEqual([]);
  expect(ids((await diffOf({ "/": { ...scripted, drawn: {} } }, { "/": scripted })).findings)).toEqual([
    "script-error",
  ]);
});

test("what a history fallback would answer for robots.txt is a guess, and no new finding", async () => {
  const live = { "/": page("home"), "/robots.txt": page("home") };
  const { findings } = await diffOf(live, folderOf({ "index.html": page("home") }), { hostedOn: "single-page" });
  expect(ids(findings)).not.toContain("no-robots-txt");
});

test("a page takes its old findings with it when it moves", async () => {
  const flawed = { ...page("a", ["/gone"]), body: page("a", ["/gone"]).body.replace(/<title>.*<\/title>/, "") };
  const { findings } = await diffOf(linked({ "/a": flawed }), { ...linked({ "/b": flawed }), "/a": redirect("/b") });
  expect(findings).toEqual([]);
});
