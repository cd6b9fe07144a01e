// What a server sends in place of a page or of robots.txt earns no tick.

import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { compareBaselines } from "../../src/jobs/audit/baseline.ts";
import { runJob } from "../../src/jobs/job.ts";
import { pageJob } from "../../src/jobs/page/job.ts";
import { siteDiffJob } from "../../src/jobs/site-diff.ts";
import { sitemapCheckJob } from "../../src/jobs/sitemap/check.ts";
import { siteSitemapJob } from "../../src/jobs/sitemap/from-site.ts";
import { auditOf, fileOf, folderOf, linked, listed, many, memoryWeb, SITE } from "../support/memory.js";
import { html, NOINDEX, page, redirect, urlset } from "../support/site.js";

const whyWorse = async (...snapshots) => (await compareBaselines(...snapshots)).whyWorse;
const plain = (body) => ({ status: 200, headers: [["content-type", "text/plain"]], body });

test.each([
  ["/a/", "", "soft-404"],
  ["/a.txt", "\n", "soft-404"],
  ["/a/", "no healthy upstream", "soft-404"],
  ["/a.html", "no healthy upstream", "soft-404"],
  ["/version.txt", "1.2.3", "indexable"],
  ["/LICENSE", "Permission is granted. ".repeat(30), "indexable"],
])("%s with the plain text %j is %s, in a snapshot too", async (path, body, state) => {
  const [before, after] = [
    await auditOf(linked({ [path]: page("a") })),
    await auditOf(linked({ [path]: plain(body) })),
  ];
  expect(after.pages.find(({ url }) => url === SITE + path).state).toBe(state);
  const { pages } = await runJob(siteDiffJob, { before: before.snapshot, after: after.snapshot });
  expect(pages.some(({ change }) => change === "lost")).toBe(state === "soft-404");
});

test("a snapshot keeps that a page was HTML sent as plain text", async () => {
  const [before, after] = [
    await auditOf(linked({ "/a": page("a") })),
    await auditOf(linked({ "/a": plain(page("a").body) })),
  ];
  const { pages } = await runJob(siteDiffJob, { before: before.snapshot, after: after.snapshot });
  expect(pages).toMatchObject([{ path: "/a", change: "lost" }]);
});

test.each([redirect("/robots.txt", 302), redirect("/", 302), { status: 400 }])(
  "a sitemap has no tick if robots.txt gives %j",
  async (robots) => {
    const { env } = memoryWeb({ "/": page("home"), "/robots.txt": robots, "/sitemap.xml": urlset([`${SITE}/`]) });
    const { findings, mark } = await runJob(sitemapCheckJob, { source: SITE }, env);
    expect([findings.map(({ id }) => id), mark]).toEqual([["robots-forbidden"], "!"]);
  },
);

test("a crawl finds sitemap-index.xml where there is no other sitemap", async () => {
  const { pages } = await auditOf({ "/": page("home"), "/a": page("a"), "/sitemap-index.xml": urlset([`${SITE}/a`]) });
  expect(pages.map(({ url }) => url)).toContain(`${SITE}/a`);
});

const htmlOf = (body) => ({ status: 200, headers: [["content-type", "text/html"]], body });
const fatal = (path) =>
  `<br />\n<b>Fatal error</b>:  Uncaught Error: x in /var/www${path}.php:3\nStack trace:\n#0 {main}\n  thrown in <b>/var/www${path}.php</b> on line <b>3</b><br />\n`;
const STAND_INS = [
  ["PHP's fatal error", "error-page", "soft-404", fatal],
  [
    "PHP's fatal error as text",
    "error-page",
    "soft-404",
    (path) => `\nParse error: syntax error in ${path}.php on line 9\n`,
  ],
  [
    "a fatal error below the content",
    "error-page",
    "indexable",
    (path) => `<title>${path}</title><p>${path.repeat(600)}${fatal(path)}`,
  ],
  ["a database error", "error-page", "soft-404", (path) => `<title>${path}</title><h1>Database error</h1>${path}`],
  ["WordPress's error page", "error-page", "soft-404", (path) => `<title>WordPress &rsaquo; Error</title>${path}`],
  [
    "a list of files",
    "default-page",
    "indexable",
    (path) => `<title>Index of ${path}</title><h1>Index of ${path}</h1>`,
  ],
];

test.each(STAND_INS)("%s on part of a site is %s for every job", async (_, id, state, body) => {
  const sound = { ...many(8, "/a"), ...many(5, "/b") };
  const ruined = listed({ ...sound, ...many(5, "/b", (path) => htmlOf(body(path))) });
  const [before, after] = [await auditOf(listed(sound)), await auditOf(ruined)];
  expect([after.states["/b0"], after.mark === "✓"]).toEqual([state, false]);
  expect(after.findings.map((each) => each.id)).toContain(id);
  const { env } = memoryWeb(ruined);
  const one = await runJob(pageJob, { urls: [`${SITE}/b0`] }, env);
  expect(one.mark).toBe(state === "soft-404" ? "✗" : "!");
  const { pages } = await runJob(siteDiffJob, { before: before.snapshot, after: after.snapshot });
  expect(pages.map(({ change }) => change)).toEqual(Array(5).fill("lost"));
  await expect(runJob(siteSitemapJob, { target: SITE, save() {} }, env)).rejects.toThrow(
    /No sitemap was written.*\/b0/,
  );
});

test.each([
  ["<title>Site is undergoing maintenance</title><p>Sorry.</p>", 200, /^It answers 200, but says/],
  ["<title>Maintenance mode</title><h1>We will be back soon</h1>", 200, /^It answers 200, but says/],
  ["<title>Kettles</title><body><p>Error establishing a database connection</p></body>", 200, /but says/],
  [gzipSync(page("kettles").body).toString("latin1"), 200, /binary data/],
  ["", 202, /^It answers 202, but is empty/],
])("stand-in %# is a soft 404", async (body, status, message) => {
  const { states, findings } = await auditOf(linked({ "/a": { ...htmlOf(body), status } }));
  expect(states["/a"]).toBe("soft-404");
  expect(findings.map(({ message }) => message)).toContainEqual(expect.stringMatching(message));
});

test("an article that quotes a fatal error, or is titled Maintenance, is sound", async () => {
  const article = htmlOf(`<title>Maintenance</title><h1>Fixing PHP</h1><pre>${fatal("/x")}</pre></body></html>`);
  const { states, findings } = await auditOf(linked({ "/a": article }));
  expect([states["/a"], findings.filter(({ severity }) => severity !== "note")]).toEqual(["indexable", []]);
});

test.each([plain("no healthy upstream"), htmlOf("")])(
  "page exits 1 for the soft 404 %j, unless told to ignore it",
  async (route) => {
    const { env } = memoryWeb({ "/a": route });
    const outcomeOf = async (ignore) => (await runJob(pageJob, { urls: [`${SITE}/a`], ignore }, env)).outcome;
    expect([await outcomeOf([]), await outcomeOf(["soft-404"])]).toEqual(["found", "clean"]);
  },
);

