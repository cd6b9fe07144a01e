// The crawl of a live site, a preview and a folder.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkResponse, crawlSite } from "canicrawl/node";
import { expect, test } from "vitest";
import { BIN, canicrawl, canicrawlJson, ENV } from "../support/command.js";
import { expectRefusal, folder, ids, site, star } from "../support/fixtures.js";
import { linked, many } from "../support/memory.js";
import { html, NOINDEX, numbered, page, redirect, urlset } from "../support/site.js";

const audit = (target, ...flags) => canicrawlJson(["audit", target, ...flags]);
const pathsOf = (pages) => pages.map(({ url }) => url.replace(/^https?:\/\/[^/]*/, ""));
const posts = (length, make = (path) => page(path)) =>
  Object.fromEntries(numbered(length, (n) => [`/post/${n}`, make(`/post/${n}`, n)]));
const listing = (routes) => urlset(Object.keys(routes).map((path) => `{origin}${path}`));

test("links are followed as Googlebot would, and each URL is fetched once", async () => {
  const other = await site();
  const target = await site({
    "/robots.txt": star("Disallow: /private"),
    "/": html(
      "",
      `<a href="/a#top">a</a><a href="/old">b</a><a href="/private">c</a><a rel=nofollow href="/no">d</a><a href="${other.origin}/">e</a>`,
    ),
    "/a": html('<base href="/deep/">', '<a href="b">b</a><a href="/">home</a>'),
    "/old": redirect("/new"),
    "/new": page("new", ["/a"]),
    "/deep/b": page("b", ["/hidden"], '<meta name="robots" content="nofollow">'),
  });
  const { pages, complete, known } = await audit(target.origin);
  const byPath = Object.fromEntries(pathsOf(pages).map((path, at) => [path, [pages[at].depth, pages[at].inlinks]]));
  expect([byPath, complete, known]).toEqual([
    { "/": [0, 1], "/a": [1, 2], "/old": [1, 1], "/new": [1, 0], "/private": [1, 1], "/deep/b": [2, 1] },
    true,
    6,
  ]);
  const asked = target.requests
    .filter(({ headers }) => !headers["user-agent"].endsWith(" canicrawl"))
    .map(({ url }) => url);
  expect([new Set(asked).size, asked.includes("/private"), other.requests]).toEqual([asked.length, false, []]);
});

test("a sample has the newest pages and every section, is no tick, and claims no orphan", async () => {
  const old = posts(300, (path, n) => page(path, [], n >= 290 ? NOINDEX : ""));
  const routes = { "/": page("home"), ...old, "/shop/one": page("one") };
  const { origin } = await site({ ...routes, "/sitemap.xml": listing(routes) });
  const { pages, findings, complete, known } = await audit(origin, "--max-pages", "20");
  expect([pages.length, known, complete, pathsOf(pages).includes("/shop/one")]).toEqual([20, 302, false, true]);
  expect(findings[0].message).toMatch(/^\d+ pages under \/post\/ are noindex, by the tag .* on line 3/);
  expect(ids(findings)).not.toContain("orphan-page");
  const { stdout } = await canicrawl(["audit", origin, "--max-pages", "20", "--ignore", "page-not-indexable"]);
  expect(stdout).toMatch(/^! .*\n\n- 282 URLs were set aside. 20 of 302 known/);
});

test("a calendar and filters do not eat the budget", async () => {
  const real = posts(60, (path, n) => page(path, n < 59 ? [`/post/${n + 1}`] : []));
  const { origin } = await site({
    "/": page("home", ["/shop?a=1", "/events/2026/01", "/post/0"]),
    ...real,
    "*"({ url }, response) {
      const links = url.startsWith("/shop")
        ? [1, 2, 3].map((n) => `${url}&b=${n}`)
        : [url.replace(/\d{4}/, (year) => Number(year) + 1)];
      response.writeHead(/^\/(shop|events)/.test(url) ? 200 : 404).end(page(url, links).body);
    },
  });
  const { pages, stoppedBy } = await audit(origin, "--max-pages", "200");
  expect([pathsOf(pages).filter((path) => path.startsWith("/post")).length, pages.length, stoppedBy]).toEqual([
    60,
    103,
    "endless",
  ]);
});

