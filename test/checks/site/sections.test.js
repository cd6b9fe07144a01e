import { expect, test } from "vitest";
import { runJob } from "../../../src/jobs/job.ts";
import { pageJob } from "../../../src/jobs/page/job.ts";
import { siteDiffJob } from "../../../src/jobs/site-diff.ts";
import { sitemapCheckJob } from "../../../src/jobs/sitemap/check.ts";
import { siteSitemapJob } from "../../../src/jobs/sitemap/from-site.ts";
import { auditSummary } from "../../../src/report/audit.ts";
import { PAGES, verdictText } from "../../../src/report/page.ts";
import { SITEMAP_CHECK } from "../../../src/report/sitemap.ts";
import { buildBlocks } from "../../../src/report/sitemap-build.ts";
import { endLine } from "../../../src/site/snapshot-format.ts";
import { auditOf, fileOf, linked, listed, many, memoryWeb, pathIn, SITE } from "../../support/memory.js";
import { page, sitemapIndex, urlset } from "../../support/site.js";

const refusing = (path) => ({ ...page(path), forGooglebot: { status: 403 } });
const pagesWith = (post, top = "") => ({ ...many(3, `${top}/shop/`), ...many(3, `${top}/posts/`, post) });
const doubted = (pages) => pages.flatMap(({ url, uncertain }) => (uncertain ? pathIn(url) : []));
const diff = (before, routes) => runJob(siteDiffJob, { before, after: SITE }, memoryWeb(routes).env);

test.each(["", "/docs"])("a section of %j that refuses Googlebot's name is in doubt, and no other", async (top) => {
  const audit = await auditOf(linked(pagesWith(refusing, top), `${top}/`), { target: `${SITE}${top}/` });
  expect(audit.mark).toBe("!");
  expect(doubted(audit.pages)).toEqual([0, 1, 2].map((n) => `${top}/posts/${n}`));
  expect(audit.findings.filter(({ id }) => id === "differs-by-user-agent")).toMatchObject([
    { severity: "warning", count: 1 },
    { severity: "note", count: 2, message: expect.stringContaining("was not asked for under that name") },
  ]);
  expect((await auditOf({}, { target: audit.snapshot })).pages).toEqual(audit.pages);
});

test("a section's own front page is a part of it, and a refusal of the home page puts every page in doubt", async () => {
  const routes = { "/posts/": refusing("posts"), "/about/": page("about"), ...pagesWith(refusing) };
  const expected = ["/posts/", "/posts/0", "/posts/1", "/posts/2"];
  expect(doubted((await auditOf(linked(routes))).pages).sort()).toEqual(expected);
  const { pages } = await runJob(sitemapCheckJob, { source: SITE, pages: 20 }, memoryWeb(listed(routes)).env);
  expect(doubted(pages)).toEqual(expected);
  expect(new Set(pages.filter(({ uncertain }) => uncertain).map(verdictText)).size).toBe(1);

  const all = linked(routes);
  const audit = await auditOf({ ...all, "/": { ...all["/"], forGooglebot: { status: 403 } } });
  expect(doubted(audit.pages)).toHaveLength(audit.pages.length);
});

test("sitemap check doubts the same pages", async () => {
  const { env } = memoryWeb(listed(pagesWith(refusing)));
  const { pages, mark } = await runJob(sitemapCheckJob, { source: SITE, pages: 20 }, env);
  expect([mark, doubted(pages)]).toEqual(["!", ["/posts/0", "/posts/1", "/posts/2"]]);
});

test("sitemap check asks for each of 50 pages by name, and doubts only those that refuse it", async () => {
  const check = (routes) => runJob(sitemapCheckJob, { source: SITE, pages: 100 }, memoryWeb(listed(routes)).env);
  const some = await check({ ...many(9, "/posts/"), "/posts/7": refusing("seven") });
  expect([some.mark, doubted(some.pages), some.askedByName]).toEqual(["!", ["/posts/7"], 10]);
  const more = await check(many(70, "/posts/"));
  expect(JSON.stringify(SITEMAP_CHECK.blocks(more))).toContain(
    "50 of the 71 pages were also asked for under Googlebot's",
  );
  const walled = await check({ ...many(9, "/posts/", refusing), "/": refusing("home") });
  expect([walled.askedByName, doubted(walled.pages).length]).toEqual([2, 10]);
});

