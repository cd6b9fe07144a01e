// A build is served as its host will serve it, in every command that takes a folder.

import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { canicrawl, canicrawlJson } from "../support/command.js";
import { folder, site } from "../support/fixtures.js";
import { NOINDEX, page, redirect } from "../support/site.js";

const HOME = page("home", ["a/", "b/"]);
const LIVE = { "/": HOME, "/a/": page("a"), "/b/": page("b") };
const BUILD = {
  "dist/index.html": HOME.body,
  "dist/a/index.html": page("a").body,
  "dist/b/index.html": page("b").body,
  "dist/404.html": "",
  ".git/HEAD": "",
};
const RENAMED = { ...BUILD, "dist/b/index.html": undefined, "dist/c/index.html": page("b").body };
const AS = ["--as", "https://example.com"];

const project = (files) => ({
  cwd: folder(Object.fromEntries(Object.entries(files).filter(([, text]) => text !== undefined))),
});
const withHeaders = (routes, ...headers) =>
  Object.fromEntries(
    Object.entries(routes).map(([path, route]) => [path, { ...route, headers: [...route.headers, ...headers] }]),
  );
const changesIn = ({ pages }) => pages.map(({ path, change }) => `${path} ${change}`);

async function diff(routes, files, ...args) {
  return canicrawlJson(["diff", (await site(routes)).origin, "dist", "--pages", ...args], project(files));
}

test("a noindex in _headers loses every page, and the annotation is on its line", async () => {
  const [{ origin }, at] = [
    await site(LIVE),
    project({ ...BUILD, "dist/_headers": "# staging\n/*\n  X-Robots-Tag: noindex\n" }),
  ];
  const result = await canicrawlJson(["diff", origin, "dist", "--pages"], at);
  expect([result.code, changesIn(result)]).toEqual([1, ["/ lost", "/a/ lost", "/b/ lost"]]);
  expect(result.pages[0]).toMatchObject({ file: "dist/_headers", line: 3 });
  for (const args of [
    ["diff", origin, "dist", "--pages"],
    ["audit", "dist", ...AS],
  ])
    expect((await canicrawl([...args, "--format", "github"], at)).stdout).toMatch(
      /^::error file=dist\/_headers,line=3,/,
    );
});

test.each([
  [{ "dist/_redirects": "/b/ /c/ 301" }, "moved", "dist/_redirects"],
  [{ "dist/_redirects": "/b/ /c/" }, "lost", "dist/_redirects"],
  [{ "netlify.toml": '[[redirects]]\nfrom = "/b"\nto = "/c/"' }, "moved", "netlify.toml"],
  [{ "vercel.json": '{"redirects": [{"source": "/b/", "destination": "/c/"}]}' }, "moved", "vercel.json"],
])("a page renamed with %j is %s", async (rules, change, file) => {
  const { pages } = await diff(LIVE, { ...RENAMED, ...rules });
  expect(pages.find(({ path }) => path === "/b/")).toMatchObject({ change, file, line: 1 });
});

test("production's headers name the host, but Cloudflare's do not, and then the doubt is told", async () => {
  const files = { ...RENAMED, "dist/_redirects": "/b/ /c/" };
  const known = await diff(withHeaders(LIVE, ["server", "Netlify"]), files);
  expect([known.code, known.hostDoubt, known.sides[1].host]).toMatchObject([
    0,
    undefined,
    { name: "netlify", files: ["dist/_redirects"] },
  ]);
  const proxied = await diff(withHeaders(LIVE, ["server", "cloudflare"]), files);
  expect([proxied.code, proxied.hostDoubt]).toEqual([
    1,
    expect.stringMatching(/Netlify answers 301 .* 302 .*--hosted-on/),
  ]);
  expect((await diff(LIVE, files, "--hosted-on", "netlify")).code).toBe(0);
});

test("a page that is gone is lost behind the home page that Cloudflare Pages sends for it", async () => {
  const result = await diff(LIVE, { ...RENAMED, "dist/404.html": undefined }, "--hosted-on", "cloudflare-pages");
  expect(result.pages[0]).toMatchObject({ path: "/b/", change: "lost", after: { state: "soft-404" } });
});

test("what a rule hands to a proxy is set aside, robots.txt too", async () => {
  const files = { ...RENAMED, "netlify.toml": "", "dist/_redirects": "/* https://app.test/:splat 200" };
  const result = await diff({ ...LIVE, "/robots.txt": "User-agent: *\nDisallow: /x" }, files);
  expect([result.code, result.mark, result.changes, result.omissions]).toMatchObject([
    0,
    "!",
    [],
    [{ kind: "setAside", examples: ["/b/"] }],
  ]);
  const audit = await canicrawlJson(["audit", "dist", ...AS], project(files));
  expect([audit.code, audit.counts]).toEqual([0, { judged: 3, setAside: 2, unjudged: 0 }]);
  expect(audit.omissions[0].reason).toMatch(/to a proxy.*line 1 of dist\/_redirects/);
});

test("with no host, a header hides only its own field", async () => {
  const live = {
    ...LIVE,
    ...withHeaders({ "/a/": page("a") }, ["link", '<{origin}/a/>; rel="canonical"']),
    "/old": redirect("/"),
  };
  expect(await diff(live, BUILD)).toMatchObject({ code: 0, pages: [], hidden: 1 });
  expect(changesIn(await diff(live, { ...BUILD, "dist/a/index.html": page("a", [], NOINDEX).body }))).toEqual([
    "/a/ lost",
  ]);
  expect(changesIn(await diff(live, { ...BUILD, "dist/a/index.html": undefined }))).toEqual(["/a/ lost"]);
});

test.each([[[]], [["--hosted-on", "github-pages"]]])(
  "a build under a base path compares with production %j",
  async (args) => {
    const { origin } = await site(
      Object.fromEntries(Object.entries(LIVE).map(([path, route]) => [`/proj${path}`, route])),
    );
    const run = (files) => canicrawlJson(["diff", `${origin}/proj/`, "dist", "--pages", ...args], project(files));
    expect(await run(BUILD)).toMatchObject({ mark: "✓", pages: [], compared: 3 });
    expect(changesIn(await run(RENAMED))).toEqual(["/b/ lost", "/c/ gained"]);
  },
);

test("the audit names the host and its files, and a snapshot keeps what it answered", async () => {
  const at = project({
    ...BUILD,
    "dist/unlinked.html": page("x").body,
    "dist/_redirects": "/a/ /b/\n/x /gone 301",
    "wrangler.toml": 'pages_build_output_dir = "dist"',
  });
  const audit = await canicrawlJson(["audit", "dist", ...AS, "--save", "s.gz"], at);
  expect(
    audit.findings
      .filter(({ id }) => id === "host-rule" || id === "temporary-redirect")
      .map(({ file, line }) => `${file}:${line}`),
  ).toEqual(["dist/_redirects:1", "dist/_redirects:2", "dist/_redirects:1"]);
  expect(audit.pages.at(-1)).toMatchObject({ url: "https://example.com/unlinked", file: "dist/unlinked.html" });
  expect((await canicrawl(["audit", "dist", ...AS], at)).stdout).toMatch(
    /Host +Cloudflare Pages. Read: dist\/_redirects and wrangler.toml/,
  );
  const { pages, findings, host } = await canicrawlJson(["audit", join(at.cwd, "s.gz")]);
  expect([pages, findings, host]).toEqual([audit.pages, audit.findings, audit.host]);
});

