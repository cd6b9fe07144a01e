import { expect, test } from "vitest";
import { BUILD, pagesAt, serve } from "../support/hosts.js";
import { SITE } from "../support/memory.js";

const FILES = { ...BUILD, ...pagesAt("docs/v2/x/index.html") };

test.each([
  [
    "netlify",
    "/x /a\n/x/ /a\n/blog/* /b/:splat\n/old/* /\n/docs/* /docs/v2/:splat\n/b /b/\n/y https://b.test/\n/z /a 410\n/* /index.html 200",
    [],
  ],
  ["netlify", "/x\nx /a\n/x?id=1 /a\n/y /a soon", ["dropped 1", "dropped 2", "dropped 3", "dropped 4"]],
  ["netlify", "/a /new/\n/b/* /new/:splat", ["shadowed-by-file 1", "shadowed-by-file 2"]],
  ["netlify", "/x/* /a\n/x/y /b/\n/x/:id/z /b/", ["shadowed-by-rule 2", "shadowed-by-rule 3"]],
  [
    "netlify",
    "/x/.* /a\n/y/** /docs/:splat\n/z/:path* /docs/:path*\n/w/Mars_(planet) /a\n/.* /",
    ["literal-star 1", "literal-star 2", "literal-star 3"],
  ],
  ["cloudflare-pages", "/x/(.*) /docs/:splat 301\n/y$ /a 301\n/z.* /a 301", ["literal-star 1", "literal-star 2"]],
  ["netlify", "/x/:splat /docs/v2/:splat/", []],
  [
    "netlify",
    "/our team /a 301\n/x /a 301 /y /a 301\n/z /a 301 force\n/w -> /a\n/v id=1 /a 301 Country=us",
    ["dropped 1", "dropped 2", "dropped 3", "dropped 4"],
  ],
  ["netlify", "/news/* / 301\n/posts/:slug /b/\n/shop/* / 302\n/tag/* /b/", ["to-one-page 1", "to-one-page 2"]],
  ["netlify", "/x/:id /a\n/x/* /b/", []],
  ["netlify", "/caf\u00e9s /a", []],
  ["netlify", "/x/*.html /a\n/y/(.*) /a\n/z/*/amp /a\n/post-* /a", ["literal-star 1", "literal-star 2"]],
  ["netlify", `https://old.test/* ${SITE}/:splat 301\nhttps://older.test/* ${SITE}/:splat 301!`, ["not-forced 1"]],
  ["netlify", "/b /b/ 301!\n/x /y\n/y /x\n/z/* /z/z/:splat", ["loop 1", "loop 2", "loop 3", "missing-target 4"]],
  ["netlify", "/b/* /b/", ["dropped 1"]],
  ["netlify", "/b/* /b/:splat/ 301!\n/new/* /new/:splat.html 301!", ["loop 1", "loop 2"]],
  [
    "netlify",
    "/x/* /docs/:slug\n/y/:slug /docs/:slg/\n/z /docs/:splat",
    ["missing-target 1", "missing-target 2", "missing-target 3"],
  ],
  ["cloudflare-pages", "/x/* /docs/* 301\n/y/* /docs/$1 301", ["missing-target 1", "missing-target 2"]],
  ["netlify", "/x/* /v1/:splat\n/v1/* /docs/:splat\n/y/* /v0/:splat\n/v0/a /a\n/v0/b /b/\n/v0/c /a", []],
  ["netlify", "/v0/a /a\n/v0/old/* /docs/:splat\n/y/* /v0/:splat", ["missing-target 3"]],
  ["cloudflare-pages", "/v1/:name/ /docs/v2/:name/ 301\n/y/* /v1/:splat 301\n/z/* /v1:splat 301", ["missing-target 3"]],
  ["cloudflare-pages", "/z/* /z/z/:splat 301", ["loop 1"]],
  ["netlify", "/x/:a/:b /docs/:a/:b/\n/y/:a/:b /docs/:b/x/\n/z/:a/* /:a/v2/:splat", []],
  ["netlify", "/x/:a/:b/:c /docs/:a/:b/:c/\n/y/:a/:b /docs/:b.html", ["missing-target 1", "missing-target 2"]],
  ["netlify", "/:lang/old /:lang/gone/", ["missing-target 1"]],
  ["netlify", "/:lang/old /:lang/v2/x/", []],
  ["cloudflare-pages", "/en/* /:splat 301", []],
  ["netlify", "/x/* /404.html 200\n/y/* /404.html 410\n/* /404.html 200", ["missing-target 1"]],
  [
    "netlify",
    "/x /typo\n/y/* /typo/:splat\n/z/* /docs/:splat\n/w /\n/* /index.html 200",
    ["missing-target 1", "missing-target 2"],
  ],
  ["netlify", "/x /app/in\n/app/* /index.html 200", []],
  [
    "cloudflare-pages",
    "/x/* /docs:splat 301\n/y/* /docs/:splat.html 301\n/z/:name /b/:name.html 301\n/w* /docs:splat 301",
    ["missing-target 1", "missing-target 2", "missing-target 3"],
  ],
  [
    "netlify",
    "/x http://a.test/gone\n/y http://a.test/a\n/z/* http://a.test/gone/:splat\n/w/* http://a.test/docs/:splat",
    ["missing-target 1", "missing-target 3"],
  ],
  ["netlify", "/x/* /gone/:splat\n/* /404.html 404", ["missing-target 1"]],
  ["netlify", `/x/* ${SITE}/docs/:splat\n/y/* ${SITE}/gone/:splat\n/z/* /a?from=:splat`, ["missing-target 2"]],
  [
    "netlify",
    "/x /gone\n/y/* /gone/:splat\n/z /gone 200",
    ["missing-target 1", "missing-target 2", "missing-target 3"],
  ],
  ["cloudflare-pages", "/x /a\n/y /a 302\n/a /b/ 301", ["temporary 1"]],
  [
    "cloudflare-pages",
    "/x /a 301!\n/y /a 410\n/* /index.html 200\n/z /a 301\n/z /b/ 301\n/z /a 301",
    ["dropped 1", "dropped 2", "dropped 3", "dropped 5"],
  ],
  ["cloudflare-pages", "/a /a.html 301", ["loop 1"]],
  ["github-pages", "/x /a", ["dropped 1"]],
  [undefined, "/x /gone 301\n/y /a 301!\n/z", ["dropped 3", "missing-target 1"]],
])("on %s, %j has the problems %j", async (named, _redirects, wanted) => {
  expect((await serve({ ...FILES, _redirects }, { named })).problems()).toEqual(wanted);
});

