// What the command prints, writes and exits with, for each state and each thing that was not judged.

import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { canicrawl, canicrawlJson } from "../support/command.js";
import { deadOrigin, expectRefusal, folder, site, star } from "../support/fixtures.js";
import { listed, many } from "../support/memory.js";
import { holding, html, numbered, page, redirect, urlset } from "../support/site.js";

/** A served site of 13 pages, whose snapshot is in `cwd`. `save` audits it into that file again. */
async function savedSite() {
  const paths = numbered(12, (n) => `/p${n}`);
  const routes = { "/": page("home", paths), ...Object.fromEntries(paths.map((path) => [path, page(path)])) };
  const [target, cwd] = [await site(routes), folder()];
  const save = () => canicrawl(["audit", target.origin, "--save", "s.gz"], { cwd });
  await save();
  return { paths, routes, save, cwd, origin: target.origin };
}

const MISSING = { ...html(), body: "<!doctype html><title>Page not found</title><h1>Page not found</h1>" };

test("a soft 404 is one in every form, and page exits 1 for it unless that is ignored", async () => {
  const { origin } = await site({ "/": page("home", ["/gone"]), "/gone": MISSING });
  const url = `${origin}/gone`;
  expect(await canicrawlJson(["page", url])).toMatchObject({
    code: 1,
    results: [{ state: "soft-404", reason: "ok", indexable: null }],
  });
  expect((await canicrawl(["page", url])).stdout).toMatch(/^✗ Probably not indexed: a soft 404/);
  expect(await canicrawlJson(["page", url, "--ignore", "soft-404"])).toMatchObject({ code: 0, mark: "!" });
  const [, row] = Papa.parse((await canicrawl(["audit", origin, "--format", "csv"])).stdout, { header: true }).data;
  expect(row).toMatchObject({ url, state: "soft-404", indexable: "", search_console: "Soft 404" });
  expect((await canicrawl(["audit", origin])).stdout).toMatch(/^! 1 of 2 pages can be indexed by Googlebot.*Soft 404/s);
});

test("in CSV, status and indexable describe the row's own URL, and a sitemap is built from its states", async () => {
  const { origin } = await site({ "/old": redirect("/new"), "/new": page("new"), "/gone": MISSING });
  const { stdout } = await canicrawl([
    "page",
    ...["/old", "/new", "/gone"].map((path) => origin + path),
    "--format",
    "csv",
  ]);
  expect(Papa.parse(stdout, { header: true }).data[0]).toMatchObject({
    state: "redirect",
    status: "301",
    indexable: "false",
    final_state: "indexable",
    final_status: "200",
  });
  const cwd = folder({ "pages.csv": stdout });
  expect(await canicrawlJson(["sitemap", "build", "pages.csv", "--out", "."], { cwd })).toMatchObject({
    urls: 1,
    unindexableByCause: { redirect: 1, "soft-404": 1 },
  });
});

test.each([
  [["--urls", "-"], "{site}/a\nn/a\n", 0, "✓", [1, 1, 0]],
  [["--urls", "-"], "{site}/a\n{site}/b.html see this\n", 2, "!", [1, 0, 1]],
  [["--urls", "-"], "{site}/a\n{dead}/a\n", 2, "!", [1, 0, 1]],
  [["--urls", "-"], "{site}/x\n{dead}/a\n", 1, "✗", [1, 0, 1]],
  [["--urls", "-", "--robots", "{site}"], "{site}/a\n{dead}/a\n", 2, "!", [1, 0, 1]],
  [["--urls", "-", "--robots", "{site}", "--origin", "{site}"], "{site}/a\n{dead}/a\n", 0, "✓", [1, 1, 0]],
  [["page", "--urls", "-"], "{site}/a\n{dead}/a\nn/a\n", 2, "!", [1, 1, 1]],
  [["page", "--urls", "-"], "{site}/gone\n{dead}/a\n", 1, "✗", [1, 0, 1]],
  [["page", "--urls", "-"], "{site}/untitled\n", 0, "!", [1, 0, 0]],
  [["redirects", "-"], "Old,New\n{site}/old,{site}/a\n{site}/old,#N/A\n", 2, "!", [1, 0, 1]],
  [["redirects", "-"], "Old,New\n{site}/old,{site}/a\n", 0, "✓", [1, 0, 0]],
  [["sitemap", "check", "{site}"], "", 0, "✓", [2, 0, 0]],
  [["lint", "{site}"], "", 0, "✓", [1, 0, 0]],
  [["diff", "{site}", "-"], star("Disallow:"), 1, "✗", [1, 0, 0]],
])("%j on %j exits %i with %s", async (args, rows, code, mark, [judged, setAside, unjudged]) => {
  const routes = {
    "/robots.txt": star("Disallow: /x"),
    "/a": page("a"),
    "/old": redirect("/a"),
    "/untitled": { ...html(), body: "<p>Text" },
  };
  const [{ origin }, dead] = [await site({ ...routes, "/sitemap.xml": urlset(["{origin}/a"]) }), await deadOrigin()];
  const fill = (text) => text.replaceAll("{site}", origin).replaceAll("{dead}", dead);
  const run = [[...args.map(fill), "--allow-private"], { input: fill(rows) }];
  const [json, { stdout }] = await Promise.all([canicrawlJson(...run), canicrawl(...run)]);
  expect([json.code, json.counts, stdout[0]]).toEqual([code, { judged, setAside, unjudged }, mark]);
});