test("a sitemap lists each page at the URL that its host serves it on", async () => {
  const at = project({
    ...BUILD,
    "vercel.json": '{"trailingSlash": false}',
    "dist/a/index.html": page("a", [], "").body,
  });
  await canicrawl(["sitemap", "build", "--site", "dist", ...AS, "--out", "out"], at);
  expect(readFileSync(join(at.cwd, "out/sitemap.xml"), "utf8").match(/(?<=\.com)[^<]*/g)).toEqual(["/", "/a", "/b"]);
});

test("a pattern that never finishes is refused with its line", async () => {
  const files = {
    ...BUILD,
    "dist/index.html": page("home", [`/${"a".repeat(60)}!`]).body,
    "vercel.json": '{"routes": [\n{"src": "/(a+)+", "dest": "/"}]}',
  };
  expect(await canicrawl(["audit", "dist", ...AS], project(files))).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/pattern on line 2 of vercel.json takes over/),
  });
});

test("a symbolic link to itself counts as missing", async () => {
  const at = project(BUILD);
  symlinkSync("self", join(at.cwd, "dist/self"));
  expect((await canicrawlJson(["audit", "dist", ...AS], at)).indexable).toBe(3);
});

test.each([[["dist"]], [["--origin", "dist"]], [["dist", ...AS]]])(
  "a map is checked against a folder %j",
  async (args) => {
    const _redirects = "/b/ /c/ 301\n/x /gone 301\n/a/ /c/ 301\n/api https://b.test/ 200";
    const at = project({
      ...RENAMED,
      "netlify.toml": "",
      "dist/_redirects": _redirects,
      "map.csv": "/b/,/c/\n/x,/gone\n/a/,/c/\n/api,/c/",
    });
    for (const map of ["map.csv", "dist/_redirects"]) {
      const { results, counts, host } = await canicrawlJson(["redirects", map, ...args], at);
      expect([results.map(({ outcome }) => outcome), counts.setAside, host.name]).toEqual([
        ["right", "broken", "no-redirect"],
        1,
        "netlify",
      ]);
    }
  },
);

test("a rule's own URL is checked on a server, and another site that rules name is not taken for it", async () => {
  const { origin } = await site({ "/new": page("new"), "/old": redirect("/new") });
  const input =
    "RewriteRule ^never/there$ /new [R=301]\nRewriteRule ^old/?$ /new [R=301]\nRewriteRule ^x/(.*) /new [R=301]";
  const { results, skipped } = await canicrawlJson(["redirects", "-", "--origin", origin], { input });
  expect([results.map(({ outcome }) => outcome), skipped]).toMatchObject([["broken", "right"], [{ row: 3 }]]);
  const unplaced = await canicrawl(["redirects", "-"], { input: `/old /new 301\n/out ${origin}/new 301` });
  expect(unplaced).toMatchObject({ code: 2, stderr: expect.stringMatching(/Give --origin/) });
});

test("a rule that redirects each URL to a longer one ends the crawl there", async () => {
  const at = project({ ...BUILD, "dist/_redirects": "/a/* /a/a/:splat 301" });
  const { pages } = await canicrawlJson(["audit", "dist", ...AS, "--hosted-on", "cloudflare-pages"], at);
  expect(pages.map(({ state }) => state)).toEqual(["indexable", "http-error", "indexable"]);
});

test.each(["dist", "dist/proj"])(
  "a site in a subfolder of what is published has that folder's rules: %s",
  async (target) => {
    const at = project({
      ".git/HEAD": "",
      "netlify.toml": '[build]\npublish = "dist"',
      "dist/proj/index.html": page("home", ["old"]).body,
      "dist/_redirects": "/old /proj/",
      "dist/_headers": "/*\n  X-Robots-Tag: noindex",
    });
    const { pages } = await canicrawlJson(["audit", target, "--as", "https://example.com/proj/"], at);
    expect(pages.map(({ state }) => state)).toEqual(["noindex", "http-error"]);
  },
);

test("a build that has lost its base path gets no tick", async () => {
  const paths = ["a/", "b/", "c/"];
  const filesFor = (base) => [
    [
      "",
      page(
        "home",
        paths.map((path) => base + path),
      ),
    ],
    ...paths.map((path) => [path, page(path)]),
  ];
  const { origin } = await site(
    Object.fromEntries(filesFor("/proj/").map(([path, route]) => [`/proj/${path}`, route])),
  );
  const files = Object.fromEntries(filesFor("/").map(([path, { body }]) => [`dist/${path}index.html`, body]));
  const { stdout } = await canicrawl(["diff", `${origin}/proj/`, "dist", "--pages"], project(files));
  expect(stdout).toMatch(/^! .*3 pages that were linked are now only files/s);
});

test("the rule is named that replaces robots.txt, or that makes a redirect's target noindex", async () => {
  const forced = project({
    ...BUILD,
    "dist/robots.txt": "",
    "netlify.toml": "",
    "dist/_redirects": "\n/* /index.html 200!",
  });
  const { findings, pages } = await canicrawlJson(["audit", "dist", ...AS], forced);
  expect([findings[0], pages[0].state]).toMatchObject([
    { id: "not-robots-txt", file: "dist/_redirects", line: 2 },
    "indexable",
  ]);
  const hidden = project({
    ...BUILD,
    "dist/_redirects": "/x /a/ 301",
    "dist/_headers": "/a/\n  X-Robots-Tag: noindex",
  });
  const { stdout } = await canicrawl(
    ["redirects", "dist/_redirects", "dist", "--as", "https://example.com/proj/"],
    hidden,
  );
  expect(stdout).toMatch(/\/proj\/x .*noindex, line 2 of dist\/_headers/);
});

test("a build for another base path is seen through clean URLs too", async () => {
  const names = ["a", "b", "c"];
  const built = (out, base) => ({
    [`${out}/index.html`]: page(
      "home",
      names.map((name) => base + name),
    ).body,
    ...Object.fromEntries(names.map((name) => [`${out}/${name}.html`, page(name).body])),
  });
  const args = ["diff", "old", "new", "--pages", "--as", "https://example.com/proj/", "--hosted-on", "github-pages"];
  const diffWith = (files) => canicrawlJson(args, project({ ...built("old", "/proj/"), ...files }));
  expect(await diffWith(built("new", "/"))).toMatchObject({
    caveats: [expect.stringMatching(/^3 pages that were linked/)],
    mark: "!",
  });
  const closed = { ...built("new", "/"), "new/index.html": page("home", [], NOINDEX).body };
  for (const name of names) closed[`new/${name}.html`] = page(name, [], NOINDEX).body;
  expect((await diffWith(closed)).caveats).toEqual([]);
});

