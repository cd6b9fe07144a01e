import { expect, test } from "vitest";
import { runJob } from "../../../src/jobs/job.ts";
import { siteSitemapJob } from "../../../src/jobs/sitemap/from-site.ts";
import {
  auditOf,
  DROP,
  fileOf,
  linked,
  listed,
  many,
  memoryWeb,
  on,
  pathIn,
  SITE,
  STAGING,
} from "../../support/memory.js";
import { FLAWED, holding, html, NOINDEX, numbered, page, redirect, urlset } from "../../support/site.js";

async function build(routes, input) {
  let paths;
  const save = (_, bytes) =>
    (paths = Buffer.from(bytes)
      .toString()
      .match(/(?<=<loc>)[^<]*/g)
      .map(pathIn));
  const result = await runJob(siteSitemapJob, { target: SITE, save, ...input }, memoryWeb(routes).env).catch(
    (error) => error,
  );
  return { ...result, message: result.message, paths };
}

const some = linked({ "/a": page("a") });
const toHome = (path) => page(path, [], `<link rel="canonical" href="${SITE}/">`);
const endless = (path) =>
  path.startsWith("/x") ? page("same", [`/x?n=${Number(path.slice(5)) + 1}`]) : { status: 404 };

test.each([
  [
    { ...some, "/sitemap.xml": { status: 500 } },
    /1 URL may list more pages: \S+\/sitemap.xml.*answered 500/,
    "/sitemap.xml",
  ],
  [{ ...some, "/sitemap.xml": DROP }, /sitemap.xml.*dropped/, `${SITE}/sitemap.xml`],
  [linked({ "/a": page("a"), "/x/1": DROP }), /1 URL could not be checked: \S+\/x\/1/, "/x/1"],
  [
    linked({ "/a": page("a"), ...many(7, "/x/", () => ({ status: 500 })) }),
    /7 URLs answered with a server error: \S+\/x\/0, .* and 2 more/,
    "/x/*",
  ],
  [linked({ "/a": page("a"), ...many(10, "/x/", () => ({ status: 406 })) }), /10 URLs refused our request/, "/x/*"],
  [listed({ "/a": page("a"), "/x": { status: 403 } }), /1 URL refused our request: \S+\/x\. A firewall/, "/x"],
  [linked({ "/a": page("a"), ...many(3, "/x/", toHome) }), /3 URLs name \S+ as their canonical/, "/x/*"],
  [{ ...linked({ "/a": page("a"), "/x?n=0": endless }), "*": endless }, /1 URL went unchecked.*\/x\?n=51/, "/x?*"],
])("a refusal names the URLs at fault, and the build goes on without them (%#)", async (routes, cause, pattern) => {
  expect(await build(routes)).toMatchObject({
    paths: undefined,
    option: "without",
    message: expect.stringMatching(cause),
  });
  expect((await build(routes, { without: ["/other/*"] })).paths).toBeUndefined();
  expect(await build(routes, { without: [pattern] })).toMatchObject({
    paths: ["/", "/a"],
    outcome: "clean",
    mark: "!",
  });
});

test("a firewall that starts half-way stops the build, whatever is left out", async () => {
  let asked = 0;
  const routes = Object.entries(linked(many(20, "/p"))).map(([path, route]) => [
    path,
    () => (asked++ < 30 ? route : { status: 403 }),
  ]);
  expect((await build(Object.fromEntries(routes), { without: ["/p*"] })).message).toMatch(
    /began to refuse our requests/,
  );
});

test("a private page, and a sitemap that robots.txt names but is yet to be written, stop nothing", async () => {
  const routes = {
    ...linked({ "/a": page("a"), "/staff": { status: 403 } }),
    "/robots.txt": `Sitemap: ${SITE}/sitemap.xml`,
  };
  expect(await build(routes)).toMatchObject({
    paths: ["/", "/a"],
    mark: "!",
    notices: [expect.stringMatching(/refused our request, such as \S+\/staff/)],
  });
});

test("it lists what scripts leave: every product that they link to, and no page that they make noindex", async () => {
  const drawing = (path, markup) => {
    const served = page(path, [], "<script src=/a.js></script>");
    return { ...served, drawn: served.body.replace("</head>", `${markup}</head>`) };
  };
  const shelves = many(12, "/shelf/", (path, n) =>
    drawing(path, `${n === 10 ? NOINDEX : ""}<a href="/product/${n}">x</a>`),
  );
  const { paths } = await build({ ...linked(shelves), ...many(12, "/product/") });
  expect([paths.length, paths.includes("/shelf/10")]).toEqual([24, false]);
});