test("a built sitemap and a list of pages say how many were asked for by name", async () => {
  const { env } = memoryWeb(linked(many(9, "/posts/")));
  const built = await runJob(siteSitemapJob, { target: SITE, save() {} }, env);
  expect(JSON.stringify(buildBlocks(built))).toContain("2 of the 10 pages were also asked for");
  const summary = await runJob(pageJob, { list: { source: fileOf(`${SITE}/posts/1`) } }, env);
  expect(JSON.stringify(PAGES.blocks(summary, []))).toContain("No page was asked for under Googlebot's name");
});

test("the name is borrowed in the ten largest sections, and in none once the home page has refused it", async () => {
  const borrowed = ({ lines }) =>
    lines.flatMap((line) => /^\S+test(\/\S+) .*Googlebot/.exec(JSON.parse(line).key ?? "")?.[1] ?? []);
  const routes = linked({
    ...many(12, "/s", undefined),
    ...Object.fromEntries([...Array(12).keys()].map((n) => [`/t${n}/a`, page(n)])),
    ...many(2, "/last/"),
  });
  expect(borrowed(await auditOf(routes)).filter((path) => path !== "/robots.txt")).toHaveLength(10);
  expect(borrowed(await auditOf(routes))).toContain("/last/0");
  expect(borrowed(await auditOf({ ...routes, "/": { ...routes["/"], forGooglebot: { status: 403 } } }))).toEqual([]);
});