test("a robots.txt that a rule rewrites is named by the file that is sent", async () => {
  const files = {
    ...BUILD,
    "netlify.toml": "",
    "dist/robots.txt": "User-agent: *\nAllow: /",
    "dist/closed.txt": "User-agent: *\nDisallow: /",
    "dist/_redirects": "/robots.txt /closed.txt 200!",
  };
  const { findings } = await canicrawlJson(["audit", "dist", ...AS], project(files));
  expect(findings[0]).toMatchObject({ id: "blocks-everything", file: "dist/closed.txt", line: 2 });
});

test.each([
  ["", "# drafts\nb", "dist/.assetsignore", 2],
  ['html_handling = "drop-trailing-slash"', "", "wrangler.toml", 3],
])("a page lost to the Workers setting %j or the list %j names it", async (setting, ignored, file, line) => {
  const files = {
    ...BUILD,
    "wrangler.toml": `[assets]\ndirectory = "dist"\n${setting}`,
    "dist/.assetsignore": ignored,
  };
  const { pages } = await diff(LIVE, files);
  expect(pages.find(({ path }) => path === "/b/")).toMatchObject({ change: "lost", file, line });
});

test("a comparison has no tick if the later folder is not the one that is published", async () => {
  const copy = Object.fromEntries(Object.entries(BUILD).map(([path, text]) => [path.replace("dist/", "old/"), text]));
  const files = project({ ...BUILD, ...copy, "netlify.toml": '[build]\npublish = "dist"' });
  const compare = async (...sides) => (await canicrawl(["diff", ...sides, "--pages", ...AS], files)).stdout;
  expect(await compare("old", "dist")).toMatch(/^!.*Both folders were served with netlify\.toml/s);
  expect(await compare("dist", "old")).toMatch(/^!.*netlify\.toml publishes ".\/dist", not "old"/s);
});

const NOINDEX_TOML = '[[headers]]\nfor = "/*"\n[headers.values]\nX-Robots-Tag = "noindex"';

test("a package's netlify.toml may name its build from the top of the repository", async () => {
  const inPackage = Object.entries(BUILD).map(([path, text]) => [path.replace("dist/", "apps/web/dist/"), text]);
  const toml = `[build]\npublish = "apps/web/dist"\n${NOINDEX_TOML}`;
  const at = project({ ...Object.fromEntries(inPackage), "apps/web/netlify.toml": toml });
  expect(await canicrawlJson(["audit", "apps/web/dist", ...AS], at)).toMatchObject({ code: 1, indexable: 0 });
});

test.each([
  [{ "vercel.ts": "" }, /vercel\.ts/],
  [{ "vercel.json": "{}", "middleware.ts": "" }, /middleware\.ts/],
  [{ ".netlify/v1/config.json": "{}" }, /config\.json/],
  [{ "netlify.toml": "", "netlify/edge-functions/all.js": "" }, /edge-functions/],
  [{ "netlify.toml": '[build]\npublish = "build"' }, /publishes/],
])("with %j no job gives a tick", async (files, named) => {
  const at = project({ ...BUILD, ...files, "map.csv": "/a,/a/" });
  for (const job of ["audit dist", "sitemap build --site dist --out out", "redirects map.csv dist"]) {
    const { stdout } = await canicrawl([...job.split(" "), ...AS], at);
    expect([stdout[0] === "✓", stdout], job).toEqual([false, expect.stringMatching(named)]);
  }
});

test.each([
  [{ "dist/CNAME": "example.com" }, "https://example.com/proj/", /at the top of/],
  [{ "netlify.toml": "", _redirects: "/x /a/ 301" }, AS[1], /_redirects is not read/],
  [
    {
      "netlify.toml": "",
      "dist/_redirects": `${AS[1]}/* https://www.example.com/:splat 301!\nhttps://www.example.com/* ${AS[1]}/:splat 301!`,
    },
    AS[1],
    /back and forth/,
  ],
])("%j at %s is a mistake in the host's rules", async (files, address, message) => {
  const { findings } = await canicrawlJson(["audit", "dist", "--as", address], project({ ...BUILD, ...files }));
  expect(findings.find(({ id }) => id === "host-rule").message).toMatch(message);
});

test.each([
  { redirect: [] },
  { cleanURLs: true },
  { cleanUrls: "true" },
  { redirects: [{ source: "/x", destination: "/a/", permanent: "false" }] },
  { redirects: [{ source: "/x", destination: "/a/", statusCode: "301" }] },
  { redirects: [{ source: "/x", destination: "/a/", status: 301 }] },
])("Vercel would refuse %j", async (config) => {
  const { code, stderr } = await canicrawl(
    ["audit", "dist", ...AS],
    project({ ...BUILD, "vercel.json": JSON.stringify(config) }),
  );
  expect([code, stderr]).toEqual([2, expect.stringMatching(/Cannot use vercel.json, line 1/)]);
});

test("a redirect that a build drops is a change, though nothing links to it", async () => {
  const old = Object.entries({ ...BUILD, "dist/_redirects": "/x /a/ 301\n/y/* /b/:splat 301" }).map(([path, text]) => [
    path.replace("dist/", "old/"),
    text,
  ]);
  const at = project({ ...BUILD, ...Object.fromEntries(old) });
  await canicrawl(["audit", "old", ...AS, "--save", "old.gz"], at);
  for (const before of ["old", "old.gz"])
    expect(changesIn(await canicrawlJson(["diff", before, "dist", "--pages", ...AS], at))).toEqual([
      "/x changed",
      "/y/ changed",
    ]);
});

test.each([
  [
    {
      "dist/_redirects": "/* /index.html 200!",
      "netlify.toml": "",
      "dist/index.html": page("home", [], '<link rel="canonical" href="/">').body,
    },
    "dist/_redirects",
    1,
  ],
  [{ "dist/robots.txt": "User-agent: *\nDisallow: /b/" }, "dist/robots.txt", 2],
])("a page lost by %j names that line", async (files, file, line) => {
  const { pages } = await diff(LIVE, { ...BUILD, ...files });
  expect(pages.find(({ path }) => path === "/b/")).toMatchObject({ change: "lost", file, line });
});

test("a comparison has no tick if production's host ignores the build's rules", async () => {
  const result = await diff(withHeaders(LIVE, ["server", "GitHub.com"]), { ...BUILD, "dist/_redirects": "/x /a/ 301" });
  expect(result).toMatchObject({ mark: "!", caveats: [expect.stringMatching(/not read by GitHub Pages/)] });
});

