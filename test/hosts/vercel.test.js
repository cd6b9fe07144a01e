import routing from "@vercel/routing-utils";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { answersTo, BUILD, serve } from "../support/hosts.js";
import { request } from "../support/random-rules.js";

const vercel = (config) => ({ "../vercel.json": JSON.stringify(config, null, 1) });
const noindex = [{ key: "X-Robots-Tag", value: "noindex" }];
const only = (has, missing) => ({ redirects: [{ source: "/a", destination: "/new/", has, missing }] });

test.each([
  [{}, { "/a": "404", "/b": "200 b/index.html", "/b/": "200 b/index.html" }],
  [
    { cleanUrls: true, trailingSlash: true },
    { "/a": "308 /a/", "/a/": "200 a.html", "/a.html?q": "308 /a/?q" },
  ],
  [
    { redirects: [{ source: "/b/:rest*", destination: "/new/:rest*?x=1" }] },
    { "/b": "308 /new/?x=1", "/b/c?y=2": "308 /new/c?x=1&y=2", "/B": "404" },
  ],
  [
    { rewrites: [{ source: "/((?!api/).*)", destination: "/index.html" }] },
    { "/x": "200 index.html", "/a.html": "200 a.html", "/api/x": "404" },
  ],
  [
    {
      cleanUrls: true,
      rewrites: [
        { source: "/x", destination: "/a.html" },
        { source: "/y", destination: "/a" },
      ],
    },
    { "/x": "404", "/y": "200 a.html" },
  ],
  [
    {
      rewrites: [
        { source: "/x", destination: "/api/x" },
        { source: "/y", destination: "https://b.test/" },
      ],
    },
    { "/x": "a function", "/y": "a proxy" },
  ],
  [
    {
      headers: [
        { source: "/(.*)", headers: noindex, missing: [{ type: "host", value: "a.test" }] },
        { source: "/b/", headers: noindex },
      ],
    },
    { "/": "200 index.html", "/b/": "200 b/index.html noindex" },
  ],
  [only([{ type: "header", key: "User-Agent", value: ".*Googlebot.*" }]), { "/a": "308 /new/" }],
  [only([{ type: "cookie", key: "id" }]), { "/a": "404" }],
  [only([{ type: "query", key: "p", value: { inc: ["1", "2"] } }]), { "/a?p=2": "308 /new/?p=2", "/a?p=3": "404" }],
  [
    {
      routes: [
        { src: "/x/(\\w)", status: 301, headers: { Location: "/$1" } },
        { handle: "filesystem" },
        { src: "/gone", status: 410 },
        { src: "/.*", dest: "/index.html" },
      ],
    },
    { "/x/b": "301 /b", "/a.html": "200 a.html", "/gone": "410", "/y": "200 index.html" },
  ],
])("%j", async (config, wanted) => {
  expect(await answersTo(wanted, vercel(config))).toEqual(wanted);
});

test.each([
  [
    vercel({
      redirects: [
        { source: "/a", destination: "/b" },
        { source: "/x", destination: "/:y" },
      ],
    }),
    /vercel.json, line 7: the rule has segment ":y"/,
  ],
  [vercel({ redirects: [{ destination: "/b" }] }), /vercel.json, line 3: /],
  [{ "../vercel.json": '{\n"cleanUrls": true,\n}' }, /vercel.json, line 3: it is not valid JSON/],
])("a file that Vercel would refuse is refused, with its line (%#)", async (files, message) => {
  await expect(serve({ ...BUILD, ...files })).rejects.toThrow(message);
});

test("the first of Vercel's compiled routes to match gives the redirect", async () => {
  const segment = fc.constantFrom("a", "b", "ab", "a.html", ":p", "a(.*)", ":q*", "(a|b)", ":r?", "a{b}?", "((?!b).*)");
  const source = fc.uniqueArray(segment, { maxLength: 3 }).map((parts) => `/${parts.join("/")}`);
  const config = fc.record(
    {
      cleanUrls: fc.boolean(),
      trailingSlash: fc.boolean(),
      redirects: fc
        .array(source, { maxLength: 6 })
        .map((all) => all.map((each, at) => ({ source: each, destination: `/to${at}` }))),
    },
    { requiredKeys: ["redirects"] },
  );
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  await fc.assert(
    fc.asyncProperty(config, fc.array(request, { minLength: 20, maxLength: 20 }), async (settings, requests) => {
      const { routes, error } = routing.getTransformedRoutes(settings);
      fc.pre(!error);
      const { answer } = await serve(vercel(settings));
      for (const [path] of requests.map((each) => each.split("?"))) {
        const route = routes.find(({ src }) => new RegExp(src).test(path));
        expect(answer(path).location, path).toBe(
          route?.headers && path.replace(new RegExp(route.src), route.headers.Location),
        );
      }
    }),
  );
  log.mockRestore();
});

test.each([
  { has: { type: "host" } },
  { missing: [null] },
  { methods: 1 },
  { dest: 1 },
  { headers: { location: 1 } },
  { has: [{ type: "host", value: { inc: 1 } }] },
])("a route with %j is refused with its line", async (fields) => {
  const config = JSON.stringify({ routes: [{ src: "/a", ...fields }] });
  await expect(serve({ ...BUILD, "../vercel.json": config })).rejects.toThrow(/vercel\.json, line 1: /);
});

test.each([
  ["x-vercel-ip-continent", "NA", "307 /new/", 0],
  ["X-Forwarded-Host", "a.test", "307 /new/", 0],
  ["accept-encoding", ".*gzip.*", "307 /new/", 0],
  ["x-preview", ".*", "200 a.html", 0],
  ["x-vercel-ip-city", ".*", "200 a.html", 1],
])("a condition on the header %s, as %s, gives %s", async (key, value, answer, unseen) => {
  const redirects = [
    { source: "/a.html", destination: "/new/", permanent: false, has: [{ type: "header", key, value }] },
  ];
  const { ask, report } = await serve({ ...BUILD, "../vercel.json": JSON.stringify({ redirects }) });
  expect([ask("/a.html"), report().unseen.length]).toEqual([answer, unseen]);
});

test("redirects come after routes, as Vercel's package orders them, so a catch-all among those hides them", async () => {
  const routes = [{ handle: "filesystem" }, { src: "/.*", status: 404, dest: "/404.html" }];
  const config = JSON.stringify({ routes, redirects: [{ source: "/x", destination: "/b/" }] });
  const { ask, problems } = await serve({ ...BUILD, "../vercel.json": config });
  expect([ask("/x"), problems()]).toEqual(["404", ["shadowed-by-rule 1"]]);
});