test("a section's refusal fails a release only if the earlier side saw it let in", async () => {
  const [open, closed] = [linked(pagesWith()), linked(pagesWith(refusing))];
  const before = await auditOf(open);
  const { outcome, findings } = await diff(before.snapshot, closed);
  expect([outcome, findings]).toMatchObject(["found", [{ severity: "error", url: `${SITE}/posts/0` }]]);

  const grown = linked({ "/posts/new": refusing("new"), ...pagesWith(refusing) });
  expect((await diff((await auditOf(closed)).snapshot, grown)).findings).toEqual([]);

  const kept = before.lines.slice(0, -1).filter((line) => !/"key":"\S+\/\d Mozilla/.test(line));
  const early = fileOf([...kept, `${JSON.stringify({ type: "end", records: kept.length - 1 })}\n`].join(""));
  expect((await diff(early, closed)).findings).toEqual([]);
});

test.each([
  ["/robots.txt", 503],
  ["/sitemap.xml", 403],
])("%s that answers %i to Googlebot's name alone earns no tick, and fails a release", async (path, status) => {
  const open = { ...listed({}), "/robots.txt": "User-agent: *\nAllow: /" };
  const closed = { ...open, [path]: { body: open[path], forGooglebot: { status } } };
  const expected = {
    id: "differs-by-user-agent",
    message: expect.stringContaining(`${path} the server answers ${status}`),
  };
  const audit = await auditOf(closed);
  expect([audit.mark, audit.findings[0]]).toMatchObject(["!", expected]);
  const checked = await runJob(sitemapCheckJob, { source: SITE, pages: 1 }, memoryWeb(closed).env);
  expect([checked.mark, checked.findings]).toMatchObject(["!", [expected]]);
  expect((await diff((await auditOf(open)).snapshot, closed)).outcome).toBe("found");
  expect((await diff(audit.snapshot, closed)).findings).toEqual([]);
});

test("a file that has begun to fail for everyone has not refused the name", async () => {
  let asked = 0;
  const { findings } = await auditOf({ ...listed({}), "/robots.txt": () => (asked++ ? { status: 503 } : "") });
  expect(findings.map(({ id }) => id)).not.toContain("differs-by-user-agent");
});

test("a home page that is listed with two slashes is checked", async () => {
  const routes = listed({ "//": page("again"), "/a": page("a") });
  expect((await runJob(sitemapCheckJob, { source: SITE, pages: 5 }, memoryWeb(routes).env)).pages).toHaveLength(3);
});

test.each([
  [
    "/robots.txt",
    { body: "User-agent: *\nDisallow: /", headers: { "content-type": "text/plain" } },
    /sends rules that block the home page/,
  ],
  ["/robots.txt", { body: "User-agent: *\nDisallow: /cart", headers: { "content-type": "text/plain" } }, undefined],
  ["/sitemap.xml", page("home"), /sends a page of HTML/],
])("%s that is another file for Googlebot's name (%#)", async (path, forGooglebot, message) => {
  const open = { ...listed({}), "/robots.txt": "User-agent: *\nAllow: /" };
  const { findings } = await auditOf({ ...open, [path]: { body: open[path], forGooglebot } });
  expect(findings.map((each) => each.message)).toEqual(message ? [expect.stringMatching(message)] : []);
});

test.each([[["//a", "//b"]], [["//posts/a", "//posts/b"]]])("the paths %j name no other host", async (paths) => {
  const { env, requests } = memoryWeb(listed(Object.fromEntries(paths.map((path) => [path, page(path)]))));
  expect((await runJob(sitemapCheckJob, { source: SITE, pages: 5 }, env)).pages).toHaveLength(3);
  expect(requests.filter((url) => !url.startsWith("/"))).toEqual([]);
});

test("the sitemap of a path that starts with two slashes is sought on its own host", async () => {
  const { requests } = await auditOf({ "//docs/": page("docs") }, { target: `${SITE}//docs/` });
  expect(requests.filter((url) => !url.startsWith("/") && url.includes("sitemap"))).toEqual([]);
});

const CLOSED = { body: "User-agent: *\nDisallow: /", headers: { "content-type": "text/plain" } };

test.each([
  [200, { status: 503 }, true],
  [404, { status: 503 }, true],
  [200, CLOSED, true],
  [404, CLOSED, true],
  [200, { status: 403 }, false],
  [404, { status: 403 }, false],
])(
  "a robots.txt that is %i for us and %j for Googlebot's name puts every page in doubt: %s",
  async (status, forGooglebot, isDoubted) => {
    const routes = {
      ...listed({ "/a": page("a") }),
      "/robots.txt": { status, body: "User-agent: *\nAllow: /", forGooglebot },
    };
    const run = async (job, input) => {
      const rows = [];
      const result = await runJob(job, input, { ...memoryWeb(routes).env, rows: (some) => rows.push(...some) });
      return { pages: rows, ...result };
    };
    const [audit, one] = [await auditOf(routes), await run(pageJob, { urls: [`${SITE}/a`] })];
    const checked = await run(sitemapCheckJob, { source: SITE, pages: 2 });
    for (const { pages } of [audit, one, checked, await auditOf({}, { target: audit.snapshot })])
      for (const { uncertain, summary } of pages)
        expect([uncertain, /doubt/.test(summary)]).toEqual([isDoubted, isDoubted]);
    expect(one.pages[0].findings.map(({ id }) => id)).toEqual(isDoubted ? ["differs-by-user-agent"] : []);
    const built = await run(siteSitemapJob, { target: SITE, save() {} });
    expect(built.mark).toBe(isDoubted || status === 200 ? "!" : "✓");
  },
);

test.each([
  ["/", ["/", "/a", "/b"]],
  ["/b", ["/b"]],
  ["/cart", []],
])("a long robots.txt that closes %s to Googlebot's name alone puts those pages in doubt", async (path, expected) => {
  const body = `${"User-agent: Other\nDisallow: /\n\n".repeat(40)}User-agent: *\nAllow: /\n`;
  const forGooglebot = { ...CLOSED, body: `${body}\nUser-agent: Googlebot\nDisallow: ${path}\n` };
  const routes = { ...listed({ "/a": page("a"), "/b": page("b") }), "/robots.txt": { body, forGooglebot } };
  const audit = await auditOf(routes);
  const checked = await runJob(sitemapCheckJob, { source: SITE, pages: 5 }, memoryWeb(routes).env);
  for (const { pages } of [audit, checked, await auditOf({}, { target: audit.snapshot })])
    expect(doubted(pages).sort()).toEqual(expected);
  const { mark } = await runJob(pageJob, { urls: [`${SITE}/b`] }, memoryWeb(routes).env);
  expect(mark).toBe(expected.length > 0 ? "!" : "✓");
});

const STORY = `<p>${"A kettle boils faster with its lid on. ".repeat(9)}</p>`;
const titled = (title, rest = STORY) => ({ ...page("a"), body: `<title>${title}</title>${rest}` });
const canonical = (href) => `<link rel="canonical" href="${href}">${STORY}`;
const OURS = titled("All about kettles (3) – Shop");
const SPAM = `<p>${"Our wines are shipped daily at low prices. ".repeat(9)}</p>`;
const SMALL_PRINT = `<a href="/">Home</a><p>Your address will not be published, and the fields with a star are required.</p>`;
const entries = (name) => [1, 2, 3, 4].map((n) => `<a ${name}="/${n}">Part ${n}</a>`).join("");
const post = (body) => titled("Kettles", `<h1>Kettles</h1>${body}${SMALL_PRINT}`);

test.each([
  [OURS, { ...OURS, body: "" }, /200 with next to none of the text/],
  [OURS, { headers: { "content-type": "text/plain" }, body: "Denied" }, /next to none of the text/],
  [OURS, titled("Cheap pills online – Shop"), /200 with the title "Cheap pills online – Shop"/],
  [
    OURS,
    titled("All about kettles (3) – Shop", canonical("https://b.test/")),
    /200 with the canonical https:\/\/b.test\//,
  ],
  [OURS, titled("All about kettles (3) – Shop", SPAM), /200 with other text/],
  [post("<p>Keep the lid on.</p>"), post("<p>Read this in our app.</p>"), /200 with other text/],
  [post(entries("href")), post(entries("data-href")), /200 with the same text and 1 of the 5 links/],
  [post(STORY + entries("href")), post(STORY)],
  [post(STORY), post(STORY + SPAM.repeat(5)), /200 with much more text/],
  [
    post(STORY),
    post(STORY + [1, 2, 3, 4, 5].map((n) => `<a href="https://pills.test/${n}">Pills</a>`).join("")),
    /200 with 5 more links to other sites/,
  ],
  [post(`${STORY}<script src=/a.js></script>`), post(STORY + SPAM.repeat(5))],
  [
    post(STORY),
    post(`${STORY}<b>Fatal error</b>:  Uncaught Error in a.php:3\nthrown in <b>a.php</b> on line <b>3</b>`),
    /the finding printed-error/,
  ],
  [post(STORY), post(`${STORY}<a href="/app">App</a>${SPAM}`)],
  [titled("Kettles", "<h1>Kettles</h1>Loading<script src=/a.js></script>"), post(STORY)],
  [OURS, titled("All about kettles (4) – Shop", canonical("/a?session=1"))],
  [OURS, titled("All about kettles", `${STORY}<p>Get our app</p>`)],
  [
    titled("App", '<div id="root"></div><script src="/app.js"></script>'),
    titled("All about kettles", canonical("/a/")),
  ],
])("a 200 under the crawler's name is compared with ours (%#)", async (ours, forGooglebot, message) => {
  const rows = [];
  const { env } = memoryWeb({ "/a": { ...ours, forGooglebot } });
  await runJob(pageJob, { urls: [`${SITE}/a`], render: false }, { ...env, rows: (some) => rows.push(...some) });
  const found = rows[0].findings.filter(({ id }) => id === "differs-by-user-agent");
  expect(found.map((each) => each.message)).toEqual(message ? [expect.stringMatching(message)] : []);
});

test("text that changes by turns is not put down to the name", async () => {
  for (const turns of ["ab", "aba", "abaab", "abaaaaa"]) {
    let asked = 0;
    const rotating = () => post(turns[asked++ % turns.length] === "a" ? STORY : SPAM);
    const { mark } = await runJob(pageJob, { urls: [`${SITE}/a`] }, memoryWeb({ "/a": rotating }).env);
    expect([turns, mark]).toEqual([turns, "✓"]);
  }
});

test.each([
  ["fetch", STORY, { status: 403 }, true],
  ["script", STORY, { status: 404 }, true],
  ["stylesheet", "", { status: 403 }, true],
  ["stylesheet", "", { fails: "unreachable" }, true],
  ["fetch", "", { status: 403 }, false],
  ["fetch", STORY, { status: 429, headers: { "retry-after": "9999" } }, true],
  ["fetch", STORY, undefined, false],
])("a rendered page's %s is asked for by name too (%#)", async (type, added, forGooglebot, isDoubted) => {
  const served = post("<p>By Ann</p><script>draw()</script>");
  const routes = linked({
    "/a": { ...served, drawn: { html: served.body + added, asks: [[type, "/needed?key=9f3aK27x"]] } },
  });
  const needed = {
    headers: { "content-type": type === "stylesheet" ? "text/css" : "text/javascript" },
    body: "1",
    forGooglebot,
  };
  const audit = await auditOf({ ...routes, "/needed": needed, "/needed?key=9f3aK27x": needed }, { render: true });
  expect(doubted(audit.pages)).toEqual(isDoubted ? ["/a"] : []);
  expect(audit.lines.join("")).not.toContain("9f3aK27x");
  expect((await auditOf({}, { target: audit.snapshot })).pages).toEqual(audit.pages);
});

test("of a section, a page whose scripts draw its text is asked for, with all its scripts", async () => {
  const script = { headers: { "content-type": "text/javascript" }, body: "1" };
  const scripts = { ...many(12, "/plugins/", () => script), "/theme.js": { ...script, forGooglebot: { status: 403 } } };
  const served = post("<p>By Ann</p><script>draw()</script>");
  const drawn = { html: served.body + STORY, asks: Object.keys(scripts).map((path) => ["script", path]) };
  const routes = { ...linked({ "/posts/a": page("a"), "/posts/b": { ...served, drawn } }), ...scripts };
  expect(doubted((await auditOf(routes, { render: true })).pages)).toContain("/posts/b");
});

test("other text under the name is in a snapshot too", async () => {
  const audit = await auditOf(linked({ "/a": { ...post(STORY), forGooglebot: post(SPAM) } }));
  expect(doubted((await auditOf({}, { target: audit.snapshot })).pages)).toEqual(["/a"]);
});

test("each sitemap file has a page asked for by name, where posts and pages share a folder", async () => {
  const [pages, posts] = [many(3, "/about"), many(3, "/post", refusing)];
  const fileOf = (routes) => urlset(Object.keys(routes).map((path) => SITE + path));
  const routes = {
    ...linked({ ...pages, ...posts }),
    "/sitemap.xml": sitemapIndex([`${SITE}/1.xml`, `${SITE}/2.xml`]),
    "/1.xml": fileOf({ "/": "", ...pages }),
    "/2.xml": fileOf(posts),
  };
  const checked = await runJob(sitemapCheckJob, { source: SITE, pages: 20 }, memoryWeb(routes).env);
  for (const result of [checked, await auditOf(routes)]) expect(doubted(result.pages)).toContain("/post1");
});

test("the report says how few pages were asked for by name", async () => {
  const audit = await auditOf(linked(pagesWith()));
  expect(audit.askedByName).toBe(3);
  expect(JSON.stringify(auditSummary(audit))).toContain("3 of the 7 pages were also asked for under Googlebot's name");
});

test.each([
  [["x-robots-tag", "noindex nofollow"], "directive-separator"],
  [["content-disposition", "attachment"], "sent-as-download"],
  [["x-robots-tag", "max-image-preview:large"], undefined],
])("what would put a page in doubt does so where only Googlebot's name gets it: %j", async (header, id) => {
  const route = { ...page("a"), forGooglebot: { ...page("a"), headers: [...page("a").headers, header] } };
  const { findings } = await auditOf(linked({ "/a": route }));
  expect(findings.filter((each) => each.id === "differs-by-user-agent").map(({ message }) => message)).toEqual(
    id ? [expect.stringContaining(id)] : [],
  );
});

test("a section that refuses Bingbot's name is a warning, and news only where that name was tried before", async () => {
  const routes = linked(pagesWith((path) => ({ ...page(path), forBingbot: { status: 403 } })));
  const audit = await auditOf(routes);
  expect([audit.mark, doubted(audit.pages)]).toEqual(["!", []]);
  const sound = await auditOf(linked(pagesWith()));
  const earlier = sound.lines.filter((line) => !/"key":"[^"]*posts[^"]*bingbot/i.test(line) && !line.includes('"end"'));
  const early = fileOf(earlier.join("") + endLine(earlier.length - 1));
  const newIn = async (before) => (await diff(before, routes)).findings.map(({ id }) => id);
  expect([await newIn(sound.snapshot), await newIn(early)]).toEqual([["differs-by-user-agent"], []]);
});

test.each([403, 404])("where a path's own URL answers %i, its first page is asked for by name", async (status) => {
  const routesWith = (make) => ({
    ...listed({ ...many(2, "/docs/a/", make), ...many(2, "/docs/b/", make) }),
    "/docs/": { status },
  });
  const target = `${SITE}/docs/`;
  const audit = await auditOf(routesWith(refusing), { target });
  expect([doubted(audit.pages).length, audit.askedByName]).toEqual([4, 1]);
  expect((await auditOf({}, { target: audit.snapshot })).pages).toEqual(audit.pages);
  const sound = await auditOf(
    routesWith((path) => page(path, ["/docs/a/0"])),
    { target },
  );
  expect([doubted(sound.pages), sound.askedByName]).toEqual([[], 3]);
});

test("sitemap check doubts the home page too, where the first page that it asks for refuses the name", async () => {
  const routes = { ...many(3, "/posts/", refusing), "/": refusing("home") };
  const map = urlset(Object.keys(routes).map((path) => SITE + path));
  const { pages } = await runJob(
    sitemapCheckJob,
    { source: SITE, pages: 20 },
    memoryWeb({ ...routes, "/sitemap.xml": map }).env,
  );
  expect(doubted(pages)).toHaveLength(4);
});