test.each([{ status: 404 }, { status: 403 }])("a comparison that saw only %j has no tick", async (route) => {
  const { snapshot } = await auditOf({ "/": route });
  expect(await runJob(siteDiffJob, { before: snapshot, after: snapshot })).toMatchObject({ outcome: "incomplete" });
});

test("a site under a path has no tick if its own sitemap lists only URLs outside it", async () => {
  const site = (...paths) => ({
    "/docs/": page("docs"),
    "/docs/sitemap.xml": urlset(paths.map((path) => SITE + path)),
  });
  const auditWith = (...paths) => auditOf(site(...paths), { target: `${SITE}/docs/` });
  expect((await auditWith("/", "/a")).findings[0]).toMatchObject({
    id: "other-site-sitemap",
    message: expect.stringMatching(/2 URLs outside/),
  });
  expect((await auditWith("/docs/", "/a")).mark).toBe("✓");
});

test("an error in place of sitemap.xml is a finding, unless every URL answers so", async () => {
  const idsFor = async (routes) =>
    (await auditOf({ "/": page("home"), "/robots.txt": "", ...routes })).findings.map(({ id }) => id);
  expect(await idsFor({ "/sitemap.xml": htmlOf(fatal("/sitemap")) })).toContain("unsupported-format");
  expect(await idsFor({ "*": page("home") })).toContain("no-sitemap");
});

test.each([403, 404])(
  "a site that begins to answer %i to everyone is not said to go by the User-Agent",
  async (status) => {
    let asked = 0;
    const { findings } = await auditOf({ "/": () => (asked++ === 0 ? page("home") : { status }) });
    expect(findings.map(({ id }) => id)).not.toContain("differs-by-user-agent");
  },
);

test("no sitemap is written if the site begins to answer 404 part of the way", async () => {
  let asked = 0;
  const routes = Object.entries(listed(many(12, "/p"))).map(([path, route]) => [
    path,
    () => (asked++ < 10 ? route : { status: 404 }),
  ]);
  const { env } = memoryWeb(Object.fromEntries(routes));
  await expect(runJob(siteSitemapJob, { target: SITE, save() {} }, env)).rejects.toThrow(/No sitemap was written/);
});

test.each(["/docs/index.html", "/old/"])("sitemap check takes %s for a site", async (path) => {
  const docs = {
    "/docs/": page("docs"),
    "/docs/index.html": page("docs"),
    "/docs/sitemap.xml": urlset([`${SITE}/docs/`]),
  };
  const { env } = memoryWeb({ ...docs, "/old/": redirect("/docs/") });
  expect(await runJob(sitemapCheckJob, { source: SITE + path }, env)).toMatchObject({ mark: "✓", urls: 1 });
});

test.each([403, 404])(
  "listed pages that a limiter answers with %i are unjudged in sitemap check too",
  async (status) => {
    let asked = 0;
    const pages = Object.entries(many(9, "/p")).map(([path, route]) => [
      path,
      () => (asked++ < 4 ? route : { status }),
    ]);
    const { env } = memoryWeb(listed(Object.fromEntries(pages)));
    const report = await runJob(sitemapCheckJob, { source: SITE, pages: 20 }, env);
    expect([report.outcome, report.counts.unjudged, report.findings]).toEqual(["incomplete", 5, []]);
  },
);

test("sitemap check takes a folder for a site though its home page redirects to the top", async () => {
  const { env } = memoryWeb({
    "/": page("home"),
    "/docs/": redirect("/", 302),
    "/docs/sitemap.xml": urlset([`${SITE}/docs/a`]),
  });
  expect(await runJob(sitemapCheckJob, { source: `${SITE}/docs/` }, env)).toMatchObject({ outcome: "clean", urls: 1 });
});

test("sitemap check gives no tick to a firewall's notice that quotes an id", async () => {
  const { env } = memoryWeb(
    listed(many(5, "/p", (path) => htmlOf(`<title>Request Rejected</title>Your support ID is ${path}`))),
  );
  expect(await runJob(sitemapCheckJob, { source: SITE, pages: 20 }, env)).toMatchObject({ mark: "!", identical: 5 });
});

test("sitemap check takes a folder with no index page for a site", async () => {
  const { env } = memoryWeb({
    "/api/": { status: 403 },
    "/robots.txt": `Sitemap: ${SITE}/m.xml`,
    "/m.xml": urlset([`${SITE}/api/a`]),
  });
  expect(await runJob(sitemapCheckJob, { source: `${SITE}/api/` }, env)).toMatchObject({ outcome: "clean", urls: 1 });
});

test("sitemap check gives no tick above a page's warning", async () => {
  const { env } = memoryWeb(listed({ "/a": htmlOf("<h1>No title</h1>") }));
  expect(await runJob(sitemapCheckJob, { source: SITE, pages: 20 }, env)).toMatchObject({ mark: "!", findings: [] });
});

test.each([
  ["/", "<title>Acme</title><h1>Coming soon</h1><p>Follow us <a href=/x>here</a>", "!"],
  ["/", "<title>Acme</title><h1>Maintenance mode is on</h1><p>Thank you for your patience", "!"],
  ["/a", "<title>Coming soon</title><p>We are working on it", "!"],
  [
    "/a",
    `<title>Under maintenance</title><a href=/>Logs</a><h1>Under maintenance</h1><p>${"The boat spent March on the slip, and got a new keel. ".repeat(16)}`,
    "✓",
  ],
  ["/a", "<title>Maintenance</title><h1>Maintenance</h1><p>Descale it monthly. <a href=/>Manual</a>", "✓"],
])("page gives %s with %s the mark %s", async (path, body, mark) => {
  const { env } = memoryWeb({ [path]: htmlOf(body) });
  expect(await runJob(pageJob, { urls: [SITE + path] }, env)).toMatchObject({ mark });
});

