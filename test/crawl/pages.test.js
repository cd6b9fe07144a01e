import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ids, star } from "../support/fixtures.js";
import { auditOf, crawlOf, DROP, fileOf, folderOf, linked, listed, many, SITE } from "../support/memory.js";
import { html, NOINDEX, numbered, page, redirect, urlset } from "../support/site.js";

const canonical = (path) => `<link rel="canonical" href="{origin}${path}">`;
const alternate = (path) => `<link rel="alternate" hreflang="de" href="{origin}${path}">`;

test("links, redirects, canonicals and alternates are followed, and each page has its depth and its links in", async () => {
  const { pages, paths, requests, linksTo, pageAt, contentAt } = await crawlOf({
    "/robots.txt": star("Disallow: /private"),
    "/": html(
      alternate("/de"),
      '<a href="/a#top">a</a>\n<a href="/old">b</a><a href="/a">a</a><a href="/private">c</a><a rel=nofollow href="/no">d</a><a href="//b.test/">e</a><a href="/">f</a>',
    ),
    "/a": html(
      '<base href="/deep/">',
      '<a href="b">b</a><a href="./../">home</a><a href="mailto:a@a.test">c</a><a href="/caf%c3%a9">d</a>',
    ),
    "/old": redirect("/new"),
    "/new": page("new", ["a", "deep/../a"], canonical("/main")),
    "/deep/b": page("b", ["/hidden"], '<meta name="robots" content="nofollow">'),
    "/de": page("de"),
    "/main": page("main"),
    "/caf%c3%a9": page("café"),
  });
  expect(
    Object.fromEntries(
      pages.map(({ depth, inlinks, linkedFrom }, at) => [
        paths[at],
        [depth, inlinks, ...linkedFrom.map((from) => paths[from])],
      ]),
    ),
  ).toEqual({
    "/": [0, 1, "/a"],
    "/de": [null, 0],
    "/a": [1, 2, "/", "/new"],
    "/old": [1, 1, "/"],
    "/private": [1, 1, "/"],
    "/new": [1, 0],
    "/main": [null, 0],
    "/deep/b": [2, 1, "/a"],
    "/caf%c3%a9": [2, 1, "/a"],
  });
  expect([new Set(requests).size, requests.includes("/private")]).toEqual([requests.length, false]);
  expect(linksTo(({ state }) => state === "redirect")).toMatchObject([
    { from: pages[0], to: pageAt(`${SITE}/old`), line: 5 },
  ]);
  expect([pageAt(`${SITE}/caf%c3%a9`).state, pageAt(`${SITE}/hidden`)]).toEqual(["indexable", undefined]);
  expect(contentAt(pages[0])).toMatchObject({
    heading: "Kettles",
    isWordPress: false,
    alternates: [{ url: `${SITE}/de`, line: 3 }],
  });
  expect(contentAt(pageAt(`${SITE}/old`))).toBeUndefined();
});

test("a page lists the first 50 of those that link to it", async () => {
  const { pages } = await crawlOf(
    linked(many(60, "/p", (path) => page(path, ["/", ...numbered(30, (n) => `/p${n}`)]))),
  );
  expect([pages[0].inlinks, pages[0].linkedFrom]).toEqual([60, numbered(50, (n) => n + 1)]);
  expect([pages[1].inlinks, pages[60].inlinks]).toEqual([60, 1]);
});

test("the same facts give the same crawl, in whatever order they come", async () => {
  const routes = { "/": page("home", ["/s0/0"]) };
  for (const n of numbered(120, Number))
    routes[`/s${n % 4}/${n}`] = page(
      n,
      [1, 2, 3].map((step) => (n * 3 + step) % 120).map((to) => `/s${to % 4}/${to}`),
    );
  const { pages } = await crawlOf(routes, { maxPages: 70 });
  const property = fc.asyncProperty(fc.infiniteStream(fc.nat(4)), async (delays) => {
    const late = (route) => async () => {
      for (let turns = delays.next().value ** 2; turns > 0; turns--) await nextTurn();
      return route;
    };
    const slow = Object.fromEntries(Object.entries(routes).map(([path, route]) => [path, late(route)]));
    expect((await crawlOf(slow, { maxPages: 70 })).pages).toEqual(pages);
  });
  await fc.assert(property, { numRuns: 5 });
});