test("soft 404s, copies and files are left out, each under its own name", async () => {
  const missing = { ...html(), body: "<title>Page not found</title>" };
  const routes = linked({
    "/a": page("a"),
    "/a/copy": page("a"),
    "/gone": missing,
    "/a.pdf": { headers: { "content-type": "application/pdf" }, body: "%PDF-1.7" },
  });
  expect(await build(routes)).toMatchObject({
    paths: ["/", "/a"],
    unindexableByCause: { duplicate: 1, "soft-404": 1, "not-a-page": 1 },
  });
});

test("a site under a path gets its sitemap there", async () => {
  const routes = { "/docs/": page("docs", ["/docs/a", "/"]), "/docs/a": page("a") };
  expect(await build(routes, { target: `${SITE}/docs/` })).toMatchObject({
    paths: ["/docs/", "/docs/a"],
    sitemapUrl: `${SITE}/docs/sitemap.xml`,
    mark: "✓",
  });
});

const earlier = (...paths) => [fileOf(urlset(paths.map((path) => SITE + path)), "sitemap.xml")];
const POSTS = Object.keys(many(6, "/p"));

test.each([
  ["every URL gets one page", { "/robots.txt": "", "*": page("Account suspended") }],
  ["the pages are gone", linked({})],
  ["they all lead to the home page", { ...linked({}), ...many(6, "/p", () => redirect("/")) }],
])("a sitemap is not replaced by one that drops most of it, as when %s", async (_, routes) => {
  const input = { earlier: earlier("/", ...POSTS) };
  expect((await build(routes, input)).message).toMatch(
    /6 URLs can no longer be indexed, which is most of the present sitemap: \S+\/p0/,
  );
  expect((await build(routes, { ...input, without: ["/p*"] })).paths).toEqual(["/"]);
});

test("it keeps the unlinked pages of the file that it replaces, and follows a move or a few deletions", async () => {
  const moved = { ...linked(many(6, "/new")), ...many(6, "/p", (_, n) => redirect(`/new${n}`)) };
  expect((await build(moved, { earlier: earlier(...POSTS) })).paths).toHaveLength(7);
  const kept = await build(
    { ...linked({}), ...many(3, "/p") },
    { earlier: [...earlier(...POSTS), fileOf("", "empty.xml")] },
  );
  expect(kept.paths).toEqual(["/", "/p0", "/p1", "/p2"]);
});

test("a site that gives one page for every URL earns no tick", async () => {
  expect((await build({ "*": page("Account suspended") })).mark).toBe("!");
});