test.each([
  ["File not found.\n", "soft-404"],
  ["No input file specified.", "soft-404"],
  ["Access denied.", "soft-404"],
  ["no healthy upstream", "soft-404"],
  ["version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "soft-404"],
  ['{"statusCode":500,"error":"Internal Server Error"}', "soft-404"],
  ["Hello", "indexable"],
])("%j with no markup, sent as HTML, is %s", async (body, state) => {
  expect((await auditOf(linked({ "/a": htmlOf(body) }))).states["/a"]).toBe(state);
});

test("a sitemap of pages with no text of their own has no tick", async () => {
  const { env } = memoryWeb(
    linked(many(4, "/p", (path) => htmlOf(`<title>${path}</title><main><h1>${path}</h1></main>`))),
  );
  expect(await runJob(siteSitemapJob, { target: SITE, save() {} }, env)).toMatchObject({ mark: "!" });
});

test("no page is called an orphan while a page that may link to it fails", async () => {
  const routes = { ...listed({ "/a": page("a"), "/b": page("b") }), "/": page("home", ["/a"]) };
  const orphans = async (a) => (await auditOf({ ...routes, "/a": a })).findings.some(({ id }) => id === "orphan-page");
  expect([await orphans({ status: 500 }), await orphans({ status: 404 })]).toEqual([false, true]);
});

test("a login that quotes each page is named without its query", async () => {
  const toLogin = many(12, "/p", (path) => redirect(`/login?next=${path}`, 302));
  const { findings } = await auditOf({ ...linked(toLogin), "*": page("login") });
  expect(findings.find(({ id }) => id === "most-pages-excluded").message).toMatch(
    /redirect to https:\/\/a.test\/login\.$/,
  );
});

test.each([
  ["<title>Acme</title><h1>Oops! Something went wrong</h1><p>Please try again later.", "soft-404"],
  ["<title>An unexpected error has occurred</title><p>Request 7", "soft-404"],
  ["<title>Help</title><h1>Something went wrong with my kettle</h1><p>Descale it.", "indexable"],
  ['<!doctype html><html><head><title>A</title><script src="/a.js"></script><style>p { col', "soft-404"],
  ['<html><head><title>A</title><script src="/a.js"></script></head><body><svg></svg>', "soft-404"],
  ["<!doctype html><html><head><title>A</title><h1>No end tags</h1>", "indexable"],
])("%s is %s", async (body, state) => {
  expect((await auditOf(linked({ "/a": htmlOf(body) }))).states["/a"]).toBe(state);
});

test("placeholders are uncertain on their own rows too", async () => {
  const routes = listed(many(5, "/p", (path) => htmlOf(`<title>Request Rejected</title>Your support ID is ${path}`)));
  const results = [
    await auditOf(routes),
    await runJob(sitemapCheckJob, { source: SITE, pages: 20 }, memoryWeb(routes).env),
  ];
  expect(results.map(({ pages }) => pages.filter(({ uncertain }) => uncertain).length)).toEqual([5, 5]);
});

test("PHP's fatal error is seen on a page that is rendered too", async () => {
  const body =
    '<title>A</title><script src="/a.js"></script><h1>A</h1><b>Fatal error</b>: x in /a.php on line <b>3</b><br />';
  const { pages } = await auditOf({ "/": { ...htmlOf(body), drawn: `${body}</body></html>` } }, { render: true });
  expect([pages[0].basis, pages[0].state]).toEqual(["rendered", "soft-404"]);
});

test.each([
  ["<div><p>The first half of", true],
  ["<main><p>Text</p><a hre", true],
  ["<div><p>Text</div>", false],
  ["<div><p>Text</body></html>", false],
])("a body that is only %s is cut off: %s", async (body, isCut) => {
  const { findings } = await auditOf({ "/": htmlOf(`<html><head><title>A</title></head><body><h1>A</h1>${body}`) });
  expect(findings.some(({ id }) => id === "cut-off-html")).toBe(isCut);
});

test("sitemap check has a warning for pages that are alike, and no tick where Googlebot's name is refused", async () => {
  const check = (routes) =>
    runJob(sitemapCheckJob, { source: SITE, pages: 20, failOn: "warning" }, memoryWeb(routes).env);
  expect(await check(listed(many(3, "/p", () => page("Sign in"))))).toMatchObject({
    outcome: "found",
    findings: [{ id: "page-lacks-content", count: 3 }],
  });
  expect((await check(listed({ "/": { ...page("home"), forGooglebot: { status: 403 } } }))).mark).toBe("✗");
});

test.each([
  ["/docs/", { ...page("docs"), headers: [["content-type", "text/plain"]] }, "/docs/sitemap.xml"],
  ["/docs/", plain("no healthy upstream"), "/docs/sitemap.xml"],
  ["/docs/", { status: 502 }, "/docs/sitemap.xml"],
  ["/docs/", redirect("/login", 302), "/docs/sitemap.xml"],
  ["/docs/", htmlOf(""), "/docs/sitemap.xml"],
  ["/docs/", plain(`${SITE}/docs/a\n`), "/docs/"],
  ["/docs/", htmlOf(urlset([`${SITE}/docs/a`])), "/docs/"],
  ["/feed/", { status: 502 }, "/feed/"],
])(
  "sitemap check takes a broken %s for a site, unless it is a sitemap or named as a feed (%#)",
  async (path, route, read) => {
    const { env } = memoryWeb({ [path]: route, "/docs/sitemap.xml": urlset([`${SITE}/docs/a`]) });
    expect((await runJob(sitemapCheckJob, { source: SITE + path }, env)).files[0].url).toBe(SITE + read);
  },
);

test.each([
  [
    '<div id="error"><p class="wpdberror"><strong>WordPress database error:</strong> [Table is missing]</p></div>',
    true,
  ],
  ["<pre>&lt;p class=&quot;wpdberror&quot;&gt;WordPress database error: [Table is missing]</pre>", false],
])("a page with %s inside its theme reports an error: %s", async (error, isError) => {
  const { findings } = await auditOf({ "/": page(`${"Text. ".repeat(300)}${error}`) });
  expect(findings.some(({ id }) => id === "error-page")).toBe(isError);
});

test.each([
  [1, "incomplete"],
  [Infinity, "found"],
])(
  "listed pages that answer 503 %s times are %s, since a rate limit is not the site's fault",
  async (times, outcome) => {
    const limited = (path) => {
      let left = times;
      return () => (left-- > 0 ? { status: 503 } : page(path));
    };
    expect(await auditOf(listed({ ...many(1, "/p", limited), ...many(4, "/q") }))).toMatchObject({ outcome });
  },
);

test("no sitemap is written where the home page and most others have one text", async () => {
  const { env } = memoryWeb(
    listed({ ...many(4, "/p", (path) => htmlOf(`<title>${path}</title>Soon`)), "/": htmlOf("<title>A</title>Soon") }),
  );
  await expect(runJob(siteSitemapJob, { target: SITE, save() {} }, env)).rejects.toThrow(/stand in for the home page/);
});

test("a server that sends its error page with a 200 gets one finding", async () => {
  const missing = { ...page(""), body: "<!doctype html><title>Page not found</title><h1>Page not found</h1>" };
  const { findings } = await auditOf({ "/": page("home", ["/a", "/b"]), "/robots.txt": { status: 404 }, "*": missing });
  expect(findings.filter(({ id }) => id === "soft-404")).toMatchObject([
    { message: expect.stringMatching(/made-up URL answers 200.*2 pages got the same/), count: 3 },
  ]);
});

test.each([
  ["found", {}],
  ["clean", { "/a": page("a") }],
])("a home page that is a soft 404 is %s beside %j", async (outcome, others) => {
  const home = { ...page(""), body: "<!doctype html><title>Kettles</title><h1>Page not found</h1>" };
  expect(await auditOf({ ...listed(others), "/": home })).toMatchObject({ outcome });
});

const inTemplate = (start, end = "") => ({
  ...page(""),
  body: `<!doctype html><html><head><title>Tea</title></head><body><main>\n${start}<h1>Tea</h1><p>How to brew it.</p></main>\n${end}</body></html>`,
});

test.each([
  ['<iframe src="/" />', "", "iframe"],
  ['<textarea name="q" />', "", "textarea"],
  ["<style>p { margin: 0 }", "", "style"],
  ['<script src="/a.js" />', '<script src="/b.js"></script>', "script"],
  ["<script>var a = 1;", '<script src="/b.js"></script>', "script"],
  ['<iframe src="/" /></iframe>', "", undefined],
  ["<svg><title/><style/></svg><!-- <script> -->", "", undefined],
  [`<input value='<p><iframe src="/" /></p>'>`, "", undefined],
  [`<script>document.write("<p></p><script src=b.js><\\/script>"); h = "<iframe />"</script>`, "", undefined],
])("%s, with %j after the content, leaves open: %s", async (start, end, name) => {
  const { findings } = await auditOf(linked({ "/a": inTemplate(start, end) }));
  expect(findings.filter(({ id }) => id === "unclosed-tag")).toMatchObject(
    name ? [{ line: 2, message: expect.stringContaining(`<${name}>`) }] : [],
  );
});

test("an unclosed tag takes the tick from a release that adds it, and from no other", async () => {
  const [before, after] = [
    await auditOf(linked({ "/a": inTemplate("") })),
    await auditOf(linked({ "/a": inTemplate("<textarea />") })),
  ];
  const markOf = async (a, b) => (await runJob(siteDiffJob, { before: a.snapshot, after: b.snapshot })).mark;
  expect([await markOf(before, after), await markOf(after, after)]).toEqual(["!", "✓"]);
});

test("an apology that quotes each page's heading is no text of its own", async () => {
  const post = (path) => ({
    ...page(""),
    body: `<!doctype html><title>${path}</title><main><h1>Post ${path}</h1><p>Sorry, Post ${path} could not be loaded. Please try again later.</p></main>`,
  });
  expect((await auditOf(linked(many(5, "/p", post)))).findings.map(({ id }) => id)).toContain("no-own-text");
});

test("canonicals that lack the base path are not said to be on another site", async () => {
  const routes = linked({ "/docs/a": page("a", [], `<link rel="canonical" href="${SITE}/a">`) }, "/docs/");
  const { findings } = await auditOf(routes, { target: `${SITE}/docs/` });
  expect(findings.find(({ id }) => id === "page-canonicalised")).toMatchObject({
    message: expect.stringMatching(/canonical outside \/docs\//),
    fix: expect.stringMatching(/base path/),
  });
});

test.each(["Error establishing a database connection", "\u4e2d".repeat(500)])(
  "a section's home page of bare text is no sitemap",
  async (body) => {
    const { env } = memoryWeb({ "/docs/": { ...page(""), body }, "/docs/sitemap.xml": urlset([`${SITE}/docs/`]) });
    expect((await runJob(sitemapCheckJob, { source: `${SITE}/docs/` }, env)).files).toMatchObject([{ kind: "urlset" }]);
  },
);

test("a stylesheet that redirects without end is broken", async () => {
  const routes = { "/": page("home", [], '<link rel="stylesheet" href="/a.css">'), "/a.css": redirect("/a.css") };
  expect((await auditOf(routes)).findings.find(({ id }) => id === "broken-resource").message).toMatch(/without end/);
});

test.each([
  [
    "printed-error",
    (path) =>
      `<br />\n<b>Warning</b>:  include(${path}): Failed to open stream in <b>/srv/a.php</b> on line <b>2</b><br />`,
  ],
  ["no-own-text", (path) => `[vc_row][vc_column][elementor-template id="${path}"][/vc_column][/vc_row]`],
  ["no-own-text", (path, n) => `<p>${"???? ???, ??? ".repeat(90 + n)}${path}</p>`],
])("posts that hold no text get %s", async (id, textOf) => {
  const post = (path, n) => ({
    ...page(""),
    body: `<!doctype html><title>${path}</title><main><h1>${path}</h1>${textOf(path, n)}</main>`,
  });
  expect((await auditOf(linked(many(5, "/p", post)))).findings.map((each) => each.id)).toContain(id);
});

test("a part of a site that has moved is said to have", async () => {
  const routes = {
    "/docs/": redirect("/manual/"),
    "/manual/": page("m"),
    "/docs/sitemap.xml": urlset([`${SITE}/manual/`]),
  };
  const { findings } = await auditOf(routes, { target: `${SITE}/docs/` });
  expect(findings.find(({ id }) => id === "other-site-sitemap").fix).toBe(`If it has moved, check ${SITE}/manual/`);
});

test("a folder's further links to a page that production lacks too are new", async () => {
  const [home, linking] = [page("home", ["/a.html", "/b.html"]), (name) => page(name, ["/gone"])];
  const { env } = memoryWeb({ "/": home, "/a.html": linking("a"), "/b.html": page("b") });
  const after = folderOf({ "index.html": home, "a.html": linking("a"), "b.html": linking("b") });
  const { findings } = await runJob(siteDiffJob, { before: SITE, after }, env);
  expect(findings).toMatchObject([{ id: "broken-link", count: 1 }]);
});

test("a password form is no text of its own, whatever date follows it", async () => {
  const post = (path, n) => ({
    ...page(""),
    body: `<!doctype html><title>${path}</title><main><h1>Protected: ${path}</h1><p>This content is password protected. To view it please enter your password below:</p><p>Posted on May ${n + 1}, 2026</p></main>`,
  });
  expect((await auditOf(linked(many(5, "/p", post)))).findings.map(({ id }) => id)).toContain("no-own-text");
});

test("a listed section whose pages are all only the template gets no tick", async () => {
  const emptied = (path) => ({
    ...page(""),
    body: `<!doctype html><title>${path}</title><a href="/">Home</a><div></div>`,
  });
  const { findings } = await auditOf(listed({ ...many(12, "/p"), ...many(5, "/ref/", emptied) }));
  expect(findings.find(({ id }) => id === "placeholder-pages")).toMatchObject({ count: 5 });
});

test("a fallback to a home page that names its canonical is a soft 404", async () => {
  const home = page("home", ["/gone", "/?ref=a"], `<link rel="canonical" href="${SITE}/">`);
  const { pages } = await auditOf({ "/robots.txt": "", "/sitemap.xml": { status: 404 }, "*": home });
  expect(pages.map(({ state }) => state).sort()).toEqual(["canonicalised", "indexable", "soft-404"]);
});

const NOTICE = "<title>Maintenance</title><p>Briefly unavailable for scheduled maintenance. Check back in a minute.";

test("WordPress's notice of maintenance is a soft 404", async () => {
  expect((await auditOf(linked({ "/a": { ...html(), body: NOTICE } }))).pages[1].state).toBe("soft-404");
});

test("the noindex of a login is not blamed for the posts that lead to it", async () => {
  const { pages } = await auditOf({
    ...linked({ "/a": redirect("/login", 302) }),
    "/login": page("Log in", [], NOINDEX),
  });
  expect(pages[1].nextStep).toMatch(/^If this URL's own page should be found, remove the redirect/);
});

test.each([
  ["a fallback with a canonical", {}, page("home", [], `<link rel="canonical" href="${SITE}/">`)],
  ["a notice with a noindex", {}, { ...html(), body: NOINDEX + NOTICE }],
  [
    "a script that only it ran",
    { render: true },
    { ...page("a", [], "<script>go()</script>"), drawn: NOINDEX + NOTICE },
  ],
])("a snapshot whose pages are lost to %s is no baseline", async (_, input, route) => {
  const sound = linked({ ...many(6, "/p", (path) => page(path, [], "<script>go()</script>")), ...many(9, "/q") });
  const [before, after] = [
    await auditOf(sound, { network: { hasNoBrowser: true } }),
    await auditOf({ ...sound, ...many(6, "/p", () => route) }, input),
  ];
  expect(await whyWorse(before.snapshot, after.snapshot)).toMatch(/^6 pages/);
});

const PROSE = `<p>${"The kettle's lid keeps the steam in, so the water boils sooner. ".repeat(14)}</p>`;
const titled = (title, body) => ({
  ...html(),
  body: `<title>${title}</title><a href="/">Home</a><h1>${title}</h1>${body}`,
});

test.each(["404 Not Found", "Error establishing a database connection"])(
  "an article titled %j is no error page, but a footer's long text makes no article",
  async (title) => {
    const routes = { "/article": titled(title, PROSE), "/notice": titled(title, `<footer>${PROSE}</footer>`) };
    const { states, findings } = await auditOf(linked(routes));
    expect(states).toMatchObject({ "/article": "indexable", "/notice": "soft-404" });
    expect(findings.filter(({ severity }) => severity !== "note")).toMatchObject([{ count: 1, url: `${SITE}/notice` }]);
  },
);

test("a page that was cut off is to be restored, not removed", async () => {
  const { findings } = await auditOf(
    linked({ "/a": { ...html(), body: "<!doctype html><html><head><title>A</title>" } }),
  );
  expect(findings.find(({ id }) => id === "soft-404").fix).toMatch(/^Restore/);
});

test("a folder with no address has no https to be downgraded from", async () => {
  const alias = html('<meta http-equiv="refresh" content="0; url=http://b.test/new">');
  const { findings } = await auditOf(
    {},
    { target: folderOf({ "index.html": page("home", ["/old.html"]), "old.html": alias }) },
  );
  expect(findings.map(({ id }) => id)).not.toContain("https-downgrade");
});

test.each([
  ["404 Not Found", "/errors/404/"],
  ["Error establishing a database connection", "/error-establishing-a-database-connection/"],
])("a few sentences titled %j are about that error at %s, and nowhere else", async (title, path) => {
  const short = titled(title, `<p>${"The kettle's lid keeps the steam in, so the water boils sooner. ".repeat(4)}`);
  expect((await auditOf(linked({ [path]: short }))).states[path]).toBe("indexable");
  const { pages } = await auditOf({ ...linked({ "/a": short, "/b": redirect(path) }), [path]: short });
  expect(pages.slice(1, 3).map(({ finalState }) => finalState)).toEqual(["soft-404", "soft-404"]);
});

test.each([
  ["<!-- TODO -><p>The story</p></main>", "unclosed-tag"],
  ["<!-- TODO -><p>The story</p></main><!-- end of main -->", "unclosed-tag"],
  ["<div><!-- <p>The story</p></div><div><div><form></form></div><!-- #respond --></div></main>", "unclosed-tag"],
  ["<!-- <div>Old <!-- older </div> --><p>The story</p></main>", undefined],
  ["<!--[if IE]></div><![endif]--><!--[if !IE]><!--><p>The story</p><!--<![endif]--></main>", undefined],
  ["<!-- Old --!><p>The story</p></main>", undefined],
  ["<template><p>The story</p></main>", "unclosed-tag"],
  ["<template><p>The story</p><template><li></template></main>", "unclosed-tag"],
  ["<template><template><li></template></template><p>The story</p></main>", undefined],
  ["<noembed><p>The story</p></main>", "unclosed-tag"],
  ["<noframes><p>The story</p></main>", "unclosed-tag"],
  ["[an error occurred while processing the directive]</main>", "printed-error"],
  ["<p>[an error occurred while processing this directive]</p></main>", "printed-error"],
  ["<blockquote><p>[an error occurred while processing this directive]</p></blockquote></main>", undefined],
  ["<p>[an error occurred while processing this directive] is what Apache says.</p></main>", undefined],
  ['<div class="alert">SQLSTATE[HY000] [2002] Connection refused</div></main>', "printed-error"],
  ["<h1>Kettle</h1><pre>Traceback (most recent call last):\nOperationalError</pre></main>", "printed-error"],
  [
    "<h1>Macro</h1><div><pre><code>Traceback (most recent call last):\nKeyError</code></pre></div></main>",
    "printed-error",
  ],
  [
    "<h1>Kettle</h1><pre>Traceback (most recent call last):\nOperationalError</pre><p>Mend it so.</p></main>",
    undefined,
  ],
  ["<h1>Kettle</h1>Liquid error (sections/product line 12): Could not find asset</main>", "printed-error"],
  [
    "<h1>Kettle</h1><p>An error occurred while processing the template.</p><pre>It is null</pre></main>",
    "printed-error",
  ],
  ["<h1>Kettle</h1>FreeMarker template error (DEBUG mode): The following is null</main>", "printed-error"],
  ["<div>Error loading Partial View script (file: ~/Views/Post.cshtml)</div></main>", "printed-error"],
  ["<h1>Kettle</h1><p>java.lang.NullPointerException\n at shop.Post.body(Post.java:12)</p></main>", "printed-error"],
  ["<h1>Kettle</h1><p>java.lang.NullPointerException is thrown for a null.</p></main>", undefined],
  ["<h1>Kettle</h1><pre>FreeMarker template error: The following is null</pre><p>Mend it so.</p></main>", undefined],
  ["<h1>Kettle</h1><p>Sorry, something went wrong. Please try again later.</p></main>", "error-page"],
  ["<h1>Kettle</h1><div><p>Sorry, this product could not be found.</p></div></main>", "error-page"],
  ["<h1>Kettle</h1><p>Sorry, we are closed on Sundays.</p></main>", undefined],
  ["<h1>Kettle</h1><p>Something went wrong at the works.</p><p>This is the story.</p></main>", undefined],
  ["<h1>Produkt nicht gefunden</h1></main>", "soft-404"],
  ['<video src="/a.mp4" /><div><p>The story</p></div></main>', "unclosed-tag"],
  ["<canvas><h1>Kettle</h1><p>The story</p></main>", "unclosed-tag"],
  ['<div><video src="/a.mp4" /></div><p>The story</p></main>', undefined],
  ['<video src="/a.mp4"><p>Your browser plays no video.</p></video><p>The story</p></main>', undefined],
  ["<script>$('<canvas/>')</script><p>The story</p></main>", undefined],
  ["<pre>SQLSTATE[HY000] [2002] Connection refused</pre></main>", undefined],
  ["<pre>[an error occurred while processing this directive]</pre></main>", undefined],
])("a main element with %j has the warning %s", async (rest, id) => {
  const { findings } = await auditOf(linked({ "/a": html("", `<main>${rest}`) }));
  expect(findings.find(({ severity }) => severity !== "note")?.id).toBe(id);
});

test.each([
  ["<main></main>", "empty-page"],
  ["<main><img src=/a.png></main>", undefined],
  ["<h1>Kettles</h1><p>They boil water.</p><main></main>", undefined],
])("a template around %j has the warning %s", async (content, id) => {
  const body = `<!doctype html><title>Kettles</title><a href="/">Home</a>${content}<footer>By the makers</footer>`;
  const { findings } = await auditOf({
    "/": { ...html(), body },
    "/a.png": { headers: { "content-type": "image/png" } },
  });
  expect(findings.find(({ severity }) => severity !== "note")?.id).toBe(id);
});

test.each([
  ["404 Not Found", "indexable"],
  ["502 Bad Gateway", "indexable"],
  ["Product not found", "soft-404"],
])("a paragraph titled %j that names itself as canonical is %s, and in doubt", async (title, state) => {
  const { body } = titled(title, `<p>${"The kettle's lid keeps the steam in, so the water boils sooner. ".repeat(2)}`);
  const routes = linked({ "/a": { ...html(), body: `<link rel="canonical" href="${SITE}/a">${body}` } });
  const audit = await auditOf(routes);
  expect([audit.mark, audit.pages[1]]).toMatchObject(["!", { state, uncertain: true }]);
  const { snapshot: before } = await auditOf(linked({ "/a": page("a") }));
  expect((await runJob(siteDiffJob, { before, after: audit.snapshot })).pages).toMatchObject([{ change: "lost" }]);
});

test("a sample of some other, larger site is no baseline, while one of the same site, grown, is", async () => {
  const { snapshot } = await auditOf(linked(many(6, "/old")));
  const sampleOf = async (routes) =>
    (await auditOf(linked({ ...many(30, "/new"), ...routes }), { maxPages: 10 })).snapshot;
  expect(await whyWorse(snapshot, await sampleOf({}))).toMatch(/6 of the 7 pages .* no longer linked or listed/);
  expect(await whyWorse(snapshot, await sampleOf(many(6, "/old")))).toBeNull();
});

test("sitemap check tells a listed page that is what a made-up URL gets", async () => {
  const routes = { ...listed({ "/a": page("a"), "/gone": page("home") }), "/robots.txt": "", "*": page("home") };
  const { pages, mark } = await runJob(sitemapCheckJob, { source: SITE, pages: 5 }, memoryWeb(routes).env);
  expect([mark, pages.map(({ state }) => state)]).toEqual(["!", ["indexable", "indexable", "soft-404"]]);
});

test.each([
  ['<html><head><title>Kettles</title></head><body><nav><a href="/">Home</a></nav>\n', "cut-off-html"],
  ['<html><head><title>Kettles</title></head><body><h1>Kettles</h1><nav><a href="/">Home</a></nav>', undefined],
  [`<title>Welcome to nginx</title><link rel="canonical" href="${SITE}/"><h1>Welcome to nginx</h1>${PROSE}`, undefined],
])("%j has the warning %s", async (body, id) => {
  const { findings } = await auditOf({ "/": { ...html(), body } });
  expect(findings.find(({ severity }) => severity !== "note")?.id).toBe(id);
});

const headed = (title) => ({ ...html(), body: `<title>${title} | Handbook</title><h1>${title}</h1><p>${title}` });

test.each([
  [new TextDecoder("latin1").decode(Buffer.from("Создать роль")), true],
  [Buffer.from("役割を作る").toString("latin1"), true],
  ["\ufffd\ufffd\ufffd\ufffd \ufffd\ufffd\ufffd", true],
  ["?????? ????", true],
  ["Создать роль", false],
  ["Why do I see Ã© and ??? in my posts", false],
  ["???", false],
  ["Ðað er ástæða", false],
])("the heading %j is garbled: %s", async (title, isGarbled) => {
  const { snapshot: before } = await auditOf(linked({ "/a": headed("Roles") }));
  const audit = await auditOf(linked({ "/a": headed(title) }));
  expect(audit.findings.some(({ id }) => id === "garbled-text")).toBe(isGarbled);
  const { causes } = await runJob(siteDiffJob, { before, after: audit.snapshot });
  expect(causes.map(({ message }) => message)).toEqual(isGarbled ? ["/a lost: now it has garbled text"] : []);
});

test("an audit has no tick if it had no browser for the scripts that it meant to run", async () => {
  const routes = { "/": html("<script>start()</script>") };
  const markWith = async (input) =>
    (await auditOf(routes, { network: { whyNoBrowser: "None is installed." }, ...input })).mark;
  expect([await markWith({}), await markWith({ render: false })]).toEqual(["!", "✓"]);
});

test("nor has one page", async () => {
  const { env } = memoryWeb({ "/": html("<script>start()</script>") }, { whyNoBrowser: "None is installed." });
  const markWith = async (input) => (await runJob(pageJob, { urls: [SITE], ...input }, env)).mark;
  expect([await markWith({}), await markWith({ render: false })]).toEqual(["!", "✓"]);
});

test.each([
  [htmlOf(gzipSync(page("kettles").body).toString("latin1")), /binary data/],
  [htmlOf(Buffer.from(page("kettles").body, "utf16le").toString("latin1")), /binary data/],
  [{ ...page("kettles"), headers: [["content-type", "text/html; charset=utf-16"]] }, /charset UTF-16LE/],
  [{ ...page("kettles"), headers: [["content-type", "text/html; charset=iso-2022-kr"]] }, /charset/],
])("unreadable page %# is a soft 404, rendered or not, and in a snapshot", async (route, message) => {
  const routes = linked({ "/a": { ...route, drawn: "<body>\u6f3c\u6874\u6c6d</body>" } });
  const [served, rendered] = [await auditOf(routes, { render: false }), await auditOf(routes, { render: true })];
  for (const { pages } of [served, rendered, await auditOf({}, { target: rendered.snapshot })])
    expect(pages[1]).toMatchObject({ state: "soft-404", summary: expect.stringMatching(message) });
});

test.each([
  ["<title>{{ .Title }}</title><h1>{{ .Title }}</h1>{{ .Content }}", true],
  ["<title>Kettles</title><h1><%= post.title %></h1><p>By Ann", true],
  ["<title>{% block title %}{% endblock %}</title><p>{% block content %}{% endblock %}", true],
  ["<title><?php echo $title; ?> | Kettles</title><p>Copyright", true],
  ["<title>The {{ }} syntax</title><h1>The {{ }} syntax</h1><p>It prints a value.", false],
  [`<title>{{#each}}</title><h1>{{#each}}</h1><p>${"It repeats its block for each item. ".repeat(5)}`, false],
  ["<title>Shop</title><h1>{{ name }}</h1><p>Our kettles.</p><script src='/vue.js'></script>", false],
])("%s is a template that was not filled: %s", async (body, isUnfilled) => {
  const { pages } = await auditOf(linked({ "/a": htmlOf(body) }), { render: false });
  const found = pages[1].findings.filter(({ id }) => id === "unfilled-template");
  expect(found.map(({ uncertain }) => uncertain)).toEqual(isUnfilled ? [true] : []);
});

test("a placeholder counts on a page with scripts once they have run and left it", async () => {
  const body = "<title>Shop</title><h1><%= name %></h1><script>start()</script>";
  const idsIf = async (drawn) =>
    (await auditOf({ "/": { ...htmlOf(body), drawn } }, { render: true })).pages[0].findings.map(({ id }) => id);
  expect(await idsIf(body)).toContain("unfilled-template");
  expect(await idsIf(body.replace("<%= name %>", "Kettles"))).not.toContain("unfilled-template");
});

test.each([
  ["<!-- tracking </head><body><main><h1>Kettles</h1><div>The story</div><!-- #respond --></main>", true],
  ["</head><body><!-- menu <main><div><h1>Kettles</h1>The story<!-- more --></div></main>", true],
  ["</head><!--[if IE]><body class=ie><![endif]--><!--[if !IE]><!--><body><!--<![endif]--><h1>Kettles</h1>", false],
])("in %s a comment swallows the start of the content: %s", async (rest, swallows) => {
  const { findings } = await auditOf({
    "/": htmlOf(`<html><head><title>Kettles</title>${rest}<p>Our shop</body></html>`),
  });
  expect(findings.some(({ id }) => id === "unclosed-tag")).toBe(swallows);
});

test.each([
  [html('<meta http-equiv="refresh" content="0; url=">'), "http-error"],
  [html('<meta http-equiv="refresh" content="0">'), "http-error"],
  [html("", "", [["refresh", "0"]]), "http-error"],
  [html('<meta http-equiv="refresh" content="300">'), "indexable"],
])("a refresh with no target is a loop if it is at once (%#)", async (route, state) => {
  expect((await auditOf(linked({ "/a": route }))).pages[1].finalState).toBe(state);
});

test.each(["One moment, please...", "Redirecting…"])("a bare page titled %j is a holding page", async (title) => {
  const { findings } = await auditOf(linked({ "/a": htmlOf(`<title>${title}</title><p>Please wait.`) }));
  expect(findings.map(({ id }) => id)).toContain("holding-page");
});

test.each([
  "<title>Kettles</title>",
  "<title>Welcome to nginx!</title><h1>Welcome to nginx!</h1>",
  "<title>Coming soon</title><h1>Coming soon</h1>",
  "<title>Kettles</title><h1>?????? ????</h1>",
])("%s is not said to be sure of the index", async (body) => {
  const { pages } = await auditOf(linked({ "/a": htmlOf(body) }));
  expect(pages[1]).toMatchObject({ uncertain: true, summary: expect.stringContaining("doubt") });
});

const themed = (content, title = "Roses – Garden") =>
  htmlOf(
    `<title>${title}</title><h1><a href="/">Garden</a></h1><a href="/about">About us</a>${content}<p>Powered by a CMS</p>`,
  );

test.each([
  ["/roses", themed(""), true],
  ["/roses", themed('<img src="/logo.png"><p>Nothing to show.</p>'), true],
  ["/roses", themed("", "Garden</title><title>Roses – Garden"), true],
  ["/roses", themed("<h2>Roses</h2>"), false],
  ["/roses", themed("<h1>Our flowers</h1>"), false],
  ["/roses", themed(`<p>${"They want sun, and a cut in spring. ".repeat(4)}</p>`), false],
  ["/roses", themed('<img src="/1.png"><img src="/2.png">'), false],
  ["/roses", themed('<iframe src="/film"></iframe>'), false],
  ["/roses", themed("", "Garden – all about flowers"), false],
  ["/tags/roses/", themed(""), false],
  ["/", themed(""), false],
])("%s is only the site's header and footer (%#)", async (path, route, isBare) => {
  const { pages, snapshot } = await auditOf({ "/": page("home", [path]), [path]: route, "/about": page("about") });
  for (const each of [pages, (await auditOf({}, { target: snapshot })).pages])
    expect(each.find(({ url }) => url === SITE + path).uncertain).toBe(isBare);
});

test.each([
  ["<h1>Roses</h1><p>Error establishing a database connection</p>", "soft-404"],
  ["<h1>Roses</h1><p>Sorry, no posts matched your criteria.</p>", "soft-404"],
  [
    `<h1>Roses</h1><p>Error establishing a database connection</p><p>${"That is what it says. ".repeat(8)}</p>`,
    "indexable",
  ],
  ['<h1>Roses</h1><a href="/a">Error establishing a database connection</a>', "indexable"],
])("%s inside the theme is %s", async (content, state) => {
  expect((await auditOf(linked({ "/roses": themed(content) }))).states["/roses"]).toBe(state);
});

test("a page that is both lost and a placeholder is counted once", async () => {
  const post = (path, start = "") =>
    htmlOf(
      `<title>${path} – Shop</title><a href="/">Our shop</a><main>${start}<h1>${path}</h1><p>${`All about ${path}. `.repeat(40)}</main></body>`,
    );
  const site = (start) =>
    auditOf(linked({ ...many(6, "/p/", (path) => post(path, start)), ...many(3, "/q", (path) => post(path)) }));
  const [before, after] = [await site(), await site("<!--")];
  expect(await whyWorse(before.snapshot, after.snapshot)).toMatch(/^Of 10 pages that could be indexed, 6 are lost/);
});

test("an unclosed comment is not put down to scripts, and a 202 says why it was not rendered", async () => {
  const script = '<title>Roses</title><script src="/a.js"></script>';
  const routes = { "/open": htmlOf(`${script}<body><!-- menu <h1>Roses</h1><p>Red.</p></body>`) };
  const { pages } = await auditOf(linked({ ...routes, "/wait": { ...htmlOf(script), status: 202 } }));
  expect(pages[1].findings.filter(({ uncertain }) => uncertain).map(({ id }) => id)).toEqual(["unclosed-tag"]);
  expect(pages[2].rendering.why).toBe("A page that answers 202 is not rendered.");
});

const XHTML_1 = '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" "strict.dtd">';

test.each([
  ["", "<p>Kettles</p>", undefined],
  [XHTML_1, "<p>Tea&nbsp;time</p>", undefined],
  ["", "<p>Tea&nbsp;time</p>", 2],
  [XHTML_1, "<p>Tea<br></p>", 2],
])("a page sent as XHTML must be well-formed: %s %s", async (doctype, body, line) => {
  const text = `${doctype}<html xmlns="http://www.w3.org/1999/xhtml"><head><title>Tea</title></head>\n<body>${body}</body></html>`;
  const { snapshot } = await auditOf({ "/": { headers: { "content-type": "application/xhtml+xml" }, body: text } });
  const { findings } = await auditOf({}, { target: snapshot });
  expect(findings.find(({ id }) => id === "wrong-content-type")?.line).toBe(line);
});

test("a sitemap is not replaced where listed pages have become copies of a placeholder", async () => {
  const routes = listed({ ...many(8, "/good"), ...many(3, "/bad", () => htmlOf('{"items":[]}')) });
  const { env } = memoryWeb(routes);
  await expect(runJob(siteSitemapJob, { target: SITE, save: () => {} }, env)).rejects.toThrow(/2 URLs .*copies/);
});

test.each([
  ["/roses/", "application/rss+xml", true],
  ["/roses.html", "text/xml", true],
  ["/feed/", "application/rss+xml", false],
  ["/?feed=atom", "application/atom+xml", false],
  ["/roses.xml", "text/xml", false],
])("%s, sent as %s, stands in for a page: %s", async (path, type, isWrong) => {
  const feed = { headers: { "content-type": type }, body: `<rss>${"<item></item>".repeat(50)}</rss>` };
  const { findings } = await auditOf(linked({ [path]: feed }));
  expect(findings.some(({ id }) => id === "wrong-content-type")).toBe(isWrong);
});

test.each(["Bandwidth Limit Exceeded", "508 Resource Limit Is Reached", "Whitelabel Error Page"])(
  "a host's page titled %s is a soft 404",
  async (title) => {
    const { pages } = await auditOf(linked({ "/a": htmlOf(`<title>${title}</title><h1>${title}</h1>Try later.`) }));
    expect(pages[1].state).toBe("soft-404");
  },
);

test.each([
  ["", "soft-404"],
  ["version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "soft-404"],
  ['{"statusCode":500,"error":"Internal Server Error"}', "soft-404"],
  ["File not found.", "soft-404"],
  ["%PDF-1.7", "indexable"],
])("a PDF whose bytes are %j is %s", async (body, state) => {
  const { pages } = await auditOf(listed({ "/guide.pdf": { headers: { "content-type": "application/pdf" }, body } }));
  expect(pages[1].state).toBe(state);
});

test("a PDF that is a page of HTML is in doubt", async () => {
  const route = { headers: { "content-type": "application/pdf" }, body: "<!doctype html><title>Not Found</title>" };
  expect((await auditOf(listed({ "/guide.pdf": route }))).pages[1].uncertain).toBe(true);
});

test.each([
  [".htaccess", '# Staging\nHeader set X-Robots-Tag "noindex, nofollow"', ["line 2 of dist/.htaccess"]],
  [".htaccess", "AuthType Basic", ["line 1 of dist/.htaccess"]],
  ["web.config", '<add name="X-Robots-Tag" value="noindex" />', ["dist/web.config"]],
  [".htaccess", "# Header set X-Robots-Tag noindex\n", undefined],
  ["posts/.htaccess", "Header set X-Robots-Tag noindex", ["line 1 of dist/posts/.htaccess"]],
  ["backups/.htaccess", "Require all denied", undefined],
])("a folder whose %s says %j is not seen in full", async (name, text, unseen) => {
  const files = { "index.html": page("home", ["/posts/old/a"]), "posts/old/a.html": page("a"), [name]: text };
  const { mark, host } = await auditOf({}, { target: folderOf(files) });
  expect([mark, host?.unseen]).toEqual([unseen ? "!" : "✓", unseen]);
});

test("a short text file may have an error's words", async () => {
  const file = { headers: { "content-type": "text/plain" }, body: "Smoking is forbidden." };
  expect((await auditOf(listed({ "/rules.txt": file }))).states["/rules.txt"]).toBe("indexable");
});

test("a pointer of Git LFS is no text file", async () => {
  const file = { headers: { "content-type": "text/plain" }, body: "version https://git-lfs.github.com/spec/v1\n" };
  expect((await auditOf(listed({ "/rules.txt": file }))).states["/rules.txt"]).toBe("soft-404");
});

test.each([
  [
    '<title>301 Moved Permanently</title><h1>Moved Permanently</h1><p>It has moved <a href="/">here</a>.',
    "default-page",
  ],
  ['<title>Object moved</title><h2>Object moved to <a href="/">here</a>.</h2>', "default-page"],
  ['<title>Redirecting...</title><h1>Redirecting...</h1><p>If not, click <a href="/">this</a>.', "default-page"],
  [
    `<title>301 Moved Permanently</title><h1>301</h1><p>${"A server says so of a lasting move. ".repeat(15)}`,
    undefined,
  ],
  ["<?php\nrequire 'boot.php';\necho $twig->render('post.html');", "error-page"],
  ["&lt;!doctype html&gt;&lt;title&gt;Kettles&lt;/title&gt;&lt;h1&gt;Kettles&lt;/h1&gt;", "error-page"],
  ['{"errorType":"Runtime.ImportModuleError","errorMessage":"Cannot find module"}', "error-page"],
  ['{"code":"rest_no_route","message":"No route","data":{"status":404}}', "error-page"],
  ["<?php include 'top.php' ?><title>Kettles</title><h1>Kettles</h1><p>They boil water.", undefined],
])("the whole body %j puts a page in doubt as %s", async (body, id) => {
  const { pages } = await auditOf(linked({ "/a": { ...html(), body } }));
  expect(pages[1].findings.find(({ uncertain }) => uncertain)?.id).toBe(id);
});

test.each([
  ["Closed for maintenance in March", "indexable", false],
  ["Down for maintenance: our big oven", "indexable", false],
  ["Down for maintenance", "soft-404", true],
  ["Down for maintenance – back soon", "soft-404", true],
  ["Closed for maintenance. Check back in a minute.", "soft-404", true],
])("a post in the site's template that is titled %j is %s", async (title, state, uncertain) => {
  const text = "Our Leeds shop is shut from 3 to 9 March while we replace the roof. Online orders ship as usual.";
  const body = `<title>${title} | Kettles</title><link rel="canonical" href="${SITE}/a"><a href="/">Home</a><h1>${title}</h1><p>${text}`;
  expect((await auditOf(linked({ "/a": { ...html(), body } }))).pages[1]).toMatchObject({ state, uncertain });
});

test.each(["/api", "/api/"])("%s need not have a page of its own", async (path) => {
  const routes = {
    ...listed(many(2, "/api/")),
    "/api": { status: 301, headers: { location: "/api/" } },
    "/api/": { status: 403 },
  };
  const { outcome, findings } = await auditOf(routes, { target: SITE + path });
  expect([outcome, findings.find(({ id }) => id === "home-not-indexable").severity]).toEqual(["clean", "note"]);
});

test("an API's failure that is sent as HTML is a soft 404", async () => {
  const { pages } = await auditOf(linked({ "/a": htmlOf('{"success": false, "data": null}') }));
  expect(pages[1].state).toBe("soft-404");
});

test.each([
  ["???? ?????? ??????????. ".repeat(90), true],
  ["Ð¥Ð»ÐµÐ± Ð¸ Ð¼Ð°Ð»Ð¾. ".repeat(90), true],
  ["Хлеб и масло. ".repeat(90), false],
  ["Why do I see Ã© and ??? in my posts, and what can be done? ".repeat(20), false],
])(
  "a garbled body counts under a sound heading, and is no news against an older snapshot (%#)",
  async (text, isGarbled) => {
    const { findings, snapshot, lines } = await auditOf(linked({ "/a": html("", `<p>${text}</p>`) }));
    expect(findings.some(({ id }) => id === "garbled-text")).toBe(isGarbled);
    const before = fileOf(lines.join("").replace(/"garbled":"[^"]*",/, ""));
    expect(await runJob(siteDiffJob, { before, after: snapshot })).toMatchObject({ causes: [], findings: [] });
  },
);