test("a slow page holds up none of the next two hundred", async () => {
  let release;
  const slow = new Promise((resolve) => (release = resolve));
  const posts = many(400, "/p");
  posts["/p50"] = () => slow;
  posts["/p250"] = () => {
    release(page("slow"));
    return page("last");
  };
  expect((await crawlOf(linked(posts))).extent).toMatchObject({ checked: 401, complete: true });
});

test("a sample takes turns between the sitemap and links, and between sections", async () => {
  const links = {
    ...many(100, "/a/"),
    ...many(100, "/b/"),
    ...many(100, "/c/x?n="),
    ...Object.fromEntries(numbered(100, (n) => [`/d/${n}.pdf`, ""])),
  };
  const { paths, extent, omissions, unchecked } = await crawlOf(
    { ...listed(many(300, "/listed/")), ...linked(links) },
    { maxPages: 136 },
  );
  const share = (start) => paths.filter((path) => path.startsWith(start)).length;
  expect(["/listed/", "/a/", "/b/", "/c/", "/d/"].map(share)).toEqual([75, 20, 20, 20, 0]);
  expect(extent).toMatchObject({ known: 701, checked: 136, complete: false, stoppedBy: "limit" });
  expect(omissions).toMatchObject([
    {
      kind: "setAside",
      count: 565,
      unit: "URL",
      isSample: true,
      reason: expect.stringMatching(/^136 of 701 known URLs were checked: a sample/),
    },
  ]);
  expect(unchecked.filter((url) => paths.includes(url.slice(SITE.length)))).toEqual([]);
});

test("very long URLs are remembered only up to a limit, and crowd out no others", async () => {
  const long = (from) => numbered(200, (n) => `/long/${from}-${n}-${"x".repeat(9000)}`);
  const routes = { ...linked(many(16, "/p", (path, n) => page(path, [...long(n), `/q${n}`]))), ...many(16, "/q") };
  const { extent, unchecked } = await crawlOf(routes, { maxPages: 17 });
  expect([extent.known, extent.stoppedBy, unchecked.at(-1)]).toEqual([33 + 2770, "limit", `${SITE}/q15`]);
});

test("blocked URLs cost none of the budget, up to a limit of their own", async () => {
  const closed = (length) => ({
    ...linked({ ...many(length, "/x/"), "/a": page("a") }),
    "/robots.txt": star("Disallow: /x/"),
  });
  expect((await crawlOf(closed(1000), { maxPages: 2 })).extent).toMatchObject({ checked: 1002, complete: true });
  const audit = await auditOf(closed(1001), { maxPages: 5 });
  expect([audit.checked, audit.stoppedBy, (await auditOf({}, { target: audit.snapshot })).stoppedBy]).toEqual([
    1002,
    "limit",
    "limit",
  ]);
});

test("the user's URLs come first with their clicks, and of the others only targets need not be admitted", async () => {
  const routes = { ...listed(many(20, "/p")), "/": page("home", ["/p1"]), "/old": redirect("/p2") };
  const first = [{ url: `${SITE}/old`, value: 3 }, { url: `${SITE}/old`, value: 4 }, { url: `${SITE}/p3` }];
  const { paths, pages, extent } = await crawlOf(routes, { first, admits: (url) => url.endsWith("/p9") });
  expect([paths, pages.map(({ value }) => value), extent.stoppedBy]).toEqual([
    ["/", "/old", "/p3", "/p9", "/p2"],
    [undefined, 7, undefined, undefined, undefined],
    "limit",
  ]);
  expect((await crawlOf(routes, { first, maxPages: 0 })).paths).toEqual(["/"]);
});