test.each([
  [{ trailingSlash: true }, ["/old"], ["shadowed-by-rule 4"]],
  [{ trailingSlash: true }, ["/old", "/old/"], []],
  [{ cleanUrls: true }, ["/old.html"], ["shadowed-by-rule 4"]],
])("on Vercel with %j, redirects from %j have the problems %j", async (settings, sources, wanted) => {
  const config = { ...settings, redirects: sources.map((source) => ({ source, destination: "/new/" })) };
  expect((await serve({ ...FILES, "../vercel.json": JSON.stringify(config, null, 1) })).problems()).toEqual(wanted);
});

test("a file whose lines end in CR alone is refused with that cause", async () => {
  await expect(serve({ ...BUILD, _redirects: "# moved\r/x /a 301\r" })).rejects.toThrow(
    /_redirects, line 1: .* CR alone/,
  );
});

test("only Netlify's users are told to force a rule that a file shadows", async () => {
  const fixFor = async (files) => (await serve({ ...BUILD, ...files })).report().problems[0].fix;
  const rewrites = [{ source: "/a.html", destination: "/b/" }];
  expect(await fixFor({ "../netlify.toml": "", _redirects: "/a.html /b/ 301" })).toMatch(/force/);
  expect(await fixFor({ "../vercel.json": JSON.stringify({ rewrites }) })).not.toMatch(/force/);
});

test.each([
  [{ "../netlify.toml": '\n[[redirect]]\nfrom = "/x"\nto = "/a"\n[[header]]\nfor = "/*"' }, ["dropped 2", "dropped 5"]],
  [{ "../netlify.toml": '[build]\npublish = "public"' }, ["not-deployed 2"]],
  [{ "../wrangler.toml": '[assets]\ndirectory = "./public"' }, ["not-deployed 2"]],
  [{ "../vercel.json": '{\n"outputDirectory": "build"}' }, ["not-deployed 2"]],
  [{ "../netlify.toml": '[build]\npublish = "./dist/"' }, []],
  [{ CNAME: new URL(SITE).hostname, _redirects: "/x /a 301" }, ["not-deployed 1"]],
  [
    {
      "../netlify.toml":
        '[[redirects]]\nfrom = "/x"\nto = "/a"\n[[context.production.redirects]]\nfrom = "/y"\nto = "/a"',
    },
    ["dropped 1"],
  ],
  [{ CNAME: "other.example.org\n" }, ["not-deployed 1"]],
  [{ CNAME: `${new URL(SITE).hostname.toUpperCase()}\r\n` }, []],
])("%j has the problems %j", async (files, wanted) => {
  expect((await serve({ ...BUILD, ...files })).problems()).toEqual(wanted);
});

