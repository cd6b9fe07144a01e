import fc from "fast-check";
import { expect, test } from "vitest";
import { MADE_UP_PATH } from "../../../src/core/url.ts";
import { runJob } from "../../../src/jobs/job.ts";
import { redirectsJob } from "../../../src/jobs/redirects/job.ts";
import { REDIRECTS } from "../../../src/report/redirects.ts";
import { star } from "../../support/fixtures.js";
import { BUILD } from "../../support/hosts.js";
import { DROP, fileOf, folderOf, memoryWeb, SITE } from "../../support/memory.js";
import { NOINDEX, page, redirect, urlset } from "../../support/site.js";

const ROUTES = {
  "/robots.txt": star("Disallow: /shut"),
  "/": page("home"),
  "/new": page("new"),
  "/new-b/": page("b"),
  "/new-b": redirect("/new-b/"),
  "/old-a": redirect("/new"),
  "/old-b": redirect("/new-b"),
  "/still-here": page("still"),
  "/copy": page("copy", [], `<link rel="canonical" href="${SITE}/new">`),
  "/via": redirect("/retired"),
  "/retired": redirect("/"),
  "/away": redirect("https://b.test/new"),
  "https://b.test/new": page("theirs"),
  "/to-www": redirect("https://www.a.test/new"),
  "https://www.a.test/new": page("new"),
  "/shut/a": redirect("/new"),
  "/shut/b": redirect("/"),
  "/shut/c": page("c"),
  "/silent": DROP,
  "/to-app": redirect("/app"),
  "/app": '<!doctype html><title>App</title><div id="app"></div><script src="/app.js"></script>',
};

function check(text, input = { origin: SITE }) {
  return runJob(redirectsJob, { map: { source: fileOf(text, "map.csv") }, ...input }, memoryWeb(ROUTES).env);
}

test.each([
  ["/old-b", "/new-b", "chain"],
  ["/via", "/retired", "wrong-target"],
  ["/away", "/new", "wrong-target"],
  ["/away", "https://b.test/new", "right"],
  ["/to-www", "/new", "right"],
  ["/copy", "/new", "no-redirect"],
  ["/new", "/new", "right"],
  ["/shut/a", "/new", "blocked"],
  ["/shut/b", "/new", "wrong-target"],
  ["/shut/c", "/new", "no-redirect"],
  ["/shut/gone", "/new", "broken"],
])("%s to %s is %s", async (from, to, outcome) => {
  expect((await check(`${from},${to}`)).results).toMatchObject([{ outcome }]);
});

test.each([
  ["Old,New\n/old-a,/new\n/still-here,\n/copy\n/old-b,#N/A", ["right"], 3],
  ["/old-a,/new\n/still-here,\n/copy\n/old-b,tbd", ["right"], 3],
  ["Old URL,New URL\n/still-here,\n/old-a,", [], 2],
  ["Old URL,New URL\nold a?,/new\n/old-a,/new\n/old-a,/new", ["right", "right"], 1],
  ["Old URL,New URL\nold-a,/new\nstill-here,/new\ncopy,/new", ["right", "no-redirect", "no-redirect"], 0],
  ["old-a,/new\nstill-here,/new", ["right", "no-redirect"], 0],
  ["From;To\n/old-a;new\n/still-here;new\n/copy;n/a", ["right", "no-redirect"], 1],
  ["Old URL,Goes to\n/old-a,old-b\n/old-a,new", ["wrong-target", "right"], 0],
  ["Old URL,Goes to\n/old-a,#N/A\n/old-b,#N/A", [], 2],
  ["gone-page,new-b\n/old-a,/new\n/old-a,/new", ["right", "right"], 1],
  ["Old,New,Note\n/old-a,/new\u200b\n,/copy,/new\n#REF!,#REF!\nGone page,New page\nBlog posts\n,/new", ["right"], 3],
  ["rewrite ^/old-a$ /new permanent;\nrewrite ^/a$ /b permanent\nrewrite ^/c$ /d permanent;", ["right"], 1],
  ["Redirect 301 /old-a /new\nRedirct 301 /a /b\nRedirect 301 “a” “b”", ["right"], 2],
  ["New URL,Page\n/new,/old-a", ["right"], 0],
  ["URL,New title,Owner\n/old-a,Tea,web-team\n/still-here,Cups,web-team", ["right", "right"], 0],
])("the map %j gives %j, and %i unjudged", async (text, outcomes, unjudged) => {
  const { results, counts } = await check(text);
  expect([results.map(({ outcome }) => outcome), counts.unjudged]).toEqual([outcomes, unjudged]);
});