test("a part of a site does not replace the sitemap of the whole", async () => {
  const input = { target: `${SITE}/sub/`, earlier: earlier("/sub/", ...POSTS) };
  expect((await build({ "/sub/": page("sub") }, input)).message).toMatch(/6 URLs would be dropped.*outside \S+\/sub\//);
  expect((await build({ "/sub/": page("sub") }, { ...input, without: ["/p*"] })).paths).toEqual(["/sub/"]);
});

test.each(["", "Fatal error: out of memory", html()])(
  "a named sitemap that holds no sitemap stops it (%#)",
  async (s) => {
    const routes = { ...some, "/robots.txt": `Sitemap: ${SITE}/s.xml`, "/s.xml": s };
    expect((await build(routes)).message).toMatch(/1 URL may list more pages: \S+\/s.xml/);
    expect((await build(routes, { without: ["/s.xml"] })).paths).toEqual(["/", "/a"]);
  },
);

test.each(Object.entries(FLAWED).filter(([flaw]) => flaw !== "reports an error"))(
  "a page that %s is kept, and earns no tick",
  async (_, route) => {
    expect(await build(listed({ "/a": route }))).toMatchObject({ mark: "!", paths: ["/", "/a"] });
  },
);

test.each([
  ["lead to a notice for now", () => redirect("/q0", 302)],
  ["are one notice", () => page("Back soon")],
  ["are empty", () => ""],
  ["redirect to a 404", () => redirect("/gone")],
  ["redirect to a back end", (path) => redirect(`${SITE}:8080${path}`)],
  ["redirect to nowhere", () => ({ status: 301 })],
  ["redirect without end", (path) => redirect(path)],
  ["are downloads", () => ({ headers: { "content-type": "application/octet-stream" } })],
])("a sitemap is not replaced while some of its pages %s", async (_, route) => {
  const routes = listed({ ...many(6, "/p", route), ...many(20, "/q") });
  expect((await build(routes)).message).toMatch(/[56] URLs of the present sitemap seem to be out of order: \S+\/p/);
  expect((await build(routes, { without: ["/p*"] })).paths).toHaveLength(21);
  expect((await build({ ...routes, ...many(6, "/p", () => ({ status: 404 })) })).paths).toHaveLength(21);
});

test("nothing is written while the home page leads to a holding page", async () => {
  const routes = { ...listed({ "/a": page("a") }), "/": redirect("/soon", 302), "/soon": holding(1) };
  expect((await build(routes)).message).toMatch(/1 URL seems to stand in for the home page: \S+\/soon/);
});

test("a page whose verdict is uncertain is kept, and costs the tick", async () => {
  const canonicals = ["/x", "/y"].map((path) => `<link rel="canonical" href="${SITE}${path}">`).join("");
  expect(await build(listed({ "/a": page("a", [], canonicals) }))).toMatchObject({ mark: "!", paths: ["/", "/a"] });
});

test.each(["http://a.test", "https://www.a.test", "https://old.test"])(
  "a stub does not replace a sitemap that was for %s",
  async (origin) => {
    const input = { earlier: [fileOf(urlset(POSTS.map((path) => origin + path)), "sitemap.xml")] };
    expect((await build(linked({}), input)).message).toMatch(/6 URLs can no longer be indexed/);
    expect((await build(linked(many(6, "/p")), input)).paths).toHaveLength(7);
  },
);

test("another site's URLs in the file that it replaces are dropped only when asked", async () => {
  const mixed = [fileOf(urlset([`${SITE}/`, "https://docs.a.test/", "https://docs.a.test/a"]), "sitemap.xml")];
  const refused = await build(some, { earlier: mixed });
  expect([refused.paths, refused.message]).toEqual([undefined, expect.stringMatching(/2 URLs .* another site: /)]);
  const built = await build(some, { earlier: mixed, without: ["https://docs.a.test/*"] });
  expect(built).toMatchObject({ paths: ["/", "/a"], counts: { setAside: 2 } });
});

test("a page whose canonical redirects back to it is not dropped", async () => {
  const routes = listed({ "/a/": page("a", [], `<link rel="canonical" href="${SITE}/a">`) });
  const { message } = await build({ ...routes, "/a": redirect("/a/") });
  expect(message).toMatch(/1 URL would be left out for a canonical that redirects back: \S+\/a\//);
});

test("a local server's URLs do not replace those of a public site", async () => {
  const { message } = await build(on(STAGING, linked({})), { target: STAGING, earlier: earlier("/") });
  expect(message).toMatch(/lists https:\/\/a.test, and this crawl is of http:\/\/localhost/);
});

test("the stylesheet of the file that it replaces is kept, and it tells of its comments", async () => {
  const line = '<?xml-stylesheet type="text/xsl" href="/map.xsl"?>';
  const text = urlset([`${SITE}/`]).replace("<urlset", `${line}\n<!-- By hand -->\n<urlset`);
  let xml;
  const save = (_, bytes) => (xml = Buffer.from(bytes).toString());
  const { notices } = await build(linked({}), { earlier: [fileOf(text, "sitemap.xml")], save });
  expect([xml.split("\n")[1], notices]).toEqual([line, [expect.stringMatching(/comments/)]]);
});

test("a URL that the replaced file lists twice keeps the images of both entries", async () => {
  const image = (name) =>
    `<i:image xmlns:i="http://www.google.com/schemas/sitemap-image/1.1"><i:loc>${SITE}/${name}</i:loc></i:image>`;
  const entries = [image("a.png"), "", image("a.png") + image("b.png")].map((each) => `<loc>${SITE}/</loc>${each}`);
  let xml;
  const save = (_, bytes) => (xml = Buffer.from(bytes).toString());
  const older = [fileOf(urlset(entries), "sitemap.xml"), fileOf(urlset([`${SITE}/`]), "sitemap-1.xml")];
  await build(linked({}), { earlier: older, save });
  expect(xml.match(/\w\.png/g)).toEqual(["a.png", "b.png"]);
});

test("the images and priorities of the file that it replaces are kept", async () => {
  const entry = `<loc>${SITE}/</loc><priority>0.9</priority><i:image xmlns:i="http://www.google.com/schemas/sitemap-image/1.1"><i:loc>${SITE}/a.png</i:loc></i:image>`;
  let xml;
  const save = (_, bytes) => (xml = Buffer.from(bytes).toString());
  await build(linked({}), { earlier: [fileOf(urlset([entry]), "sitemap.xml")], save });
  expect(xml).toMatch(/<priority>0.9<.*<image:loc>https:\/\/a.test\/a.png/s);
});

test("the slash that a host adds to the typed path leaves nothing out", async () => {
  const routes = { "/docs": redirect("/docs/"), "/docs/": page("docs") };
  expect(await build(routes, { target: `${SITE}/docs` })).toMatchObject({ mark: "✓", paths: ["/docs/"] });
});

test("a robots.txt behind a login earns no tick", async () => {
  expect((await build({ ...linked({}), "/robots.txt": redirect("/login", 302), "/login": page("Log in") })).mark).toBe(
    "!",
  );
});

test("listed pages that now lead to one login stop it, however that words its page", async () => {
  const behind = many(5, "/p", (path) => redirect(`/login?next=${encodeURIComponent(path)}`));
  const routes = {
    ...listed({ ...many(9, "/q"), ...behind }),
    "*": (path) => (path.startsWith("/login") ? page(path) : { status: 404 }),
  };
  expect((await build(routes)).message).toMatch(/5 URLs of the present sitemap seem to be out of order/);
});

test("listed pages that are now one noindex page stop it, and pages that only turned noindex do not", async () => {
  const site = (text) => listed({ ...many(9, "/q"), ...many(5, "/p", (path) => page(text ?? path, [], NOINDEX)) });
  expect((await build(site("No connection to Redis"))).message).toMatch(
    /5 URLs of the present sitemap seem to be out of order/,
  );
  expect((await build(site())).paths).toHaveLength(10);
});

test("a snapshot of a stub does not replace a sitemap either", async () => {
  const input = { target: (await auditOf(linked({}))).snapshot, earlier: earlier("/", ...POSTS) };
  expect((await build({}, input)).message).toMatch(
    /6 URLs would be dropped from the present sitemap, since the snapshot/,
  );
  expect((await build({}, { ...input, without: ["/p*"] })).paths).toEqual(["/"]);
});

test.each([
  ["all serve one other page", () => page("/q0", [], `<link rel="canonical" href="${SITE}/q0">`)],
  ["redirect to a URL that names them as canonical", (path) => redirect(`${path}.html`)],
])("listed pages that %s stop it", async (_, route) => {
  const targets = Object.fromEntries(
    numbered(5, (n) => [`/p${n}.html`, page(`p${n}`, [], `<link rel="canonical" href="${SITE}/p${n}">`)]),
  );
  expect((await build({ ...listed({ ...many(9, "/q"), ...many(5, "/p", route) }), ...targets })).message).toMatch(
    /5 URLs of the present sitemap/,
  );
});

test("listed pages whose canonicals lead to errors stop it", async () => {
  const route = (path) => page(path, [], `<link rel="canonical" href="${SITE}/gone${path}">`);
  expect((await build(listed({ ...many(9, "/q"), ...many(5, "/p", route) }))).message).toMatch(/5 URLs of the present/);
});

test("pages that are text with no markup take the tick", async () => {
  const source = (path) => ({ ...html(), body: `# About ${path}\n\n${`Some words on ${path}. `.repeat(80)}` });
  expect(await build(listed(many(3, "/p", source)))).toMatchObject({ mark: "!" });
});

test("five listed pages that name canonicals on another site stop it, since those were not seen", async () => {
  const leaked = many(5, "/q", (path) => page(path, [], `<link rel="canonical" href="https://staging.test${path}">`));
  expect((await build(listed({ ...many(9, "/p"), ...leaked }))).message).toMatch(/5 URLs of the present sitemap/);
});

test("each URL keeps the later of its dates in the site's sitemap and in the file that it replaces", async () => {
  const dated = (dates) =>
    urlset(Object.entries(dates).map(([path, date]) => `<loc>${SITE}${path}</loc><lastmod>${date}</lastmod>`));
  const routes = {
    ...linked(many(4, "/p")),
    "/sitemap.xml": dated({ "/p0": "2020-01-01", "/p1": "2022-01-01", "/p3": "2020-01-01" }),
  };
  const present = dated({ "/p0": "2021-01-01", "/p1": "2021-01-01", "/p2": "2021-01-01", "/p3": "2999-01-01" });
  let xml;
  await build(routes, {
    earlier: [fileOf(present, "sitemap.xml")],
    save: (_, bytes) => (xml = Buffer.from(bytes).toString()),
  });
  expect(xml.match(/(?<=<lastmod>)\d+/g)).toEqual(["2021", "2022", "2021", "2020"]);
});

test("a damaged sitemap is not replaced, since what follows the fault was not read", async () => {
  const damaged = fileOf(urlset([`${SITE}/`, `${SITE}/a?b&c`, `${SITE}/landing`]), "out/sitemap.xml");
  const { message, paths } = await build(linked({}), { earlier: [damaged] });
  expect([paths, message]).toEqual([undefined, expect.stringMatching(/out\/sitemap.xml, line \d, .*Mend it/)]);
});

test("a URL that a snapshot lacks is named as it is dropped", async () => {
  const { snapshot } = await auditOf(linked(many(6, "/p")));
  const { mark, notices } = await build({}, { target: snapshot, earlier: earlier("/", ...POSTS, "/new") });
  expect([mark, notices]).toEqual(["!", [expect.stringMatching(/^1 URL of the present sitemap .*\/new/)]]);
});

test.each([
  [
    "is sent to an outage page elsewhere",
    redirect("/down", 302),
    /temporarily to an error or a holding page: \S+\/docs\/a/,
  ],
  ["is sent to a holding page", redirect("/soon", 302), /temporarily to an error or a holding page: \S+\/docs\/a/],
  ["is empty", { ...html(), body: "" }, /answered 200 with nothing to read: \S+\/docs\/a/],
  ["is cut off in its head", { ...html(), body: "<html><head><title>A" }, /answered 200 with nothing to read/],
])("one listed page that %s is not dropped from the sitemap", async (_, route, message) => {
  const routes = {
    "/docs/": page("docs", ["/docs/a"]),
    "/docs/a": route,
    "/down": { status: 503 },
    "/soon": { ...html(), body: "<h1>We will be back soon</h1>" },
  };
  const input = { target: `${SITE}/docs/`, earlier: earlier("/docs/", "/docs/a") };
  expect((await build(routes, input)).message).toMatch(message);
  expect((await build(routes, { ...input, without: ["/docs/a"] })).paths).toEqual(["/docs/"]);
});

test("listed pages that are gone are not dropped while links still lead to five of them", async () => {
  const gone = many(5, "/p", () => ({ status: 404 }));
  const site = (links) => ({ ...listed({ ...gone, ...many(9, "/q") }), "/": page("home", links) });
  expect((await build(site(Object.keys(gone)))).message).toMatch(
    /5 URLs of the present sitemap seem to be out of order/,
  );
  expect((await build(site(["/p0"]))).paths).toHaveLength(10);
});

test("scripts that could not be run cost the tick", async () => {
  const { env } = memoryWeb(listed({ "/a": page("a", [], "<script>1</script>") }), {
    whyNoBrowser: "No browser was found.",
  });
  const { mark, notices } = await runJob(siteSitemapJob, { target: SITE, save() {} }, env);
  expect([mark, notices]).toEqual([
    "!",
    [expect.stringMatching(/scripts of 1 page were not run.*No browser was found/)],
  ]);
});

test("a refusal of a page that only the sitemap to be replaced lists stops it", async () => {
  const routes = linked({ "/a": { status: 403 }, "/b": page("b") });
  expect((await build(routes, { earlier: earlier("/", "/a") })).message).toMatch(/1 URL refused our request/);
});

test("a section that is gone, while links still lead to its front page, is not dropped", async () => {
  const kept = many(9, "/q");
  const input = { earlier: earlier("/docs/", ...Object.keys({ ...kept, ...many(4, "/docs/p") })) };
  expect((await build({ ...linked(kept), "/q0": page("q", ["/docs/"]) }, input)).message).toMatch(
    /5 URLs .* out of order/,
  );
  expect((await build(linked(kept), input)).paths).toHaveLength(10);
});

test("pages behind nofollow links are not called unlisted where the earlier sitemap brings them in", async () => {
  const posts = many(3, "/post");
  const links = Object.keys(posts).map((path) => `<a href="${path}" rel="nofollow">More</a>`);
  const routes = { ...posts, "/": html("", links.join("")) };
  expect(JSON.stringify(await build(routes))).toContain("are not listed");
  expect(JSON.stringify(await build(routes, { earlier: earlier(...Object.keys(posts)) }))).not.toContain(
    "are not listed",
  );
});