test("a folder's unlinked pages are crawled too, at clean URLs only if its links have those", async () => {
  const files = (link) =>
    folderOf({
      "index.html": page("home", [link, "/x/"]),
      "a.html": page("a"),
      "x/index.html": page("x"),
      "lone.html": page("lone"),
    });
  const paths = async (link) => (await crawlOf({}, { target: files(link), as: SITE })).paths.at(-1);
  expect([await paths("/a"), await paths("/a.html"), await paths("/a.html?x=1")]).toEqual([
    "/lone",
    "/lone.html",
    "/lone.html",
  ]);
});

test("a stop keeps the pages that are ready, and counts the rest as unjudged", async () => {
  const stop = new AbortController();
  const hang = () => new Promise(() => setTimeout(() => stop.abort(), 50));
  const routes = { ...linked({ "/slow": hang, "/a": page("a", ["/b"]) }), "/b": page("b") };
  const { states, counts, stoppedBy, requests, snapshot, cause } = await auditOf(routes, { stop: stop.signal });
  expect([Object.keys(states), counts, stoppedBy]).toEqual([
    ["/", "/a"],
    { judged: 2, setAside: 0, unjudged: 2 },
    "user",
  ]);
  expect([cause, requests.some((path) => /\/b|not-there/.test(path))]).toEqual([
    "2 URLs were not judged. 2 of 4 known URLs were checked: the crawl was stopped.",
    false,
  ]);
  expect(await auditOf({}, { target: snapshot })).toMatchObject({ states, counts, stoppedBy });
  await expect(auditOf({ "/": hang }, { stop: stop.signal })).rejects.toMatchObject({
    code: "unreachable",
    message: expect.stringMatching(/stopped before the home page/),
  });
});

test("a server's limit ends the crawl, and is not the site's fault", async () => {
  const { extent, omissions, paths } = await crawlOf(linked({ "/a": page("a"), "/b": { fails: "server-limit" } }));
  expect([paths, extent.stoppedBy, extent.notAsked]).toEqual([
    ["/", "/a"],
    "server-limit",
    "The crawl ended early: it was dropped.",
  ]);
  expect(omissions).toMatchObject([{ kind: "unjudged", count: 1, reason: extent.notAsked }]);
});

test.each([
  ["/b", 2, "URL"],
  ["/sitemap.xml", 3, "sitemap"],
  ["/canicrawl-asks", 3, undefined],
])("a rule that keeps canicrawl from %s leaves the crawl incomplete", async (path, checked, unit) => {
  const routes = {
    ...linked({ "/a": page("a"), "/b": page("b") }),
    "/robots.txt": `User-agent: canicrawl\nDisallow: ${path}`,
  };
  const { extent, omissions } = await crawlOf(routes, { isThorough: true });
  expect(extent).toMatchObject({
    checked,
    stoppedBy: "disallowed",
    notAsked: expect.stringMatching(/keeps canicrawl out/),
  });
  expect(omissions).toMatchObject([{ kind: "unjudged", count: 1, unit }]);
});

test.each([
  [{ "/robots.txt": DROP }, "unreachable"],
  [{ "/robots.txt": "User-agent: canicrawl\nDisallow: /" }, "disallowed"],
  [{ "/": redirect("https://www.a.test/"), "https://www.a.test/robots.txt": DROP }, "unreachable"],
])("a crawl that cannot start throws (%#)", async (routes, code) => {
  await expect(crawlOf(routes)).rejects.toMatchObject({ code });
});