test.each([
  ["Name,New URL\nThe tea page,/new", { origin: SITE }, "from"],
  ["/old-a,https://b.test/new", {}, "origin"],
])("%j with %j asks for %s", async (text, input, option) => {
  await expect(check(text, input)).rejects.toMatchObject({ option });
});

test("a row with no answer is not called broken, and has its cause", async () => {
  const text = JSON.stringify(REDIRECTS.blocks(await check("/old-a,/new\n/silent,/new")).slice(2));
  expect([/Broken/.test(text), /it was dropped/.test(text)]).toEqual([false, true]);
});

test("damaged rows add up, and none is called right", async () => {
  const damages = [
    "/old-a,",
    "/old-a",
    "/old-a,#REF!",
    "#N/A,/new",
    ",/new",
    "n/a,todo",
    "/old-a /x,/new",
    "/old-a,new page",
  ];
  const rows = fc.array(fc.constantFrom("/old-a,/new", ...damages), { maxLength: 10 });
  await fc.assert(
    fc.asyncProperty(rows, fc.constantFrom(",", ";", "\t"), async (some, delimiter) => {
      const all = [...some, "/old-a,/new"];
      const { counts, results } = await check(["Old URL,New URL", ...all].join("\n").replaceAll(",", delimiter));
      expect(counts.judged + counts.setAside + counts.unjudged).toBe(all.length);
      expect(results.filter(({ outcome }) => outcome === "right").map(({ row }) => row - 2)).toEqual(
        all.flatMap((row, at) => (damages.includes(row) ? [] : at)),
      );
    }),
  );
});

test("nginx's rules for another server name are set aside", async () => {
  const server = (name, from) => `server {\nserver_name ${name};\nlocation = ${from} { return 301 /new; }\n}\n`;
  const { results, skipped } = await check(server("old.test", "/still-here") + server(".a.test", "/old-a"));
  expect([results, skipped]).toMatchObject([
    [{ outcome: "right" }],
    [{ row: 3, why: expect.stringMatching(/old.test/) }],
  ]);
});

test.each([
  ["Redirect 301 /old-a /new\nRedirectMatch 301 ^/old-b$ /new-b", /^Line 1 also takes/],
  ["Redirect 301 /old-a /new\nRedirect 301 /old.html /new\nRedirect 301 /old-b /new-b", /^Lines 1 and 3 also take/],
  ["server {\nlocation /old-a { return 301 /new; }\nlocation = /old-b { return 301 /new-b; }\n}", /^Line 2 also takes/],
])("rules that take more than the URL that was asked for are named, in %j", async (text, notice) => {
  expect((await check(text)).list.notices).toEqual([expect.stringMatching(notice)]);
});

test("a return that is set aside is shown with its location", async () => {
  const { skipped } = await check(
    "server {\nlocation ~ ^/a/ { return 301 /new; }\nrewrite ^/old-a$ /new permanent;\n}",
  );
  expect(skipped).toMatchObject([{ text: "location ~ ^/a/ { return 301 /new; }" }]);
});

test("a target whose content was not seen earns no tick, and the report says why", async () => {
  const result = await check("/old-a,/new\n/to-app,/app");
  expect(result.results.map(({ outcome, doubt }) => [outcome, doubt])).toEqual([
    ["right", undefined],
    ["right", expect.stringMatching(/scripts/)],
  ]);
  expect(result.mark).toBe("!");
  expect(JSON.stringify(REDIRECTS.blocks(result))).toContain(result.results[1].doubt.slice(0, 40));
});

test("a target that is what the site gives for any URL is a soft 404", async () => {
  const home = page("home", ["/a", "/b", "/c"]);
  const routes = { "/": home, "/old": redirect("/typo"), "/typo": home, [`/${MADE_UP_PATH}`]: home };
  const input = { map: { source: fileOf("/old,/typo", "map.csv") }, origin: SITE };
  const result = await runJob(redirectsJob, input, memoryWeb(routes).env);
  expect(result.results).toMatchObject([{ outcome: "not-indexable" }]);
  expect(JSON.stringify(REDIRECTS.blocks(result))).toContain("200 (soft-404)");
});