test.each([
  [
    { "netlify.toml": `[build]\npublish = "dist"\n${NOINDEX_TOML}`, "dist/netlify.toml": "" },
    /^✗.*dist\/netlify\.toml is not read/s,
  ],
  [{ "vercel.json": "{}", "dist/vercel.json": "{}" }, /^!.*does not see vercel\.json/s],
  [{ "vercel.json": '{"routes": [{"src": "/a/(.*)", "mitigate": {"action": "deny"}}]}' }, /^!.*mitigate/s],
  [{ "dist/CNAME": "www.example.com" }, /^!.*names "www.example.com"/s],
  [
    { "wrangler.toml": '[assets]\ndirectory = "dist"', ".wrangler/deploy/config.json": "{}" },
    /^!.*deploy\/config\.json/s,
  ],
  [{ "netlify.toml": '[build]\npublish = "dist"\n[context.production]\npublish = "out"' }, /^!.*publishes ".\/out"/s],
  [{ "wrangler.toml": '[assets]\ndirectory = "dist"', "dist/_worker.js": "" }, /^!.*Wrangler refuses/s],
])("a build with %j gets no tick", async (files, report) => {
  expect((await canicrawl(["audit", "dist", ...AS], project({ ...BUILD, ...files }))).stdout).toMatch(report);
});

test("nothing is said of a sitemap or a missing page that was not seen", async () => {
  const idsWith = async (files) =>
    (await canicrawlJson(["audit", "dist", ...AS], project({ ...BUILD, ...files }))).findings.map(({ id }) => id);
  expect(
    await idsWith({ "wrangler.toml": 'main = "a.js"\n[assets]\ndirectory = "dist"\nrun_worker_first = true' }),
  ).not.toContain("no-sitemap");
  expect(
    await idsWith({ "vercel.json": '{"redirects": [{"source": "/(.*)", "destination": "/gone"}]}' }),
  ).not.toContain("soft-404");
});

test("a part of the published folder is judged by that folder's robots.txt", async () => {
  const inDocs = Object.entries(BUILD).map(([path, text]) => [path.replace("dist/", "dist/docs/"), text]);
  const files = { ...Object.fromEntries(inDocs), "netlify.toml": '[build]\npublish = "dist"' };
  const [as, closed] = [
    ["--as", "https://example.com/docs/"],
    project({ ...files, "dist/robots.txt": "User-agent: *\nDisallow: /docs/" }),
  ];
  await canicrawl(["audit", "dist/docs", ...as, "--save", join(closed.cwd, "old.gz")], project(files));
  expect(await canicrawlJson(["audit", "dist/docs", ...as], closed)).toMatchObject({ code: 1, indexable: 0 });
  expect((await canicrawl(["diff", "old.gz", "dist/docs", "--pages"], closed)).code).toBe(1);
});

test("Cloudflare's middleware shows the host, and takes the tick", async () => {
  const { stdout } = await canicrawl(["audit", "dist", ...AS], project({ ...BUILD, "functions/_middleware.js": "" }));
  expect(stdout).toMatch(/^!.*_middleware\.js.*Cloudflare Pages/s);
});

test("a header rule that lacks the base path which other rules have is a warning", async () => {
  const files = {
    ...BUILD,
    "netlify.toml": "",
    "dist/_headers": "/a/*\n  X-Robots-Tag: noindex",
    "dist/_redirects": "/docs/x /docs/a/ 301",
  };
  const { findings } = await canicrawlJson(["audit", "dist", "--as", "https://example.com/docs/"], project(files));
  expect(findings[0]).toMatchObject({
    id: "host-rule",
    file: "dist/_headers",
    line: 1,
    message: expect.stringMatching(/\/a\/\* lacks/),
  });
});

test("a canonical that a header rule adds to the page's own names that rule", async () => {
  const files = {
    ...BUILD,
    "netlify.toml": "",
    "dist/a/index.html": page("a", [], '<link rel="canonical" href="https://example.com/a/">').body,
    "dist/_headers": '/a/\n  Link: <https://example.com/>; rel="canonical"',
  };
  const { findings } = await canicrawlJson(["audit", "dist", ...AS], project(files));
  expect(findings.find(({ id }) => id === "canonical-conflict")).toMatchObject({ file: "dist/_headers", line: 2 });
});

test.each([
  [
    { "wrangler.toml": 'pages_build_output_dir = "dist"', "dist/functions/index.html": page("f").body },
    0,
    /^!.*does not upload dist\/functions/s,
  ],
  [{ "vercel.json": '{"builds": [{"src": "dist/**", "use": "@vercel/static"}]}' }, 0, /^!.*what the builds/s],
  [{ "vercel.json": "{}", ".vercelignore": "dist/a" }, 0, /^!.*\.vercelignore/s],
  [
    { "netlify.toml": "", "dist/_headers": "/*\n  Content-Encoding: gzip" },
    0,
    /^!.*says that index\.html is compressed/s,
  ],
  [{ "netlify.toml": "", "dist/_redirects.txt": "/x /a/ 301" }, 0, /^!.*_redirects\.txt is not read/s],
  [
    {
      "netlify.toml": "",
      "dist/_redirects": `${AS[1]}/* https://www.example.com/:splat 301!\nhttps://www.example.com/* ${AS[1]}/:splat 301!`,
    },
    1,
    /back and forth/,
  ],
  [{ "dist/CNAME": "example.com", "dist/_guide/index.html": page("guide").body }, 0, /^!.*runs Jekyll/s],
  [{ "netlify.toml": '[[headers]]\nfor = "/*"\nX-Robots-Tag = "noindex"' }, 0, /^!.*no \[headers\.values\]/s],
  [
    { "netlify.toml": '[[headers]]\nfor = "/*"\n[headers.values]\nAge = 1\nX-Robots-Tag = "noindex"' },
    0,
    /^!.*"Age" is not in quotes/s,
  ],
  [{ "netlify.toml": "", "dist/_redirects": "/x#a /a/ 301" }, 0, /^!.*has a fragment/s],
  [{ "netlify.toml": "", "dist/_redirects": "/x /a/ 3O1" }, 0, /^!.*its status is not/s],
  [{ "netlify.toml": "", "dist/_headers": "/*\n  X-Robots-Tag: noarchive\n  X-Robots-Tag: noindex" }, 1, /_headers:3/],
  [{ "dist/vercel.json": "{}", "dist/.vercelignore": "a" }, 0, /^!.*\.vercelignore/s],
  [
    { "wrangler.toml": '[assets]\ndirectory = "dist"\nnot_found_handling = "404"' },
    2,
    /line 3: not_found_handling must be/,
  ],
  [
    { "wrangler.toml": '[assets]\ndirectory = "dist"', "dist/_redirects": "/* /index.html 200" },
    0,
    /^!.*Workers refuses the deployment/s,
  ],
])("a build that is not deployed as it stands, with %j, gets no tick", async (files, wanted, report) => {
  const { code, stdout, stderr } = await canicrawl(["audit", "dist", ...AS], project({ ...BUILD, ...files }));
  expect([code, stdout + stderr]).toEqual([wanted, expect.stringMatching(report)]);
});