test("with credentials, what looks like an action is left and named, unless it is listed", async () => {
  const routes = {
    "/": html(
      alternate("/logout?lang=de"),
      '<a href="/logout"></a><a href="/a?csrf=1"></a><a href="/b" data-method="delete"></a><a href="/c" data-confirm="x"></a><a href="/d"></a><a href="/edit"></a><a href="/reset"></a><a href="//b.test/logout"></a><a href="tel:1"></a>',
    ),
    "/c": page("c"),
    "/d": page("d", ["/c", "/e", "/f"], canonical("/delete")),
    "/e": redirect("/signout"),
    "/f": redirect("/g?token=1"),
    "/sitemap.xml": urlset(["{origin}/edit"]),
  };
  const options = { network: { credentialedOrigins: [SITE] }, first: [{ url: `${SITE}/reset` }] };
  const { extent, requests, notices, leaves, states } = await crawlOf(routes, options);
  const left = ["/a?csrf=1", "/b", "/delete", "/logout", "/logout?lang=de", "/signout"];
  expect([extent.notFollowed, extent.complete]).toEqual([left.map((path) => SITE + path), true]);
  expect([
    left.filter((path) => requests.includes(path)),
    ["/c", "/edit", "/reset", "/e", "/g?token=1"].filter((path) => !states[path]),
  ]).toEqual([[], []]);
  expect(notices).toEqual([
    expect.stringMatching(
      /^The crawl carried credentials, so 6 links that look like actions were not followed: https:\/\/a.test\/a\?csrf=1, /,
    ),
  ]);
  expect(["/b", "/remove", "/other"].map((path) => leaves(new URL(SITE + path)))).toEqual([true, true, false]);
  expect((await crawlOf({ "/": redirect("/logout") }, options)).requests).not.toContain("/logout");
  expect((await crawlOf(routes)).states).toHaveProperty("/logout");
});

describe("what only the whole site shows", () => {
  test("a page that is what a made-up URL gets is a soft 404, and so is the end of a redirect to it", async () => {
    const { pages, states, madeUp } = await crawlOf(
      {
        "/robots.txt": "",
        "/": page("home", ["/a", "/gone", "/old"]),
        "/a": page("a"),
        "/old": redirect("/gone"),
        "*": page("Oh dear"),
      },
      { isThorough: true },
    );
    expect([states, madeUp.matches]).toEqual([
      { "/": "indexable", "/a": "indexable", "/gone": "soft-404", "/old": "redirect" },
      [pages[2]],
    ]);
    expect(pages.slice(2)).toMatchObject(
      numbered(2, () => ({ finalState: "soft-404", reason: "ok", indexable: null, searchConsole: "Soft 404" })),
    );
  });

  test("of copies, the home page is kept, then a listed one, then the shortest", async () => {
    const routes = {
      "/index.html": page("home"),
      "/a": page("x"),
      "/a/long": page("x"),
      "/c": page("y"),
      "/b": page("y"),
      "/b?x": page("y"),
    };
    const home = html(
      "",
      `<p>home</p>${Object.keys(routes)
        .map((href) => `<a href="${href}"></a>`)
        .join("")}`,
    );
    const { pages, paths } = await crawlOf({
      ...routes,
      "/": home,
      "/sitemap.xml": urlset(["{origin}/index.html", "{origin}/a/long"]),
    });
    const copies = pages.flatMap(({ state, duplicateOf }, at) =>
      state === "duplicate" ? `${paths[at]} ${duplicateOf.slice(SITE.length)}` : [],
    );
    expect(copies.sort()).toEqual(["/a /a/long", "/b?x /b", "/c /b", "/index.html /"]);
  });
});