test.each([
  ["the pages fail", (routes) => Object.keys(routes).filter((path) => !path.includes("."))],
  ["robots.txt fails", () => ["/robots.txt"]],
  ["the sitemap fails", () => ["/sitemap.xml"]],
])("--save replaces no snapshot while %s, and still writes a new one", async (_, failing) => {
  const paths = numbered(5, (n) => `/p${n}`);
  const routes = {
    "/": page("home"),
    ...Object.fromEntries(paths.map((path) => [path, page(path)])),
    "/sitemap.xml": urlset(paths.map((path) => `{origin}${path}`)),
  };
  const [target, cwd] = [await site(routes), folder({ "site.gz": "older" })];
  const save = (name) => canicrawl(["audit", target.origin, "--save", name], { cwd });
  await save("site.gz");
  const whole = readFileSync(join(cwd, "site.gz"));
  for (const path of failing(routes)) routes[path] = { status: 502 };
  expect(await save("site.gz")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^✗/),
    stderr: expect.stringMatching(/site.gz was left as it is/),
  });
  await save("outage.gz");
  expect([whole.length > 100, readFileSync(join(cwd, "site.gz")), existsSync(join(cwd, "outage.gz"))]).toEqual([
    true,
    whole,
    true,
  ]);
});

test("neither --save nor sitemap build replaces a site's worth with what an empty deploy gives", async () => {
  const paths = numbered(12, (n) => `/p${n}`);
  const [target, cwd] = [
    await site({ "/": page("home", paths), ...Object.fromEntries(paths.map((path) => [path, page(path)])) }),
    folder(),
  ];
  const run = () =>
    Promise.all(
      [
        ["audit", target.origin, "--save", "s.gz"],
        ["sitemap", "build", "--site", target.origin, "--gzip", "--out", "."],
      ].map((args) => canicrawl(args, { cwd })),
    );
  const files = () => ["s.gz", "sitemap-1.xml.gz"].map((name) => readFileSync(join(cwd, name)));
  await run();
  const whole = files();
  for (const path of paths) delete target.routes[path];
  target.routes["/"] = { ...html(), body: "<title>Index of /</title><h1>Index of /</h1>" };
  const [audit, build] = await run();
  expect([audit.code, audit.stdout[0], build.code, files()]).toEqual([2, "!", 2, whole]);
});

test("--save keeps its file where the pages now lead to a login", async () => {
  const { paths, routes, save, cwd } = await savedSite();
  const whole = readFileSync(join(cwd, "s.gz"));
  for (const path of paths) routes[path] = { status: 302, headers: { location: "/" } };
  expect([(await save()).code, readFileSync(join(cwd, "s.gz"))]).toEqual([2, whole]);
});

test.each([
  [["audit", "{site}", "--out", "none/report.html"], /its folder does not exist/],
  [["audit", "{site}", "--save", "."], /it is a folder/],
  [["page", "{site}", "--screenshot", "file/a.png"], /not a folder/],
  [["page", "{site}", "--screenshot", "file"], /End the name in .png/],
  [["logs", "file", "--robots", "{site}", "--out", "none/a.html"], /its folder does not exist/],
  [["sitemap", "build", "--site", "{site}", "--out", "file/public"], /not a folder/],
])("%j fails before any request", async (args, cause) => {
  const target = await site();
  expectRefusal(
    await canicrawl(
      args.map((arg) => arg.replace("{site}", target.origin)),
      { cwd: folder({ file: "mine" }) },
    ),
    cause,
  );
  expect(target.requests).toEqual([]);
});