test.each([
  [{ "old/CNAME": "example.com" }, /had a CNAME/],
  [{ "old/_redirects": "/v1/* /:splat 301", "dist/_redirects": "/v1/:p /:p 301" }, /is gone or has changed/],
  [{ "old/_redirects": "/shop/* https://shop.example.net/:splat 200" }, /rewrite or proxy for \/shop\/\* is gone/],
  [{ "old/_redirects": "/team /a/index.html 200" }, /rewrite or proxy for \/team is gone/],
  [{ "old/_redirects": "/index.php page=a /a/ 301" }, /with a condition/],
  [
    { "old/_redirects": "/:v/x /a/ 301\n/v1/:p /b/ 301", "dist/_redirects": "/v1/:p /b/ 301\n/:v/x /a/ 301" },
    /now comes before/,
  ],
  [
    {
      "old/_redirects": "/blog/* https://b.test/:splat 200",
      "dist/_redirects": "/blog/2023/* / 302\n/blog/* https://b.test/:splat 200",
    },
    /takes some of the URLs of \/blog\/\*/,
  ],
  [
    {
      "old/_redirects": "/app/* /a/ 200",
      "dist/_redirects": "/app/* /a/ 200",
      "dist/_headers": "/app/*\n  X-Robots-Tag: noindex",
    },
    /line 1 of dist._headers keeps \/app\/\* out of search/,
  ],
  [{ "old/_redirects": "/* https://legacy.example.net/:splat 200" }, /rewrite or proxy for \/\* is gone/],
  [
    { "old/_redirects": "/api/* https://a.test/:splat 200", "dist/_redirects": "/api/* https://b.test/:splat 200" },
    /has another target/,
  ],
  [
    { "old/_redirects": "https://b.test/* /:splat 301!", "dist/_redirects": "https://b.test/* /:splat 301" },
    /with a condition/,
  ],
])("a build that drops %j gets no tick", async (files, caveat) => {
  const old = Object.entries(BUILD).map(([path, text]) => [path.replace("dist/", "old/"), text]);
  const at = project({ ...BUILD, ...Object.fromEntries(old), ...files });
  expect((await canicrawlJson(["diff", "old", "dist", "--pages", ...AS], at)).caveats).toEqual([
    expect.stringMatching(caveat),
  ]);
});

test("a rule file in a part of the published folder does nothing, and is named", async () => {
  const inDocs = Object.entries({ ...BUILD, "dist/_redirects": "/x /a/ 301" }).map(([path, text]) => [
    path.replace("dist/", "dist/docs/"),
    text,
  ]);
  const at = project({ ...Object.fromEntries(inDocs), "netlify.toml": '[build]\npublish = "dist"' });
  const { findings } = await canicrawlJson(["audit", "dist/docs", "--as", "https://example.com/docs/"], at);
  expect(findings[0]).toMatchObject({ id: "host-rule", file: "dist/docs/_redirects" });
});

test("a report is not written over a snapshot", async () => {
  const at = project(BUILD);
  await canicrawl(["audit", "dist", ...AS, "--save", "site.gz"], at);
  const saved = readFileSync(join(at.cwd, "site.gz"));
  for (const flags of [
    ["--out", "site.gz"],
    ["--out", "new.gz", "--save", "./new.gz"],
  ])
    expect(await canicrawl(["audit", "dist", ...AS, ...flags], at)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/snapshot/),
    });
  expect(readFileSync(join(at.cwd, "site.gz"))).toEqual(saved);
});