const BELOW = { "/sitemap.xml": urlset([`${SITE}/old/a/`]), "/old/": redirect("/new") };

test.each([
  ["rewrite ^/old/?$ /new permanent;", {}, /^It also takes \/old\/, which ends in a 404/],
  ["rewrite ^/old/?$ /new permanent;", { "/old/": redirect("/other") }, /^It also takes \/old\/, which ends at/],
  ["rewrite ^/old/?$ /new permanent;", { "/old/": redirect("/new") }, undefined],
  ["rewrite ^/old$ /new permanent;", {}, undefined],
  ["rewrite ^/old/*$ /new permanent;", {}, /seems meant as a wildcard/],
  ["location /old/* { return 301 /new; }", { "/old/*": redirect("/new") }, /seems meant as a wildcard/],
  ["Redirect 301 /old/ /new", { "/old/": redirect("/new") }, /^Its path ends in a slash and its target does not/],
  ["Redirect 301 /old /new", { "/old/": redirect("/new/") }, /^It also takes \/old\/, which ends in a 404/],
  ["Redirect 301 /old /new", { "/old/": redirect("/other") }, undefined],
  ["Redirect 301 /old /new", { "/old/": redirect("/new//"), "/new//": page("new") }, /which ends at \/new\/\//],
  [
    "Redirect 301 /old /new",
    { ...BELOW, "/old/a/": redirect("/new/a/") },
    /\/old\/a\/, which a sitemap lists, and which ends in a 404/,
  ],
  [
    "Redirect 301 /old /new",
    { ...BELOW, "/old/a/": redirect("/new") },
    /\/old\/a\/, which a sitemap lists, and which ends at/,
  ],
  ["Redirect 301 /old /new", { ...BELOW, "/old/a/": redirect("/other") }, undefined],
  ["Redirect 301 /old /new", { ...BELOW, "/old/a/": page("a") }, undefined],
])("the other URLs that %j takes are asked for, where they answer %j", async (text, routes, doubt) => {
  const { env } = memoryWeb({ "/old": redirect("/new"), "/new": page("new"), "/other": page("other"), ...routes });
  const { results, mark, siteFaults } = await runJob(
    redirectsJob,
    { map: { source: fileOf(text, "rules") }, origin: SITE },
    env,
  );
  expect(results.map((each) => [each.outcome, each.doubt])).toEqual([["right", doubt && expect.stringMatching(doubt)]]);
  expect(mark).toBe(doubt || siteFaults.length > 0 ? "!" : "✓");
});

test("nginx's location that sends a section to one page is in doubt", async () => {
  const { env } = memoryWeb({ ...ROUTES, "/news/": redirect("/new"), [`/news/${MADE_UP_PATH}`]: redirect("/new") });
  const map = { source: fileOf("location /news/ { return 301 /new; }") };
  expect((await runJob(redirectsJob, { map, origin: SITE }, env)).results[0].doubt).toMatch(/to that one page/);
});

test.each([
  ["/p?id=3,/new", "right"],
  ["/p?id=3", "right"],
  ["/promo,/new", "right"],
  ["/promo,/new?id=3", "right"],
  ["/p?id=3,/old-a", "wrong-target"],
  ["/q?id=3,/new", "not-indexable"],
])("where a redirect leads to a query on a page that has a canonical, %s is %s", async (text, outcome) => {
  const naming = (path) => page("new", [], `<link rel="canonical" href="${SITE}${path}">`);
  const { env } = memoryWeb({
    ...ROUTES,
    "/p?id=3": redirect("/new?id=3"),
    "/promo": redirect("/new?id=3"),
    "/new?id=3": naming("/new"),
    "/q?id=3": redirect("/copy?id=3"),
    "/copy?id=3": naming("/new"),
  });
  const { results } = await runJob(redirectsJob, { map: { source: fileOf(text, "map.csv") }, origin: SITE }, env);
  expect(results).toMatchObject([{ outcome }]);
});

test("where an .htaccess is taken to be is said, unless it has a RewriteBase", async () => {
  const noticesOf = async (text) => (await check(`${text}RewriteRule ^old-a$ /new [R=301]`)).list.notices;
  expect([await noticesOf(""), await noticesOf("RewriteBase /\n")]).toEqual([
    [expect.stringMatching(/RewriteBase/)],
    [],
  ]);
});

test.each([
  ["RewriteEngine On\nRewriteRule ^old-a$ /new [R=301]\nRewriteRule ^PATH$ /plans [L]", ".htaccess"],
  ["rewrite ^/old-a$ /new permanent;\nrewrite ^/PATH$ /plans last;", "nginx.conf"],
  ["/old-a /new 301\n/PATH /plans 200!", "_redirects"],
  [
    '{"redirects": [{"source": "/old-a", "destination": "/new"}], "rewrites": [{"source": "/PATH", "destination": "/plans"}]}',
    "vercel.json",
  ],
])("the rewrite in %j is set aside, and keeps the tick only if its URL answers", async (text, name) => {
  const run = (path) => check("", { origin: SITE, map: { source: fileOf(text.replace("PATH", path), name) } });
  const [sound, broken] = [await run("still-here"), await run("pricing")];
  for (const { counts } of [sound, broken]) expect(counts).toEqual({ judged: 1, setAside: 1, unjudged: 0 });
  expect([sound.mark, broken.mark]).toEqual(["✓", "!"]);
  expect(JSON.stringify(REDIRECTS.blocks(broken))).toMatch(/rewrites \/pricing, which then answers 404/);
});

test.each([
  ["/", true, /the home page/],
  ["/", false, undefined],
  ["/listed/", true, /which a sitemap lists/],
  ["/moved/", true, undefined],
])("a rule for the index file of %s may take the folder too: %s", async (folder, isTaken, doubt) => {
  const { env } = memoryWeb({
    "/sitemap.xml": urlset([`${SITE}/listed/`]),
    "/new": page("new"),
    [`${folder}index.html`]: redirect("/new"),
    [folder]: isTaken ? redirect("/new") : page("folder"),
  });
  const map = { source: fileOf(`Redirect 301 ${folder}index.html /new`, ".htaccess") };
  const { results } = await runJob(redirectsJob, { map, origin: SITE }, env);
  expect(results.map((each) => each.doubt)).toEqual([doubt && expect.stringMatching(doubt)]);
});

test.each([
  ["/blog/", [], /^It sends the pages below \/blog\/ to/],
  ["/blog/", ["/new/a/"], undefined],
  ["/a-post/", [], undefined],
])("Apache's Redirect of %s, where %j is listed", async (from, listed, doubt) => {
  const { env } = memoryWeb({
    "/sitemap.xml": urlset(["/new/", ...listed].map((path) => SITE + path)),
    "/new/": page("new"),
    [from]: redirect("/new/"),
    [from + MADE_UP_PATH]: redirect(`/new/${MADE_UP_PATH}`),
  });
  const map = { source: fileOf(`Redirect 301 ${from} /new/`, ".htaccess") };
  const { results } = await runJob(redirectsJob, { map, origin: SITE }, env);
  expect(results.map((each) => each.doubt)).toEqual([doubt && expect.stringMatching(doubt)]);
});

const NAMING = (path) => page("one", [], `<link rel="canonical" href="${path}">`);

test.each([
  [page("one"), undefined],
  [redirect("/blog/one/"), undefined],
  [NAMING("https://public.test/blog/one"), undefined],
  [{ status: 403 }, /answers 403/],
  [page("one", [], NOINDEX), /is noindex/],
  [redirect("/new"), /redirects to \/new/],
  [redirect("/blog/one"), /in a loop/],
  [NAMING(`${SITE}/new`), /is answered with \/new/],
  [page("home"), /has the text of \//],
])("a file of rules keeps its tick only if the listed pages work, case %#", async (answer, fault) => {
  const sitemap = urlset([`${SITE}/`, `${SITE}/blog/one`]);
  const { env } = memoryWeb({ ...ROUTES, "/sitemap.xml": sitemap, "/blog/one": answer, "/blog/one/": page("one") });
  const run = (text) => runJob(redirectsJob, { origin: SITE, map: { source: fileOf(text) } }, env);
  const { mark, siteFaults } = await run("rewrite ^/old-a$ /new permanent;");
  expect([mark, siteFaults]).toEqual(fault ? ["!", [expect.stringMatching(fault)]] : ["✓", []]);
  expect((await run("/old-a,/new")).mark).toBe("✓");
});

test("a file of rules earns no tick where the sitemap that robots.txt names is refused", async () => {
  const { env } = memoryWeb({ ...ROUTES, "/robots.txt": `Sitemap: ${SITE}/s.xml`, "/s.xml": { status: 403 } });
  const source = fileOf("rewrite ^/old-a$ /new permanent;");
  expect((await runJob(redirectsJob, { origin: SITE, map: { source } }, env)).siteFaults).toEqual([
    expect.stringMatching(/403/),
  ]);
});

test("a fault of the host's rules takes the tick from a check of its own file, and not from a map's", async () => {
  const _redirects = "/x /a 301\n/news/* /articles/:splat 200";
  const input = { folder: folderOf({ ...BUILD, _redirects }), as: SITE, hostedOn: "netlify" };
  expect([(await check(_redirects, input)).mark, (await check("/x,/a", input)).mark]).toEqual(["!", "✓"]);
});

test("a server that refuses Googlebot's name earns no tick, and is asked so for one row only", async () => {
  const refusing = (route) => ({ ...route, forGooglebot: { status: 403 } });
  const { env, byName } = memoryWeb({
    "/a": refusing(redirect("/new")),
    "/b": redirect("/new"),
    "/new": refusing(page("new")),
  });
  const { mark, results } = await runJob(
    redirectsJob,
    { origin: SITE, map: { source: fileOf("/a,/new\n/b,/new") } },
    env,
  );
  expect([mark, results[0].doubt, byName.includes("/b")]).toEqual(["!", expect.stringMatching(/403/), false]);
});

test("a section that refuses Googlebot's name is seen in any row", async () => {
  const { env } = memoryWeb({
    ...ROUTES,
    "/m": redirect("/docs/a"),
    "/docs/a": { ...page("a"), forGooglebot: { status: 403 } },
  });
  const { results } = await runJob(
    redirectsJob,
    { origin: SITE, map: { source: fileOf("/old-a,/new\n/m,/docs/a") } },
    env,
  );
  expect(results.map(({ doubt }) => doubt)).toEqual([undefined, expect.stringMatching(/403/)]);
});

test.each([
  [{ "/robots.txt": { status: 403 } }, /^robots.txt answers 403/],
  [{ [`/${MADE_UP_PATH}`]: redirect("/") }, /^A URL with no page redirects/],
  [{ "/robots.txt": `Sitemap: ${SITE}/s.xml`, "/s.xml": redirect("/") }, /HTML|sitemap/],
  [{ [`/${MADE_UP_PATH}`]: { status: 500 } }, /^A URL with no page answers 500/],
  [{ [`/${MADE_UP_PATH}`]: page("home") }, /^A URL with no page answers 200/],
  [{ "/": page("home", [], '<script src="/a.js"></script>') }, /^The script \/a.js answers 404/],
  [{ "/robots.txt": page("home") }, /^robots.txt answers with HTML/],
  [{ "/": page("home", [], '<link rel="stylesheet" href="/a.css">') }, /^The stylesheet \/a.css answers 404/],
])("a file of rules earns no tick where the site has %j", async (routes, fault) => {
  const { env } = memoryWeb({ ...ROUTES, "/sitemap.xml": urlset([`${SITE}/`]), ...routes });
  const source = fileOf("rewrite ^/old-a$ /new permanent;");
  const { siteFaults } = await runJob(redirectsJob, { origin: SITE, map: { source } }, env);
  expect(siteFaults).toEqual([expect.stringMatching(fault)]);
});

test("a redirect out of a folder's base path is set aside", async () => {
  const _redirects = "/kb/x /kb/a 301\n/kb/y /plans/ 301";
  const { counts } = await check(_redirects, {
    folder: folderOf({ ...BUILD, _redirects }),
    as: `${SITE}/kb/`,
    hostedOn: "netlify",
  });
  expect(counts).toEqual({ judged: 1, setAside: 1, unjudged: 0 });
});

test.each([
  ["/blogs/$1", "!"],
  ["/index.php", "✓"],
])("a pattern that rewrites to %s gives %s", async (target, mark) => {
  expect((await check(`rewrite ^/old-a$ /new permanent;\nrewrite ^/news/(.*)$ ${target} last;`)).mark).toBe(mark);
});