test("a site that goes down ends the run early", async () => {
  const drop = (request) => {
    target.routes["/"] = drop;
    request.destroy();
  };
  const routes = { "/": page("home"), ...posts(400, () => drop) };
  const target = await site({ ...routes, "/sitemap.xml": listing(routes) });
  expect(await audit(target.origin)).toMatchObject({ code: 2, stoppedBy: "down" });
  // How many more were already under way depends on timing, up to the lookahead.
  expect(target.requests.length).toBeLessThan(200);
});

test("Ctrl+C gives the report so far", async () => {
  const target = await site({ "/": page("home", ["/a", "/slow"]), "/a": page("a"), "/slow": () => {} });
  const child = spawn(process.execPath, [BIN, "audit", target.origin], { env: ENV });
  await expect.poll(() => target.hits("/slow"), { timeout: 20_000 }).toBe(1);
  child.kill("SIGINT");
  const [out, [code]] = await Promise.all([child.stdout.toArray(), once(child, "exit")]);
  expect([code, out.join("")]).toEqual([
    2,
    expect.stringMatching(/of 3 known URLs (?:was|were) checked: the crawl was stopped/),
  ]);
});

test("a preview is judged as production, which is never contacted", async () => {
  const production = await site();
  const own = (path) => `<link rel="canonical" href="${production.origin}${path}">`;
  const { origin } = await site({
    "/robots.txt": `${star("Disallow:")}Sitemap: ${production.origin}/map.xml\n`,
    "/map.xml": urlset([`${production.origin}/`, `${production.origin}/a`]),
    "/": page("home", [`${production.origin}/a`, "/old"], own("/")),
    "/old": redirect("{origin}/a"),
    "/a": page("a", [], own("/a") + NOINDEX),
  });
  const { findings, pages } = await audit(origin, "--as", production.origin);
  expect([ids(findings), production.requests]).toEqual([["page-not-indexable", "link-to-redirect"], []]);
  expect(pages.at(-1).finalUrl).toBe(`${production.origin}/a`);
  production.routes["/map.xml"] = urlset([`${production.origin}/`]);
  expect(ids((await audit(origin)).findings)).toContain("other-site-sitemap");
  expect(production.hits("/")).toBe(0);
});

const BUILT = {
  "dist/index.html": page("home", ["/docs", "/about", "/gone", "/link.html", "/..%2Fsecret.html"]).body,
  "dist/about.html": page("about", [], NOINDEX).body,
  "dist/docs/index.html": page("docs").body,
  "dist/lone.html": page("lone").body,
  "dist/404.html": page("missing").body,
  "dist/sitemap.xml": urlset(["https://a.test/", "https://a.test/about", "https://a.test/docs/"]),
  "secret.html": page("secret").body,
};

test("a folder is served as a static host would, never outside itself, and findings name the file", async () => {
  const cwd = folder(BUILT);
  symlinkSync(join(cwd, "secret.html"), join(cwd, "dist/link.html"));
  const { site: address, pages, findings } = await canicrawlJson(["audit", "dist"], { cwd });
  expect([address, Object.fromEntries(pathsOf(pages).map((path, at) => [path, pages[at].hops[0].status]))]).toEqual([
    "https://a.test",
    {
      "/": 200,
      "/about": 200,
      "/docs": 301,
      "/docs/": 200,
      "/gone": 404,
      "/link.html": null,
      "/..%2Fsecret.html": 404,
      "/lone": 200,
    },
  ]);
  expect(ids(findings)).toEqual(expect.arrayContaining(["broken-link", "not-in-sitemap"]));
  expect((await canicrawl(["audit", "dist", "--format", "github"], { cwd })).stdout).toMatch(
    /^::error file=dist\/about.html,line=3,/,
  );
  expect((await canicrawl(["audit", "dist", "--format", "csv"], { cwd })).stdout.trim().split("\n")).toHaveLength(9);
});

test("a folder with no address, or for a subfolder, is judged too", async () => {
  const files = { "index.html": page("home", ["a.html"]).body, "a.html": page("a").body };
  const bare = await canicrawlJson(["audit", folder(files)]);
  expect([bare.pages.map(({ url }) => url), bare.stdout.includes(".invalid/")]).toEqual([["/", "/a.html"], false]);
  const nested = await audit(
    folder({ ...files, "sitemap.xml": urlset(["https://a.test/repo/", "https://a.test/repo/a.html"]) }),
  );
  expect([nested.site, nested.indexable, ids(nested.findings)]).toEqual(["https://a.test/repo", 2, ["no-robots-txt"]]);
});