test.each([
  ["/news/:slug /c/:slug/ 301", "", /redirect-lost/],
  ["/news/* /c/:splat 301", "/news/ /c/ 301", /redirect-lost/],
  ["/news/* /c/:splat 301", "/news/* /c/ 301", /news\/one\/ changed/],
  ["/x p=1 /a/ 301", "/x p=1 /gone/ 301", /with a condition.*leads to \/gone\//s],
  ["/app/* https://app.example.com/:splat 200", "", /\/app\/ changed: now it answers 404/],
])("a build whose rules go from %j to %j gets no tick", async (was, is, report) => {
  const files = {
    ...BUILD,
    "dist/a/index.html": page("a", ["/app/"]).body,
    "dist/c/index.html": page("c").body,
    "dist/c/one/index.html": page("one").body,
  };
  const old = Object.entries({ ...files, "dist/_redirects": was }).map(([path, text]) => [
    path.replace("dist/", "old/"),
    text,
  ]);
  const at = project({ ...files, ...Object.fromEntries(old), "dist/_redirects": is });
  expect((await canicrawl(["diff", "old", "dist", "--pages", ...AS, "--hosted-on", "netlify"], at)).stdout).toMatch(
    report,
  );
});

test("with .nojekyll, a page under an underscore is no mistake", async () => {
  const files = { "dist/CNAME": "example.com", "dist/_guide/index.html": page("guide").body, "dist/.nojekyll": "" };
  const { findings } = await canicrawlJson(["audit", "dist", ...AS], project({ ...BUILD, ...files }));
  expect(findings.map(({ id }) => id)).not.toContain("host-rule");
});

test.each([
  ["no workflow deploys it", {}, true],
  ["a workflow does", { ".github/workflows/pages.yml": "- uses: actions/deploy-pages@v4" }, false],
])("Jekyll would leave out a repository's assets where %s", async (_, more, isWarned) => {
  const files = { ".git/HEAD": "", "dist/CNAME": "example.com", "dist/_astro/a.css": "", ...more };
  const { findings } = await canicrawlJson(["audit", "dist", ...AS], project({ ...BUILD, ...files }));
  expect(findings.some(({ cause }) => cause === "jekyll")).toBe(isWarned);
});

/** Compares a snapshot of the earlier files on Netlify with the later files. */
async function sinceSnapshot(earlier, later, host = "netlify") {
  const before = project({ ...BUILD, ...earlier });
  await canicrawl(["audit", "dist", ...AS, "--hosted-on", "netlify", "--save", "s.gz"], before);
  const args = ["diff", join(before.cwd, "s.gz"), "dist", "--pages", "--hosted-on", host];
  return canicrawlJson(args, project({ ...BUILD, ...later }));
}

test.each([
  ["", ["redirect-lost"]],
  ["/blog https://blog.example.com/ 302", ["redirect-lost"]],
  ["/blog https://staging.example.com/ 301", []],
])("a snapshot's redirect to another host is compared with %j", async (rule, wanted) => {
  const result = await sinceSnapshot(
    { "dist/_redirects": "/blog https://blog.example.com/ 301" },
    { "dist/_redirects": rule },
  );
  expect([changesIn(result), result.findings.map(({ id }) => id).filter((id) => id === "redirect-lost")]).toEqual([
    ["/blog changed"],
    wanted,
  ]);
});

test.each([
  ["/old /a/ 301", "!"],
  ["/old /a/ 301\n/old/ /a/ 301", "✓"],
])("after a move from Netlify, where a rule's slash does not count, %j gets %s", async (rules, mark) => {
  const result = await sinceSnapshot(
    { "dist/_redirects": "/old /a/ 301" },
    { "dist/_redirects": rules },
    "cloudflare-pages",
  );
  expect(result.mark).toBe(mark);
});

test.each([
  ["Refresh: 0; url=/b/", { pages: [{}, { rule: { line: 2 } }, {}] }],
  [
    "Content-Disposition: attachment",
    {
      findings: expect.arrayContaining([
        expect.objectContaining({ id: "sent-as-download", file: "dist/_headers", line: 2 }),
      ]),
    },
  ],
])("the rule that sets %s is named", async (header, wanted) => {
  const at = project({ ...BUILD, "dist/_headers": `/a/\n  ${header}\n` });
  expect(await canicrawlJson(["audit", "dist", ...AS, "--hosted-on", "netlify"], at)).toMatchObject(wanted);
});

test("a history fallback adds no .html, as nginx's try_files does not", async () => {
  const at = project({ "dist/index.html": page("home", ["/about"]).body, "dist/about.html": page("about").body });
  const { pages } = await canicrawlJson(["audit", "dist", ...AS, "--hosted-on", "single-page"], at);
  expect(pages[1]).toMatchObject({ url: "https://example.com/about", state: "soft-404" });
});

test("--out takes no snapshot's name", async () => {
  expect((await canicrawl(["audit", "dist", "--out", "s.jsonl.gz"], project(BUILD))).stderr).toMatch(/--save/);
});

test.each([
  ["/old/b/* / 302\n/old/* /:splat 301", /takes some of the URLs of \/old\/\*/],
  ["/old/* /a/ 301", /is gone or has changed/],
  ["/old/* /:splat 301\n/other /a/ 301", /^$/],
])("a permanent pattern, where the later rules are %j", async (rules, caveat) => {
  const { caveats } = await sinceSnapshot({ "dist/_redirects": "/old/* /:splat 301" }, { "dist/_redirects": rules });
  expect(caveats.join()).toMatch(caveat);
});

test("a snapshot that has its rules in three lists still shows that a pattern or a rewrite is gone", async () => {
  const at = project({ ...BUILD, "netlify.toml": "" });
  await canicrawl(["audit", "dist", ...AS, "--save", "s.gz"], at);
  const [first, ...rest] = gunzipSync(readFileSync(join(at.cwd, "s.gz")))
    .toString()
    .split("\n");
  const header = JSON.parse(first);
  const lists = { rules: undefined, patterns: ["/old/*"], rewrites: ["/api/*"], conditional: ["/a/"] };
  writeFileSync(
    join(at.cwd, "s.gz"),
    [JSON.stringify({ ...header, host: { ...header.host, ...lists } }), ...rest].join("\n"),
  );
  expect((await canicrawlJson(["diff", "s.gz", "dist", "--pages"], at)).caveats).toHaveLength(3);
});

test("Vercel's own redirects of slashes are no rules with a condition", async () => {
  const before = project({ ...BUILD, "vercel.json": '{"trailingSlash":true}' });
  await canicrawl(["audit", "dist", ...AS, "--save", "s.gz"], before);
  const args = ["diff", join(before.cwd, "s.gz"), "dist", "--pages", "--hosted-on", "netlify"];
  expect((await canicrawlJson(args, project(BUILD))).caveats).toEqual([]);
});

test.each([
  ["https://old.example.org/a https://example.com/nope/ 301!", true],
  ["https://www.example.com/* https://example.com/nope/:splat 301!", true],
  ["https://www.example.com/* https://example.com/:splat 301!", false],
])("the rule %s leads to a 404: %s", async (rule, isDead) => {
  const at = project({ ...BUILD, "netlify.toml": "", "dist/_redirects": rule });
  const { findings } = await canicrawlJson(["audit", "dist", ...AS], at);
  expect(findings.some(({ message }) => /leads to .*, which answers 404/.test(message))).toBe(isDead);
});

test.each([
  ["single-page", "/img", 403],
  ["cloudflare-workers", "/_headers", 404],
])("on %s, %s ends in %i", async (host, path, status) => {
  const at = project({ "dist/index.html": page("home", [path]).body, "dist/img/a.svg": "", "dist/_headers": "" });
  expect((await canicrawlJson(["audit", "dist", ...AS, "--hosted-on", host], at)).pages[1].status).toBe(status);
});

test.each([
  ["/posts/* /blog:splat 301", true],
  ["/posts/* /blog/:splat.html 301", true],
  ["/posts/:slug /blog/:slugs/ 301", true],
  ["/posts/* /blog/:splat 301", false],
  ["/posts/:slug /blog/:slug/ 301", false],
  ["/posts/* /blog/:splat/notes/ 301", false],
  ["/:year/:slug/old /blog/:slug/ 301", false],
])("the pattern %s fits no page: %s", async (rule, isDead) => {
  const posts = { "dist/blog/index.html": "", "dist/blog/one/index.html": "", "dist/blog/two/notes/index.html": "" };
  const at = project({ ...BUILD, ...posts, "dist/_redirects": rule });
  const { findings } = await canicrawlJson(["audit", "dist", ...AS, "--hosted-on", "cloudflare-pages"], at);
  expect(findings.some(({ message }) => /leads to .*, which answers 404/.test(message))).toBe(isDead);
});

test("a redirect to a local address is wrong in every job", async () => {
  const local = { "netlify.toml": "", "dist/_redirects": "/old http://localhost:1313/a/ 301" };
  const at = project({ ...BUILD, ...local });
  const [audit, map, since] = [
    await canicrawlJson(["audit", "dist", ...AS], at),
    await canicrawlJson(["redirects", "dist/_redirects", "dist", ...AS], at),
    await sinceSnapshot({ "dist/_redirects": "/old /a/ 301" }, local),
  ];
  expect([audit.findings[0].cause, map.code, since.findings[0].id]).toEqual(["local-target", 1, "redirect-lost"]);
});

test("a map whose targets on another site were not asked has no tick", async () => {
  const at = project({ ...BUILD, "netlify.toml": "", "dist/_redirects": "/old https://b.example/ 301" });
  expect(await canicrawl(["redirects", "dist/_redirects", "dist", ...AS], at)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^!.*1 of them leads to another site/s),
  });
});

test("an old URL that now ends on a noindex page is a lost redirect", async () => {
  const later = { "dist/_redirects": "/old /hid/ 301", "dist/hid/index.html": page("hid", [], NOINDEX).body };
  expect((await sinceSnapshot({ "dist/_redirects": "/old /a/ 301" }, later)).findings[0].id).toBe("redirect-lost");
});

test.each([
  ["/b/*", "!"],
  ["/*.gz", "✓"],
])("Content-Encoding on %s gets %s", async (path, mark) => {
  const at = project({ ...BUILD, "netlify.toml": "", "dist/_headers": `${path}\n  Content-Encoding: gzip` });
  expect((await canicrawlJson(["audit", "dist", ...AS], at)).mark).toBe(mark);
});