test.each(["/old{/}?", "/old(.html)?", "/(c|d)", "/:l(en|de)/old", "/post/:id(\\d+)"])(
  "Vercel's source %s is tried on a URL that it matches",
  async (source) => {
    const config = JSON.stringify({ redirects: [{ source, destination: "/gone/" }] });
    const { problems, report, ask } = await serve({ ...BUILD, "../vercel.json": config });
    expect([problems(), ask(report().redirected[0])]).toEqual([["missing-target 1"], "308 /gone/"]);
  },
);

test.each([
  ["https://www.a.test/* https://www.a.test/:splat 301!", "netlify", ["loop 1"]],
  ["http://a.test/* http://a.test/:splat 301!", "netlify", ["loop 1"]],
  ["https://www.a.test/* https://a.test/:splat 301!", "netlify", []],
  ["/x/:slug/:slug2 /a 301", "cloudflare-pages", ["dropped 1"]],
  ["/x/:slug2/:slug /a 301", "cloudflare-pages", []],
])("%s on %s has the problems %j", async (_redirects, named, wanted) => {
  expect((await serve({ ...BUILD, _redirects }, { named })).problems()).toEqual(wanted);
});

test("a function counts where only _redirects suggests Cloudflare", async () => {
  const { answer } = await serve({ ...BUILD, _redirects: "/x /a 301", "../functions/[[path]].js": "" });
  expect(answer("/a")).toMatchObject({ handedTo: "a function", doubt: expect.any(String) });
});

test.each([
  ["/* /index.html 200", "cloudflare-pages", /Remove it/],
  ["/* https://www.a.test/:splat 301!", "netlify", /limit it to that one/],
  ["/b/index.html /b/ 301", "netlify", /force the rule/],
])("the advice for %s on %s leads to no worse rule", async (_redirects, named, advice) => {
  const [{ message, fix }] = (await serve({ ...BUILD, _redirects }, { named })).report().problems;
  expect(`${message} ${fix}`).toMatch(advice);
});

test.each([
  [{}, "/old/:path*", "/docs/:path*", ["misses-slash 3"]],
  [{}, "/old/:name", "/docs/v2/:name", ["misses-slash 3"]],
  [{}, "/old/:path(.*)", "/docs/:path", []],
  [{}, "/:year(\\d{4})/:name/", "/docs/v2/:name/", []],
  [{}, "/docs/:version(v[0-9]{2})/:path(.*)", "/docs/:path", []],
  [{}, "/:year(\\d{4})/:name/", "/gone/:name/", ["missing-target 3"]],
  [{}, "/old/:name", "/docs/v2/:name/", ["misses-slash 3"]],
  [{ trailingSlash: false }, "/old/:path*", "/docs/:path*", []],
])("on Vercel with %j, %s to %s, whose pages are folders, has the problems %j", async (settings, from, to, wanted) => {
  const config = { redirects: [{ source: from, destination: to }], ...settings };
  expect((await serve({ ...FILES, "../vercel.json": JSON.stringify(config, null, 1) })).problems()).toEqual(wanted);
});

test.each([
  ["cloudflare-pages", "/old/:name /docs/v2/:name 301", ["misses-slash 1"]],
  ["cloudflare-pages", "/old/:name /docs/v2/:name 301\n/old/:name/ /docs/v2/:name/ 301", []],
  ["cloudflare-pages", "/old/:name.html /docs/v2/:name/ 301", []],
  ["cloudflare-pages", "/old/* /docs/:splat/ 301", ["doubles-slash 1"]],
  ["cloudflare-workers", "/old/* /docs/:splat/ 301", []],
  ["netlify", "/old/:name /docs/v2/:name 301", []],
])("on %s, %j, whose pages are folders, has the problems %j", async (named, _redirects, wanted) => {
  expect((await serve({ ...FILES, _redirects }, { named })).problems()).toEqual(wanted);
});

test("a moved section that Cloudflare drops is not taken for an app's fallback", async () => {
  const { report } = await serve({ ...FILES, _redirects: "/x/* /b/index.html 301" }, { named: "cloudflare-pages" });
  expect(report().problems).toMatchObject([{ message: expect.stringMatching(/Name the folder instead/) }]);
});