test("a list's pages come first, and its clicks rank the findings", async () => {
  const routes = { "/": page("home"), "/few": page("few", [], NOINDEX), ...posts(50) };
  const { origin } = await site({ ...routes, "/sitemap.xml": listing(routes) });
  const input = `Top pages,Clicks\n${origin}/few,2\n${origin}/gone,900\n`;
  const { findings } = await canicrawlJson(["audit", origin, "--urls", "-", "--max-pages", "3"], { input });
  expect(findings.slice(0, 2).map(({ url, value }) => [url, value])).toEqual([
    [`${origin}/gone`, 900],
    [`${origin}/few`, 2],
  ]);
});

test("sitemap build --site lists the indexable, canonical pages, and refuses a partial crawl", async () => {
  const { origin } = await site({
    "/": page("home", ["/a", "/a?copy", "/no", "/old", "/gone"]),
    "/a": page("a"),
    "/a?copy": page("a", [], '<link rel="canonical" href="/a">'),
    "/no": page("no", [], NOINDEX),
    "/old": redirect("/a"),
  });
  const cwd = folder();
  const build = (...flags) => canicrawl(["sitemap", "build", "--site", origin, "--out", "out", ...flags], { cwd });
  expectRefusal(await build("--max-pages", "2"), /2 of 6 known URLs.*--max-pages/);
  expect(existsSync(join(cwd, "out"))).toBe(false);
  await build();
  expect(readFileSync(join(cwd, "out/sitemap.xml"), "utf8").match(/(?<=<loc>)[^<]*/g)).toEqual([
    `${origin}/`,
    `${origin}/a`,
  ]);
});

test("the library crawls a page at a time, and judges a response that the caller has", async () => {
  const target = await site({
    "/": page("home", ["/post/0"]),
    ...posts(200, (path, n) => page(path, [`/post/${n + 1}`], NOINDEX)),
  });
  const reasons = [];
  for await (const { reason } of crawlSite(target.origin, { allowPrivate: true }))
    if (reasons.push(reason) === 2) break;
  expect([reasons, target.requests.length < 10]).toEqual([["ok", "noindex"], true]);
  expect((await checkResponse(await fetch(`${target.origin}/post/1`))).reason).toBe("noindex");
  const marked = {
    url: "https://a.test/a",
    status: 200,
    body: `\ufeff${html('<link rel="canonical" href="/b">').body}`,
  };
  expect((await checkResponse(marked)).state).toBe("canonicalised");
  const response = {
    url: "https://a.test/a",
    status: 200,
    headers: { "Content-Type": "text/html; charset=latin1" },
    body: "<title>é</title>",
  };
  expect(await checkResponse(response, { robots: star("Disallow: /a") })).toMatchObject({
    reason: "blocked-by-robots",
    title: "é",
  });
});

test("neither --out nor --save destroys a file of another kind, or a page of the folder that is audited", async () => {
  const cwd = folder({ "notes.txt": "mine", "mine.html": "<p>mine", "dist/index.html": page("home").body });
  const audit = (...args) => canicrawl(["audit", "dist", "--as", "https://a.test", ...args], { cwd });
  expectRefusal(await audit("--out", "dist/index.html"), /dist.index.html is a file of the site/);
  expectRefusal(await audit("--out", "notes.txt"), /notes.txt is not an HTML file/);
  expectRefusal(await audit("--out", "pages.CSV"), /For CSV, use --format csv, which prints it\./);
  await audit("--out", "mine.html");
  expect(readFileSync(join(cwd, "mine.previous.html"), "utf8")).toBe("<p>mine");
  writeFileSync(join(cwd, "mine.html"), "<p>mine too");
  await audit("--out", "mine.html");
  expect(["", "-2"].map((n) => readFileSync(join(cwd, `mine.previous${n}.html`), "utf8"))).toEqual([
    "<p>mine",
    "<p>mine too",
  ]);
  await audit("--save", "notes.txt");
  expect(readFileSync(join(cwd, "notes.txt.previous"), "utf8")).toBe("mine");
  for (const _ of ["new", "again"]) expect((await audit("--out", "dist/report.html")).code).toBe(0);
});

