import { expect, test } from "vitest";
import { answersTo, BUILD, pagesAt, serve } from "../support/hosts.js";
import { numbered } from "../support/site.js";

const pages = { named: "cloudflare-pages" };
const worker = (assets, more) => ({
  "../wrangler.jsonc": JSON.stringify({ ...more, assets: { directory: "dist", ...assets } }),
});

test.each([
  ["files", {}, { "/a.html": "308 /a", "/a/": "308 /a", "/b?x": "308 /b/?x", "/b/index": "308 /b/", "/x": "404" }],
  [
    "a rule before a file, with its slash",
    { _redirects: "/a /new/\n/b/ /new/ 301!\n/x/ /a 301\n/y/:id/* /b/:id?rest=:splat 308" },
    { "/a?q": "302 /new/?q", "/b/": "200 b/index.html", "/x": "404", "/y/1/2/3?q": "308 /b/1?rest=2/3" },
  ],
  ["a rewrite to a file's name", { _redirects: "/x /a.html 200\n/y /a 200" }, { "/x": "308 /a", "/y": "200 a.html" }],
  [
    "headers",
    {
      _headers:
        "/*\n X-Robots-Tag: nofollow\n/b/*\n X-Robots-Tag: noindex\n/new/*\n ! X-Robots-Tag\nhttps://:any.pages.dev/*\n X-Robots-Tag: none",
    },
    { "/b/": "200 b/index.html nofollow, noindex", "/new/": "200 new/index.html" },
  ],
  [
    "a worker's routes",
    { "_worker.js": "", "_routes.json": '{"include": ["/*"], "exclude": ["/b/*", "/a"]}' },
    { "/": "a function", "/b": "308 /b/", "/a": "200 a.html" },
  ],
  [
    "functions",
    { "../functions/api/[id].ts": "", "../functions/docs/[[all]].js": "", "../functions/_middleware.js": "" },
    { "/api/1": "a function", "/api/1/2": "404", "/docs": "a function", "/a": "200 a.html" },
  ],
])("Pages: %s", async (_, files, wanted) => {
  expect(await answersTo(wanted, files, pages)).toEqual(wanted);
});

test("Pages sends the home page for what has no 404.html above it", async () => {
  const { ask, problems } = await serve(pagesAt("index.html", "b/404.html"), pages);
  expect([ask("/x"), ask("/b/x"), problems()]).toEqual(["200 index.html", "404", ["no-404-page"]]);
});

test.each([
  [worker(), { "/a.html": "307 /a", "/b": "307 /b/", "/x": "404" }],
  [
    worker({ html_handling: "drop-trailing-slash" }),
    { "/b/": "307 /b", "/b": "200 b/index.html", "/": "200 index.html" },
  ],
  [worker({ html_handling: "force-trailing-slash" }), { "/a": "307 /a/", "/a/": "200 a.html" }],
  [worker({ html_handling: "none" }), { "/": "404", "/a.html": "200 a.html" }],
  [worker({ not_found_handling: "single-page-application" }), { "/x": "200 index.html", "/@x": "307 /%40x" }],
  [
    worker({ not_found_handling: "single-page-application" }, { main: "w.js" }),
    { "/x": "the Worker", "/a": "200 a.html" },
  ],
  [
    worker({ not_found_handling: "single-page-application", run_worker_first: ["/b/*", "!/b/x"] }, { main: "w.js" }),
    { "/b/": "the Worker", "/b/x": "200 index.html" },
  ],
  [{ "../wrangler.toml": '[assets]\ndirectory = "./dist/"\nhtml_handling = "none"' }, { "/a": "404" }],
])("Workers, by its settings (%#)", async (files, wanted) => {
  expect(await answersTo(wanted, files)).toEqual(wanted);
});

test("rules past the limits are dropped, and all count as dynamic after the first wildcard", async () => {
  const plain = (length) => numbered(length, (n) => `/old${n} /a 301`).join("\n");
  const [many, late] = [plain(2001), `/x/* /a 301\n${plain(100)}`].map((_redirects) =>
    serve({ ...BUILD, _redirects }, pages),
  );
  expect([(await many).ask("/old1999"), (await many).ask("/old2000"), (await many).problems()]).toEqual([
    "301 /a",
    "404",
    ["dropped 2001"],
  ]);
  expect([(await late).ask("/old98"), (await late).ask("/old99")]).toEqual(["301 /a", "404"]);
});

test("Workers leaves out what .assetsignore names, and says what else it cannot show", async () => {
  const files = { ...BUILD, ...worker({}, { env: { live: { assets: {} } } }), ".assetsignore": "b\n" };
  const { ask, report } = await serve(files, {}, "https://a.test/proj/");
  expect([ask("/proj/b/"), ask("/proj/a")]).toEqual(["404", "200 a.html"]);
  expect(report().unseen).toEqual(["the settings of env.live", "the Worker that would serve it under /proj/"]);
});

const routed = (pattern, more) => worker({}, { routes: [pattern], ...more });

test.each([
  ["a.test/*", "/", { "/a": "200 a.html" }, []],
  ["https://*a.test/*", "/", { "/a": "200 a.html" }, []],
  [{ pattern: "a.test", custom_domain: true }, "/", { "/a": "200 a.html" }, []],
  ["b.test/x", "/", { "/a": "200 a.html" }, []],
  [{ pattern: "a.test" }, "/", { "/": "200 index.html", "/a": "the zone's own server" }, ["not-deployed 1"]],
  ["a.test/docs/*", "/", { "/a": "the zone's own server" }, ["not-deployed 1"]],
  ["a.test/docs/*", "/docs/", { "/docs/a": "404" }, ["not-deployed 1"]],
])("Workers with the route %j, as %s", async (route, root, wanted, problems) => {
  expect(await answersTo(wanted, routed(route), {}, `https://a.test${root}`)).toEqual(wanted);
  expect((await serve({ ...BUILD, ...routed(route) }, {}, `https://a.test${root}`)).problems()).toEqual(problems);
});

test.each([
  [{ _redirects: "/robots.txt /other.txt 200", "robots.txt": "", "other.txt": "", ...worker({}) }, "hidden-file 1"],
  [{ ".assetsignore": "a.css\n*.xml", "sitemap.xml": "", ...worker({}) }, "hidden-file 2"],
  [worker({ html_handling: "none" }), "no-index-pages 1"],
])("a file that is built and not served is told at its rule, in %j", async (files, problem) => {
  expect((await serve({ ...BUILD, ...files })).problems()).toEqual([problem]);
});

test.each([
  ["cloudflare-pages", "301 /b/y//"],
  ["cloudflare-workers", "301 /b/y/"],
])("on %s, a slash after a splat that ends in one gives %s", async (named, wanted) => {
  expect((await serve({ ...BUILD, _redirects: "/x/* /b/:splat/ 301" }, { named })).ask("/x/y/")).toBe(wanted);
});

test.each(["run_worker_first = true", 'binding = "ASSETS"'])("Wrangler refuses %s with no script", async (setting) => {
  const toml = `[assets]\ndirectory = "dist"\n${setting}`;
  expect((await serve({ ...BUILD, "../wrangler.toml": toml })).problems()).toEqual(["not-deployed 3"]);
  expect((await serve({ ...BUILD, "../wrangler.toml": `main = "a.js"\n${toml}` })).problems()).toEqual([]);
});

test("Pages finds a file through a doubled slash", async () => {
  const { ask } = await serve(BUILD, { named: "cloudflare-pages" });
  expect(["/b//", "/b//a", "/new//"].map(ask)).toEqual(["200 b/index.html", "404", "200 new/index.html"]);
});