describe("scripts", () => {
  const SCRIPT = '<script src="/a.js"></script>';
  const scripted = (path, change) => {
    const served = page(path, [], SCRIPT);
    return { ...served, drawn: change?.(served.body) };
  };
  const adding = (markup) => (body) => body.replace("</head>", `${markup}</head>`);
  const shop = (change) => ({ ...linked(many(40, "/p", (path, n) => scripted(path, change(n)))), "/a.js": "" });

  test("a sample is rendered, and no more while it shows nothing that is indexed", async () => {
    const audit = await auditOf(shop(() => adding('<a href="https://b.test/">Cookies</a>')));
    expect([audit.renders, audit.mark]).toEqual([["/p0", "/p1", "/p2", "/p3", "/p7", "/p15", "/p31"], "✓"]);
    expect(audit.scripts).toEqual({ rendered: 7, changed: 0, unrendered: 33, why: null, shells: 0 });
  });

  test.each([
    ["a noindex", adding(NOINDEX)],
    ["a canonical", adding(`<link rel="canonical" href="${SITE}/">`)],
    ["a link", adding('<a href="/p0">More</a>')],
    ["a redirect", () => ({ movedTo: `${SITE}/` })],
    ["no text", () => "<h1>x</h1>"],
    [
      "a failure",
      () => ({ errors: [{ message: "x" }], placeholder: { kind: "loading", text: "Loading…" }, mainLength: 8 }),
    ],
  ])("the rest are rendered once the sample shows %s, earlier pages too", async (_, change) => {
    const live = await auditOf(shop((n) => (n === 15 ? change : n === 5 || n === 39 ? adding(NOINDEX) : undefined)));
    expect([live.scripts.unrendered, live.states["/p5"], live.states["/p39"], live.checked]).toEqual([
      0,
      "noindex",
      "noindex",
      41,
    ]);
    expect([new Set(live.renders).size, new Set(live.requests).size]).toEqual([40, live.requests.length]);
    expect((await auditOf({}, { target: live.snapshot })).pages).toEqual(live.pages);
  });

  test("links that scripts draw on an earlier page are followed", async () => {
    const routes = shop((n) => ((n === 5 || n === 7) && adding(`<a href="/item${n}">x</a>`)) || undefined);
    expect((await auditOf({ ...routes, "/item5": page("5"), "/item7": page("7") })).states).toMatchObject({
      "/item5": "indexable",
      "/item7": "indexable",
    });
  });

  test("a sample that only adds text takes the tick away", async () => {
    const audit = await auditOf(shop(() => adding(`<p>${"More text. ".repeat(50)}</p>`)));
    expect([audit.scripts.changed, audit.scripts.unrendered, audit.mark]).toEqual([7, 33, "!"]);
  });

  test("only shells are rendered in a crawl that is not thorough, nothing in a folder, and all or none when asked", async () => {
    const routes = { ...shop(() => undefined), "/p0": { ...html(), body: SCRIPT, drawn: page("app", ["/p1"]).body } };
    const renders = async (options) => (await crawlOf(routes, options)).renders.length;
    const target = folderOf({ "index.html": SCRIPT });
    expect([
      await renders(),
      await renders({ render: true }),
      await renders({ render: false, isThorough: true }),
      await renders({ target, isThorough: true }),
    ]).toEqual([1, 41, 0, 0]);
  });

  test("a shell that was not rendered is uncertain, and a render that failed is unjudged", async () => {
    const shell = { ...html(), body: `<title>App</title>${SCRIPT}`, drawn: new Error("it crashed") };
    const [unrendered, failed] = [
      await auditOf(linked({ "/a": shell }), { render: false, ignore: ["app-shell"] }),
      await auditOf(linked({ "/a": shell })),
    ];
    expect([unrendered.states["/a"], unrendered.outcome, unrendered.mark]).toEqual(["indexable", "clean", "!"]);
    expect([failed.states["/a"], failed.outcome, failed.cause]).toEqual([
      "unknown",
      "incomplete",
      expect.stringMatching(/it crashed/),
    ]);
  });

  test("an early snapshot keeps the renders that it has, wherever those pages now fall in the order", async () => {
    const { lines } = await auditOf(
      shop((n) => (n === 9 ? adding(NOINDEX) : undefined)),
      { render: true },
    );
    const [header, ...rest] = lines;
    const early = JSON.stringify({ ...JSON.parse(header), render: undefined, lookahead: undefined });
    const { states, findings } = await auditOf({}, { target: fileOf(`${early}\n${rest.join("")}`) });
    expect([states["/p9"], ids(findings)]).toEqual(["noindex", expect.arrayContaining(["changed-by-script"])]);
  });
});