test("a link out of a folder is never called absent without a word", async () => {
  const cwd = folder({ "dist/index.html": page("home").body, "robots.txt": star("Disallow: /"), "a.html": "" });
  symlinkSync("../a.html", join(cwd, "dist/a.html"));
  expect((await canicrawl(["audit", "dist"], { cwd })).stderr).toMatch(/lead out of dist .*: a.html/);
  symlinkSync("../robots.txt", join(cwd, "dist/robots.txt"));
  expectRefusal(await canicrawl(["audit", "dist"], { cwd }), /robots.txt is a symbolic link that leads out/);
});

test("watch keeps each part of a site in a folder of its own", async () => {
  const [{ origin, port }, cwd] = [await site({ "/a/b/": page("one"), "/a_b/": page("two") }), folder()];
  await canicrawl(["watch", `${origin}/a/b/`, `${origin}/a_b/`, "--by-path", "--state", "."], { cwd });
  expect(["%2Fa%2Fb", "%2Fa_b"].map((name) => existsSync(join(cwd, `http_127.0.0.1_${port}${name}`)))).toEqual([
    true,
    true,
  ]);
});

test.each([
  ["a holding page answers for all", holding, 0],
  ["most pages are one error", () => page("Fatal error"), 1],
])("--save replaces no snapshot while %s", async (_, route, from) => {
  const paths = ["/", ...numbered(12, (n) => `/p${n}`)];
  const target = await site({
    ...Object.fromEntries(paths.map((path) => [path, page(path, paths)])),
    "/sitemap.xml": urlset(paths.map((path) => `{origin}${path}`)),
  });
  const cwd = folder({});
  const save = () => canicrawl(["audit", target.origin, "--save", "s.gz"], { cwd });
  await save();
  const good = readFileSync(join(cwd, "s.gz"));
  for (const path of paths.slice(from)) target.routes[path] = route(path);
  expect([(await save()).code, readFileSync(join(cwd, "s.gz"))]).toEqual([2, good]);
});

test("--save keeps a snapshot that has the rules while robots.txt is refused, but not one that lacks them too", async () => {
  const [target, cwd] = [await site({ "/": page("home") }), folder({})];
  const save = async (name) => (await canicrawl(["audit", target.origin, "--save", name], { cwd })).code;
  await save("known.gz");
  target.routes["/robots.txt"] = { status: 403 };
  expect([await save("known.gz"), await save("other.gz"), await save("other.gz")]).toEqual([2, 0, 0]);
});

test("--save keeps a snapshot where most URLs now serve one page that names its canonical", async () => {
  const { paths, routes, save } = await savedSite();
  for (const path of paths) routes[path] = page("one", [], '<link rel="canonical" href="/p0">');
  expect((await save()).stderr).toMatch(/left as it is.*11 are lost/);
});

test.each([page("Log in"), "upstream connect error"])(
  "--save keeps a snapshot's rules where robots.txt is now %j",
  async (route) => {
    const routes = { "/": page("home"), "/robots.txt": "User-agent: *\nDisallow: /x/" };
    const [target, cwd] = [await site(routes), folder()];
    const save = () => canicrawl(["audit", target.origin, "--save", "site.gz"], { cwd });
    await save();
    routes["/robots.txt"] = route;
    expect((await save()).stderr).toMatch(/left as it is.*robots.txt could not be read/);
  },
);

test("--save keeps a snapshot where most URLs now lead to a login that quotes them", async () => {
  const { paths, routes, save } = await savedSite();
  for (const path of paths)
    Object.assign(routes, { [path]: redirect(`/in?to=${path}`), [`/in?to=${path}`]: page(`Log in for ${path}`) });
  expect((await save()).stderr).toMatch(/left as it is/);
});