test("a build whose host no longer answers missing URLs with the app gets no tick", async () => {
  const before = project({ ...BUILD, "dist/404.html": undefined });
  const host = ["--hosted-on", "cloudflare-pages"];
  await canicrawl(["audit", "dist", ...AS, ...host, "--save", "s.gz"], before);
  const { caveats } = await canicrawlJson(
    ["diff", join(before.cwd, "s.gz"), "dist", "--pages", ...host],
    project(BUILD),
  );
  expect(caveats).toEqual([expect.stringMatching(/with no file was answered.*now gets a 404/)]);
});

test("after a move from Netlify, a pattern's bare path needs a rule of its own", async () => {
  const rules = { "dist/_redirects": "/posts/* /:splat 301" };
  expect((await sinceSnapshot(rules, rules, "cloudflare-pages")).caveats).toEqual([
    expect.stringMatching(/also took \/posts,/),
  ]);
});

test.each([
  ["netlify", "/ p=12 /a/ 301", "not-forced-query"],
  ["netlify", "/ p=12 /a/ 301!", undefined],
  ["cloudflare-pages", "/old.php?id=1 /a/ 301", "query"],
])("on %s, the rule %s has the problem %s", async (host, rule, cause) => {
  const { findings } = await canicrawlJson(
    ["audit", "dist", ...AS, "--hosted-on", host],
    project({ ...BUILD, "dist/_redirects": rule }),
  );
  expect(findings.find(({ id }) => id === "host-rule")?.cause).toBe(cause);
});

test.each([
  [{ "dist/_redirects": Buffer.from("\ufeff/old /a/ 301", "utf16le") }, 2, /_redirects is saved as UTF-16/],
  [{ "vercel.json": '{"redirects":[{"source":"/café","destination":"/a/"}]}' }, 0, /Write it as \/caf%C3%A9/],
  [{ "netlify.toml": "", "dist/_redirects": "/old /404.html 301" }, 0, /leads to the error page/],
  [{ "netlify.toml": "", "public/_redirects": "/old /a/ 301" }, 0, /public\/_redirects is not read/],
])("rules that do nothing, or no good, are named (%#)", async (files, wanted, message) => {
  const { code, stdout, stderr } = await canicrawl(["audit", "dist", ...AS], project({ ...BUILD, ...files }));
  expect([code, stdout + stderr]).toEqual([wanted, expect.stringMatching(message)]);
});

test("a Cloudflare rule with no status is missed when it goes", async () => {
  const old = Object.fromEntries(Object.entries(BUILD).map(([path, text]) => [path.replace("dist/", "old/"), text]));
  const at = project({ ...BUILD, ...old, "old/_redirects": "/x /a/" });
  const args = ["diff", "old", "dist", "--pages", ...AS, "--hosted-on", "cloudflare-pages"];
  expect(changesIn(await canicrawlJson(args, at))).toEqual(["/x changed"]);
});

test.each([
  [{ "netlify.toml": "" }, {}, ["--hosted-on", "cloudflare-pages"], "✗"],
  [{}, {}, ["--hosted-on", "github-pages"], "!"],
  [{ "netlify.toml": "" }, { "dist/CNAME": "example.com" }, [], "!"],
])("a move to a host that drops a rule gets no tick (%#)", async (earlier, later, args, mark) => {
  const rules = { ...BUILD, "dist/_redirects": "/old /a/ 301!" };
  const before = join(project({ ...rules, ...earlier }).cwd, "dist");
  expect(
    (await canicrawlJson(["diff", before, "dist", "--pages", ...AS, ...args], project({ ...rules, ...later }))).mark,
  ).toBe(mark);
});

test.each([
  ["cloudflare-pages", { "old/functions/blog/[slug].js": "" }, /function for \/blog\/\* is gone/],
  [
    "cloudflare-pages",
    {
      "old/functions/blog/[slug].js": "",
      "new/functions/blog/[slug].js": "",
      "new/dist/_routes.json": '{"include":["/api/*"]}',
    },
    /function for \/blog\/\* is gone/,
  ],
  ["cloudflare-pages", { "old/functions/api/[id].js": "" }, undefined],
  [
    "cloudflare-workers",
    {
      "old/wrangler.toml": 'main = "w.js"\n[assets]\ndirectory = "dist"',
      "new/wrangler.toml": '[assets]\ndirectory = "dist"',
    },
    /function for \/\* is gone/,
  ],
])("on %s, a function for pages that is gone withholds the tick (%#)", async (host, files, caveat) => {
  const builds = ["old", "new"].flatMap((side) =>
    Object.entries({ ...BUILD, "package.json": "{}", "dist/404.html": "Not found" }).map(([path, text]) => [
      `${side}/${path}`,
      text,
    ]),
  );
  const args = ["diff", "old/dist", "new/dist", "--pages", "--hosted-on", host, ...AS];
  const { caveats } = await canicrawlJson(args, project({ ...Object.fromEntries(builds), ...files }));
  expect(caveats).toEqual(caveat ? [expect.stringMatching(caveat)] : []);
});

test("each rule that is not right is annotated on its line", async () => {
  const at = project({ ...BUILD, "dist/_redirects": "/x /a/ 301\n/y /gone 301\n" });
  const { stdout } = await canicrawl(["redirects", "dist/_redirects", "dist", ...AS, "--format", "github"], at);
  expect(stdout).toMatch(/^::error file=dist\/_redirects,line=2,title=broken::.*\/y/m);
});

test.each([
  ["/ p=12 /a/ 301", [/^Force the rule/]],
  ["/old /b/ 301\n/old id=1 /a/ 301", [/narrower rule first/]],
  ["/old id=1 /a/ 301\n/old /b/ 301", []],
  ["/* /b/ 404\nhttps://old.test/* https://example.com/:splat 301!", [/narrower rule first/]],
  ["/a/ /b/ 301\n/index.html / 301", [/remove the file/, /Keep the file/]],
  ["/p/:year/:slug /:slug/ 301\n/p/:slug/amp /:slug/ 301", [/narrower rule first/]],
])("the rules %j get each its own fix", async (rules, fixes) => {
  const at = project({ ...BUILD, "dist/_redirects": rules });
  const { findings } = await canicrawlJson(["audit", "dist", ...AS, "--hosted-on", "netlify"], at);
  expect(findings.filter(({ id }) => id === "host-rule").map(({ fix }) => fix)).toEqual(
    fixes.map((fix) => expect.stringMatching(fix)),
  );
});

test("a server's rules are not judged by a plain folder", async () => {
  const at = project({ ...BUILD, "dist/.htaccess": "Redirect 301 /old /a/" });
  const { code, stderr } = await canicrawl(["redirects", "dist/.htaccess", "dist", ...AS], at);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/not served by Apache's rules/)]);
});

test("a preview's redirect to its own name with no port is not judged", async () => {
  const preview = await site({ "/old": redirect("http://127.0.0.1/a/") });
  const args = ["redirects", "map.csv", "--origin", preview.origin, ...AS];
  expect(await canicrawlJson(args, project({ "map.csv": "/old,/a/\n" }))).toMatchObject({
    code: 2,
    counts: { unjudged: 1 },
  });
});