test.each([
  [["/"], 500, "0 of 1 page"],
  [["/p0"], 500, "12 of 13 pages"],
  [["/p0"], 404, "12 of 13 pages"],
])("the last whole report is kept while %j answers %i", async (failing, status, headline) => {
  const [{ origin, routes }, cwd] = [await site(linked(many(12, "/p"))), folder({})];
  const audit = () => canicrawl(["audit", origin, "--out", "report.html"], { cwd });
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  await audit();
  await audit();
  expect(existsSync(join(cwd, "report.previous.html"))).toBe(false);
  for (const path of failing) routes[path] = { status };
  expect((await audit()).stderr).toContain("report.previous.html");
  await audit();
  routes["/p9"] = { status: 500 };
  await audit();
  routes["/p9"] = page("/p9");
  await audit();
  expect([read("report.html"), read("report.previous.html")]).toEqual([
    expect.stringContaining(headline),
    expect.stringContaining("13 of 13 pages"),
  ]);
});

test("a snapshot that has pages which the new one lacks is kept beside it", async () => {
  const { origin, routes } = await site({ "/": page("home", ["/a"]), "/a": page("a") });
  const cwd = folder();
  const save = () => canicrawl(["audit", origin, "--save", "site.jsonl.gz"], { cwd });
  await save();
  await save();
  expect(readdirSync(cwd)).toEqual(["site.jsonl.gz"]);
  const whole = readFileSync(join(cwd, "site.jsonl.gz"));

  routes["/"] = page("home");
  expect(await save()).toMatchObject({ code: 0, stderr: expect.stringContaining("kept as site.previous.jsonl.gz") });
  expect((await save()).stderr).toBe("");
  expect(readFileSync(join(cwd, "site.previous.jsonl.gz"))).toEqual(whole);
});

test("one small outage after another does not remove the last good snapshot", async () => {
  const sound = { "/": page("home", ["/a", "/b"]), "/a": page("a"), "/b": page("b") };
  const [{ origin, routes }, cwd] = [await site({ ...sound }), folder()];
  const save = (failing) => {
    Object.assign(routes, sound, failing && { [failing]: { status: 502 } });
    return canicrawl(["audit", origin, "--save", "site.jsonl.gz"], { cwd });
  };
  await save();
  const good = readFileSync(join(cwd, "site.jsonl.gz"));
  await save("/a");
  expect((await save("/b")).stderr).toContain("kept as site.previous-2.jsonl.gz");
  expect(readFileSync(join(cwd, "site.previous.jsonl.gz"))).toEqual(good);
});

test("stylesheets and scripts are asked for with a Referer, as a server that stops hotlinks wants", async () => {
  const guarded = (type) => (request, response) =>
    response.writeHead(request.headers.referer?.startsWith(origin) ? 200 : 403, { "content-type": type }).end();
  const { origin } = await site({
    "/": page("home", [], '<link rel="stylesheet" href="/a.css"><script src="/a.js"></script>'),
    "/a.css": guarded("text/css"),
    "/a.js": guarded("text/javascript"),
  });
  const { findings } = await audit(origin, "--no-render");
  expect(findings.filter(({ severity }) => severity !== "note")).toEqual([]);
});

test("a refusal of another crawler's name is a warning, and puts no page in doubt for Googlebot", async () => {
  const firewall = ({ headers }, response) =>
    response.writeHead(headers["user-agent"].includes("GPTBot") ? 403 : 200).end(html().body);
  const { findings, pages, mark } = await audit((await site({ "/": firewall })).origin);
  expect([mark, ids(findings)[0], pages[0].uncertain]).toEqual(["!", "differs-by-user-agent", false]);
});

test("a build names a packed copy of the sitemap, which it leaves as it was", async () => {
  const [{ origin }, out] = [await site({ "/": page("home") }), folder({ "sitemap.xml.gz": "old" })];
  const { stderr } = await canicrawl(["sitemap", "build", "--site", origin, "--out", out]);
  expect(stderr).toMatch(/sitemap.xml.gz was not changed/);
});