test("a pattern for files is not held back by Vercel's trailing slash, which files do not get", async () => {
  const config = { trailingSlash: true, redirects: [{ source: "/uploads/:path*", destination: "/img/:path*" }] };
  expect((await serve({ ...FILES, "img/a.png": "", "../vercel.json": JSON.stringify(config) })).problems()).toEqual([]);
});

test("a password over a rule is not taken for an earlier rule", async () => {
  const files = { ...FILES, _redirects: "/x /a 301", _headers: "/x\n  Basic-Auth: a:b" };
  expect((await serve(files, { named: "netlify" })).problems()).toEqual([]);
});

test("a placeholder that nothing fills is named", async () => {
  const { report } = await serve({ ...FILES, _redirects: "/x/:name.html /docs/v2/:name/" }, { named: "netlify" });
  expect(report().problems).toMatchObject([{ fix: expect.stringMatching(/does not fill in :name\./) }]);
});

test("an app's fallback may be a rule's target", async () => {
  const files = { ...pagesAt("index.html", "404.html"), _redirects: "/x /route\n/* /index.html 200" };
  expect((await serve(files, { named: "netlify" })).problems()).toEqual([]);
});

test("Vercel's users are not told Netlify's syntax", async () => {
  const config = { redirects: [{ source: "/x/(.*)", destination: "/docs/$2" }] };
  const { problems } = (await serve({ ...FILES, "../vercel.json": JSON.stringify(config) })).report();
  expect(problems).toMatchObject([{ fix: expect.stringMatching(/Use \$1/) }]);
});

const onVercel = (source, destination) => ({
  "../vercel.json": JSON.stringify({
    redirects: [{ source, destination: SITE + destination, has: [{ type: "host", value: "www.a.test" }] }],
  }),
});

test.each([
  [{ _redirects: `https://www.a.test/* ${SITE}/:splat 301!` }, "netlify", []],
  [{ _redirects: `https://old.test/* ${SITE}/ 301!` }, "netlify", []],
  [{ _redirects: `https://www.a.test/* ${SITE}/ 301!` }, "netlify", ["missing-target 1"]],
  [{ _redirects: `https://old.test/* ${SITE}/:path 301!` }, "netlify", ["missing-target 1"]],
  ...["/#/pricing", "/page.php\\?id=3"].map((source) => [
    { "../vercel.json": JSON.stringify({ redirects: [{ source, destination: "/b/" }] }) },
    "vercel",
    ["dropped 1"],
  ]),
  [{ "../vercel.json": '{"routes": [{"src": "/old", "dest": "/b/", "status": 301}]}' }, "vercel", ["dropped 1"]],
  [
    { "../vercel.json": '{"redirects": [{"source": "/x:path*", "destination": "/b:path*"}]}' },
    "vercel",
    ["misses-slash 1"],
  ],
  [{ _redirects: "/b / 301", "404.html": "" }, "cloudflare-pages", ["misses-slash 1"]],
  [{ _redirects: "/b / 301\n/b/ / 301", "404.html": "" }, "cloudflare-pages", []],
  [onVercel("/(.*)", "/$1"), "vercel", []],
  [onVercel("/:path*", "/:path*"), "vercel", ["misses-slash 1"]],
  [{ "../vercel.json": '{"redirects": [{"source": "old", "destination": "/b/"}]}' }, "vercel", ["dropped 1"]],
])("the rule in %j on %s has %j", async (files, named, wanted) => {
  expect((await serve({ ...pagesAt("index.html", "b/index.html"), ...files }, { named })).problems()).toEqual(wanted);
});

test("pages in a folder named functions are missing on Cloudflare Pages", async () => {
  const { ask } = await serve({ ...BUILD, ...pagesAt("functions/index.html") }, { named: "cloudflare-pages" });
  expect([ask("/functions/"), ask("/b/")]).toEqual(["404", "200 b/index.html"]);
});

test.each([
  ["/weblog/* /blog/ 301\n/tag/* /blog/ 301\n/team/* /a 301", ["to-one-page 1"]],
  ["/p id=:id /blog/:slug/ 301\n/q id=:id /blog/:id/ 301", ["missing-target 1"]],
  ["/x /a 310", ["dropped 1"]],
  ["/old/:post-slug /blog/:post-slug/ 301", []],
  ["/old* /blog:splat 301\n/x-* /blog/:splat 301", ["misses-slash 1"]],
])("on Netlify, a build with a blog and %j has %j", async (_redirects, wanted) => {
  const blog = pagesAt("blog/index.html", "blog/a/index.html", "blog/b/index.html");
  expect((await serve({ ...BUILD, ...blog, _redirects }, { named: "netlify" })).problems()).toEqual(wanted);
});