test("on Vercel, a rule for a query after one for its path is never reached", async () => {
  const rule = { source: "/old", destination: "/a/" };
  const redirects = [rule, { ...rule, destination: "/b/", has: [{ type: "query", key: "id", value: "1" }] }];
  const at = project({ ...BUILD, "vercel.json": JSON.stringify({ redirects }) });
  expect((await canicrawl(["audit", "dist", ...AS], at)).stdout).toMatch(/rule for \/old\?id=1 is never reached/);
});

test("production's headers outrank a leftover CNAME, but not a configuration file", async () => {
  const live = withHeaders(LIVE, ["server", "Netlify"]);
  const hostOf = async (files) => (await diff(live, { ...RENAMED, ...files })).sides[1].host.name;
  expect([await hostOf({ "dist/CNAME": "a.test" }), await hostOf({ "vercel.json": "{}" })]).toEqual([
    "netlify",
    "vercel",
  ]);
});

test.each([
  ["gh-pages -d dist", true],
  ["gh-pages -d dist --dotfiles", false],
  ["gh-pages --nojekyll -d dist", false],
])("a .nojekyll is lost where the build is deployed by %s: %s", async (deploy, isWarned) => {
  const files = { "dist/CNAME": "example.com", "dist/_astro/a.css": "", "dist/.nojekyll": "" };
  const manifest = JSON.stringify({ scripts: { deploy }, devDependencies: { "gh-pages": "6" } });
  const at = project({ ...BUILD, ...files, ".git/HEAD": "", "package.json": manifest });
  const { findings } = await canicrawlJson(["audit", "dist", ...AS], at);
  expect(findings.filter(({ cause }) => cause === "jekyll").map(({ fix }) => fix)).toEqual(
    isWarned ? [expect.stringMatching(/--dotfiles/)] : [],
  );
});

test("redirects tells why the host drops a rule whose row fails", async () => {
  const at = project({ ...BUILD, "dist/_redirects": "/old /a/ 301!" });
  const { stdout } = await canicrawl(
    ["redirects", "dist/_redirects", "dist", ...AS, "--hosted-on", "cloudflare-pages"],
    at,
  );
  expect(stdout).toMatch(/On line 1 of dist\/_redirects: Cloudflare drops the rule/);
});

test("a configuration that names the build outranks a nearer one that does not", async () => {
  const inPackage = Object.entries(BUILD).map(([path, text]) => [path.replace("dist/", "apps/web/dist/"), text]);
  const headers = [{ source: "/(.*)", headers: [{ key: "X-Robots-Tag", value: "noindex" }] }];
  const top = JSON.stringify({ outputDirectory: "apps/web/dist", headers });
  const at = project({ ...Object.fromEntries(inPackage), "vercel.json": top, "apps/web/vercel.json": "{}" });
  expect(await canicrawlJson(["audit", "apps/web/dist", ...AS], at)).toMatchObject({ code: 1, indexable: 0 });
});

test.each([
  ["dist", "dist/browser", "/", /publishes this folder under \/browser\/, not at \/$/],
  [".", "dist", "/", /under \/dist\/, not at \/$/],
  ["dist", "dist/site", "/proj/", /under \/site\/, not at \/proj\/$/],
  ["dist/docs", "dist", "/", /publishes ".\/dist\/docs", not "dist"/],
  ["dist", "dist/proj", "/proj/", undefined],
  [".", "docs", "/docs/", undefined],
])("where %s is published, %s at %s is not deployed by %s", async (publish, folder, path, why) => {
  const at = project({
    [`${folder}/index.html`]: page("home").body,
    "netlify.toml": `[build]\npublish = "${publish}"`,
  });
  const { host } = await canicrawlJson(["audit", folder, "--as", `https://example.com${path}`], at);
  expect(host.notDeployed).toEqual(why && expect.stringMatching(why));
});

test("redirects gives no tick under a base path that needs a proxy", async () => {
  const files = { "netlify.toml": '[build]\npublish = "dist"', "dist/_redirects": "/old /c/ 301" };
  const at = project({ "dist/index.html": page("home").body, "dist/c/index.html": page("c").body, ...files });
  const args = ["redirects", "dist/_redirects", "dist", "--as", "https://example.com/proj/"];
  expect(await canicrawlJson(args, at)).toMatchObject({ mark: "!", outcomes: { right: 1 } });
});

test("against a server, the report says that a dropped redirect may not show", async () => {
  const { origin } = await site(LIVE);
  const { stdout } = await canicrawl(["diff", origin, "dist", "--pages"], project({ ...BUILD, "netlify.toml": "" }));
  expect(stdout).toContain("A server does not show its rules");
});

test("what lies behind a symbolic link out of the build is set aside, and not called missing", async () => {
  const at = project({
    ...BUILD,
    "dist/index.html": page("home", ["a/", "b/", "docs/x/", "c", "documents"]).body,
    "dist/_redirects": "/old /docs/x/ 301",
    "docs/x/index.html": "",
    "c.html": "",
  });
  symlinkSync("../docs", join(at.cwd, "dist/docs"));
  symlinkSync("../c.html", join(at.cwd, "dist/c.html"));
  const { pages, findings } = await canicrawlJson(["audit", "dist", ...AS], at);
  expect(pages.filter(({ reason }) => reason !== "ok").map(({ url, reason }) => [url, reason])).toEqual([
    ["https://example.com/docs/x/", "handed-over"],
    ["https://example.com/c", "handed-over"],
    ["https://example.com/documents", "http-error"],
  ]);
  expect(findings.filter(({ id }) => id === "host-rule")).toEqual([]);
});

test.each([
  ["vitepress build docs", /docs.vercel.json is read only if/],
  ["tsc", undefined],
])("a vercel.json in the folder that %j builds from above", async (build, notDeployed) => {
  const at = project({
    ".git/HEAD": "",
    "package.json": JSON.stringify({ scripts: { build } }),
    "docs/vercel.json": "{}",
    "docs/.vitepress/dist/index.html": page("home").body,
  });
  const { host } = await canicrawlJson(["audit", "docs/.vitepress/dist", ...AS], at);
  expect(host.notDeployed).toEqual(notDeployed && expect.stringMatching(notDeployed));
});

test.each([
  ["apps/edge/wrangler.toml", "../../dist", { name: "cloudflare-workers", unseen: [] }],
  ["wrangler.production.toml", "dist", { name: null, unseen: ["wrangler.production.toml"] }],
  ["apps/edge/wrangler.toml", "dist", null],
])("%s, which publishes %s, makes the host %j", async (file, directory, wanted) => {
  const at = project({ ...BUILD, [file]: `[assets]\ndirectory = "${directory}"` });
  const { host } = await canicrawlJson(["audit", "dist", ...AS], at);
  expect(host && { name: host.name, unseen: host.unseen }).toEqual(wanted);
});