test("--save replaces the snapshot of an unchanged site that is mostly variants of one page", async () => {
  const paths = numbered(12, (n) => `/p${n}`);
  const routes = Object.fromEntries(paths.map((path) => [path, page(path, [], '<link rel="canonical" href="/p0">')]));
  const [target, cwd] = [await site({ ...routes, "/": page("home", paths) }), folder()];
  const save = () => canicrawl(["audit", target.origin, "--save", "site.gz"], { cwd });
  await save();
  expect((await save()).stderr).toBe("");
});

test.each([holding, () => page("No connection", [], '<meta name="robots" content="noindex">')])(
  "--save keeps a snapshot where most pages are now placeholders (%#)",
  async (standIn) => {
    const { paths, routes, save } = await savedSite();
    for (const path of paths) routes[path] = standIn(path);
    expect((await save()).stderr).toMatch(/left as it is/);
  },
);

test("--save keeps its file where the pages have turned into shells that were not rendered", async () => {
  const paths = numbered(12, (n) => `/p${n}`);
  const routes = {
    "/": page("home"),
    ...Object.fromEntries(paths.map((path) => [path, page(path)])),
    "/sitemap.xml": urlset(paths.map((path) => `{origin}${path}`)),
  };
  const [target, cwd] = [await site(routes), folder()];
  const save = () => canicrawl(["audit", target.origin, "--no-render", "--save", "s.gz"], { cwd });
  await save();
  const whole = readFileSync(join(cwd, "s.gz"));
  for (const path of paths)
    routes[path] = { ...html(), body: `<!doctype html><title>${path}</title><script src="/app.js"></script>` };
  expect([(await save()).code, readFileSync(join(cwd, "s.gz")).equals(whole)]).toEqual([2, true]);
});

test("--save that keeps its file has no tick, in any format", async () => {
  const { routes, origin, cwd } = await savedSite();
  routes["/"] = page("home");
  const args = ["audit", origin, "--save", "s.gz"];
  expect(await canicrawlJson(args, { cwd })).toMatchObject({ code: 2, outcome: "incomplete", mark: "!" });
  expect((await canicrawl(args, { cwd })).stdout).toMatch(/^! /);
});

test.each([
  [{ "/sitemap.xml": { status: 403 } }, /A sitemap is gone or could not be read/],
  [{ "/sitemap.xml": "" }, /A sitemap is gone/],
  [{ "/sitemap.xml": { status: 404 } }, /A sitemap is gone/],
  [many(5, "/p", () => ({ status: 502 })), /5 pages that it has now seem to be out of order/],
  [many(5, "/p", () => ({ ...html(), body: "" })), /5 pages that it has/],
  [many(5, "/p", () => redirect("/p29", 302)), /5 pages that it has/],
])("--save keeps its file where a part of the site is out of reach (%#)", async (faults, why) => {
  const routes = listed({ "/": page("home", Object.keys(many(25, "/p"))), ...many(30, "/p") });
  const [{ origin }, cwd] = [await site(routes), folder()];
  const save = () => canicrawl(["audit", origin, "--save", "s.gz"], { cwd });
  await save();
  Object.assign(routes, faults);
  expect((await save()).stderr).toMatch(why);
});

test.each([
  ["have lost their text", (path) => page(path)],
  ["say noindex", (path) => page(path.repeat(200), [], '<meta name="robots" content="noindex">')],
  ["are lists of files", (path) => ({ ...html(), body: `<title>Index of ${path}</title>${path.repeat(200)}` })],
])("--save keeps its file where most pages %s", async (_, ruined) => {
  const routes = listed(many(6, "/p", (path) => page(path.repeat(200))));
  const [{ origin }, cwd] = [await site(routes), folder()];
  const save = () => canicrawl(["audit", origin, "--save", "s.gz"], { cwd });
  await save();
  Object.assign(routes, many(6, "/p", ruined));
  expect((await save()).stderr).toMatch(/Of 7 pages that could be indexed, 6 are lost or have lost their text/);
});

test("--save keeps its file where five pages of many have lost their text", async () => {
  const routes = listed(many(14, "/p", (path) => page(path.repeat(200))));
  const [{ origin }, cwd] = [await site(routes), folder()];
  const save = () => canicrawl(["audit", origin, "--save", "s.gz"], { cwd });
  await save();
  Object.assign(routes, many(5, "/p"));
  expect((await save()).stderr).toMatch(/5 pages that it has now seem to be out of order/);
});
