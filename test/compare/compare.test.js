import { describe, expect, test } from "vitest";
import { runJob } from "../../src/jobs/job.ts";
import { siteDiffJob } from "../../src/jobs/site-diff.ts";
import { diffOf, snapshotOf } from "../support/diff.js";
import { star } from "../support/fixtures.js";
import { auditOf, DROP, fileOf, folderOf, linked, listed, many, SITE, STAGING } from "../support/memory.js";
import { html, NOINDEX, page, redirect, urlset } from "../support/site.js";

const canonical = (path) => `<link rel="canonical" href="${SITE}${path}">`;

const withPage = (route) => linked({ "/a": route, "/b": page("b") });
const SOUND = page("a");
const MISSING = { ...html(), body: "<title>Page not found</title><p>Sorry</p>" };

test.each([
  [SOUND, page("a", [], NOINDEX), "lost", 'is noindex, by the tag <meta name="robots" content="noindex"> on line 3'],
  [SOUND, { status: 404 }, "lost", "answers 404"],
  [SOUND, MISSING, "lost", "seems to be missing, with a 200"],
  [SOUND, page("a", [], canonical("/b")), "lost", `names ${SITE}/b as canonical on line 3`],
  [SOUND, redirect("/b", 302), "lost", "redirects temporarily to a page that can be indexed"],
  [SOUND, redirect("/", 302), "lost", "redirects temporarily to the home page"],
  [SOUND, redirect("/gone"), "lost", "redirects to a URL that answers 404"],
  [SOUND, redirect("https://b.test/"), "lost", "redirects to another site"],
  [SOUND, redirect("/b"), "moved", "redirects to a different page that was there already"],
  [SOUND, page("a", [], canonical("/a")), "changed", "names another canonical"],
  [{ status: 404 }, { status: 410 }, "changed", "answers 410"],
  [{ status: 404 }, MISSING, "changed", "seems to be missing, with a 200"],
  [redirect("/b"), redirect("/b", 302), "changed", "redirects temporarily to a page that can be indexed"],
  [redirect("/"), redirect("/b"), "changed", "redirects to a page that can be indexed"],
  [page("a", [], NOINDEX), SOUND, "gained", "can be indexed"],
  [MISSING, SOUND, "gained", "can be indexed"],
])("what became of a page (%#)", async (was, is, change, now) => {
  const { messages, mark } = await diffOf(withPage(was), withPage(is));
  expect(messages).toEqual([`/a ${change}: now it ${now}`]);
  expect(mark).toBe({ lost: "✗", gained: "✓" }[change] ?? "!");
});

test.each([
  [SOUND, page("other words")],
  [page("b"), page("b")],
  [redirect("/b"), redirect("{origin}/b", 308)],
])("what is no change (%#)", async (was, is) => {
  expect(await diffOf(withPage(was), withPage(is))).toMatchObject({
    pages: [],
    mark: "✓",
    counts: { judged: 3, setAside: 0, unjudged: 0 },
  });
});

test("each side of a change has its state and its evidence", async () => {
  const { pages } = await diffOf(
    linked({ "/a": SOUND, "/b": page("b"), "/c": page("c") }),
    linked({ "/a": page("a", [], NOINDEX + canonical("/a")), "/b": redirect("/a"), "/c": MISSING }),
  );
  const was = { state: "indexable", finalState: "indexable", reason: "ok", status: 200, canonical: null };
  const noindex = {
    finalState: "noindex",
    reason: "noindex",
    status: 200,
    finalUrl: `${SITE}/a`,
    canonical: `${SITE}/a`,
  };
  expect(pages).toEqual([
    {
      path: "/a",
      change: "lost",
      successor: null,
      cause: 0,
      line: 3,
      before: { ...was, finalUrl: `${SITE}/a` },
      after: { ...noindex, state: "noindex" },
    },
    {
      path: "/b",
      change: "lost",
      successor: null,
      cause: 1,
      line: null,
      before: { ...was, finalUrl: `${SITE}/b` },
      after: { ...noindex, state: "redirect" },
    },
    {
      path: "/c",
      change: "lost",
      successor: null,
      cause: 2,
      line: null,
      before: { ...was, finalUrl: `${SITE}/c` },
      after: { ...was, state: "soft-404", finalState: "soft-404", finalUrl: `${SITE}/c`, flaw: "soft-404" },
    },
  ]);
});

test("changes are grouped by cause: the lost first, then by clicks, then by size", async () => {
  const before = linked({
    "/a-new": { status: 404 },
    "/b-edit": page("edit"),
    ...many(2, "/c-move/"),
    ...many(2, "/d-soft/"),
    ...many(3, "/e-gone/"),
    ...many(2, "/f-hide/"),
  });
  const after = {
    ...before,
    "/a-new": page("new"),
    "/b-edit": page("edit", [], canonical("/b-edit")),
    ...many(2, "/c-move/", () => redirect("/a-new")),
    ...many(2, "/d-soft/", () => MISSING),
    ...many(3, "/e-gone/", () => ({ status: 404 })),
    ...many(2, "/f-hide/", () => ({ status: 410 })),
  };
  const { causes, pages } = await diffOf(before, after, {
    list: { source: fileOf("URL,Clicks\n/f-hide/0,2\n/f-hide/1,5\n/a-new,90\n", "list.csv") },
  });
  expect(causes).toEqual([
    { change: "lost", pages: 2, value: 7, message: "2 pages under /f-hide/ lost: now they answer 410" },
    { change: "lost", pages: 3, message: "3 pages under /e-gone/ lost: now they answer 404" },
    {
      change: "lost",
      pages: 2,
      message: "2 pages under /d-soft/ lost: now they seem to be missing, with a 200",
    },
    {
      change: "moved",
      pages: 2,
      message: "2 pages under /c-move/ moved: now they redirect to a page that can be indexed",
    },
    { change: "changed", pages: 1, message: "/b-edit changed: now it names another canonical" },
    { change: "gained", pages: 1, value: 90, message: "/a-new gained: now it can be indexed" },
  ]);
  expect(pages.slice(0, 2).map(({ path, value }) => [path, value])).toEqual([
    ["/f-hide/1", 5],
    ["/f-hide/0", 2],
  ]);
});

test("a change of robots.txt alone fails, and a line that decides nothing takes the tick", async () => {
  const withRules = (...lines) => ({ ...withPage(SOUND), "/robots.txt": star(...lines) });
  expect(await diffOf(withRules("Disallow: /x"), withRules("Disallow: /y"))).toMatchObject({
    outcome: "found",
    pages: [],
    equivalent: false,
  });
  expect(await diffOf(withRules("Disallow: /x"), withRules("Disallow: /x", "Crawl-delay: 5"))).toMatchObject({
    outcome: "clean",
    mark: "!",
  });
});

test("each side is asked once for what only the other knew", async () => {
  const { changes, requests, compared } = await diffOf(
    { ...withPage(SOUND), "/c": page("c") },
    { ...linked({ "/c": page("c") }), "/a": SOUND },
  );
  expect([changes, compared, new Set(requests).size]).toEqual([{ "/b": "lost" }, 4, requests.length]);
});

test.each([
  [DROP, SOUND],
  [SOUND, DROP],
])("a page that gives no answer is unjudged (%#)", async (was, is) => {
  const diff = await diffOf(withPage(was), withPage(is));
  expect(diff).toMatchObject({
    outcome: "incomplete",
    pages: [],
    notCompared: 1,
    hidden: 0,
    counts: { judged: 2, setAside: 0, unjudged: 1 },
  });
  expect(diff.omissions).toMatchObject([
    {
      unit: "URL",
      examples: ["/a"],
      reason: expect.stringMatching(
        was === DROP ? /^On the earlier side, .*No answer from/ : /^On the later side, .*No answer from/,
      ),
    },
  ]);
});

test("a page that was missing and is now empty is not gained", async () => {
  const empty = { ...html(), body: "<!doctype html><title>Kettles</title>" };
  expect((await diffOf(withPage({ status: 404 }), withPage(empty))).pages).toMatchObject([{ change: "changed" }]);
});

test("a side that goes down is not asked for more, and nothing is called lost for it", async () => {
  const posts = many(300, "/p");
  for (const isLater of [true, false]) {
    let asked = 0;
    const dying = Object.fromEntries(
      Object.entries(linked(posts)).map(([path, route]) => [
        path,
        () => (path === "/" ? (asked < 5 ? route : DROP) : asked++ < 4 ? route : DROP),
      ]),
    );
    const sides = isLater ? [linked(posts), dying] : [dying, linked(posts)];
    const { outcome, pages, compared, omissions } = await diffOf(...sides);
    expect([outcome, pages, compared, asked < 250]).toEqual(["incomplete", [], 5, true]);
    expect(omissions.map(({ reason }) => reason).join()).toMatch(
      /The crawl of http\S+ ended early.*In http\S+, 17 of 301 known URLs were checked: the site stopped answering/,
    );
  }
});

test("samples are no tick, and what was left is counted once", async () => {
  const site = linked(many(30, "/p"));
  expect(await diffOf(site, site, { maxPages: 10 })).toMatchObject({
    outcome: "clean",
    mark: "!",
    counts: { judged: 10, setAside: 21, unjudged: 0 },
  });
});

test.each([
  [urlset(["{origin}/"]), { status: 500 }, "found"],
  [urlset(["{origin}/"]), { status: 403 }, "found"],
  [urlset(["{origin}/"]), DROP, "incomplete"],
  [{ status: 500 }, { status: 500 }, "incomplete"],
  [DROP, urlset(["{origin}/"]), "incomplete"],
  [{ status: 403 }, { status: 403 }, "clean"],
  [{ status: 403 }, urlset(["{origin}/"]), "clean"],
])("a sitemap that cannot be read earns no tick (%#)", async (was, is, outcome) => {
  const diff = await diffOf({ ...withPage(SOUND), "/sitemap.xml": was }, { ...withPage(SOUND), "/sitemap.xml": is });
  expect([diff.outcome, diff.mark === "✓", diff.counts.setAside + diff.counts.unjudged]).toEqual([outcome, false, 1]);
});

test("with credentials, neither side is asked for an action", async () => {
  const before = await snapshotOf(linked({ "/logout": page("bye"), "/a": redirect("/logout"), "/b": page("b") }));
  const { requests, counts, pages, omissions } = await diffOf(
    before,
    linked({ "/a": redirect("/logout"), "/b": page("b") }),
    { network: { credentialedOrigins: [STAGING] } },
  );
  expect([requests.includes(`${STAGING}/logout`), counts, pages]).toEqual([
    false,
    { judged: 2, setAside: 1, unjudged: 0 },
    [],
  ]);
  expect(omissions[0].reason).toMatch(/looks like an action/);
});

describe("snapshots", () => {
  const posts = many(30, "/p");

  test("a page that only the later one has is gained, if it can be indexed", async () => {
    const diff = await diffOf(
      await snapshotOf(linked({})),
      await snapshotOf(linked({ "/new": page("new"), "/gone": { status: 404 } })),
    );
    expect([diff.pages, diff.mark, diff.compared]).toEqual([
      [expect.objectContaining({ path: "/new", change: "gained", before: null })],
      "!",
      3,
    ]);
  });

  test("a page that the later one lacks is lost if that crawl was complete, and otherwise unjudged", async () => {
    const before = await snapshotOf(linked({ "/a": SOUND, "/gone": { status: 404 } }));
    expect(await diffOf(before, await snapshotOf(linked({})))).toMatchObject({
      counts: { judged: 2, setAside: 1, unjudged: 0 },
      pages: [{ path: "/a", change: "lost", after: null }],
      messages: ["/a lost: now it is no longer linked or listed, and a snapshot cannot show whether it redirects"],
    });
    const partial = await diffOf(before, await snapshotOf(linked({ "/other": DROP })));
    expect([partial.outcome, partial.pages, partial.omissions[0].cause]).toEqual(["incomplete", [], "unlinked"]);
  });

  test("an audit that is given the earlier one asks for its pages, beside the usual number", async () => {
    const before = await snapshotOf(linked(many(499, "/old")));
    const moved = { ...linked(many(499, "/new")), ...many(499, "/old", (_, n) => redirect(`/new${n}`)) };
    const { outcome, causes } = await diffOf(before, await snapshotOf(moved, { list: { source: before } }));
    expect([outcome, causes[0]]).toMatchObject(["clean", { change: "moved", pages: 499 }]);
  });

  test("they are in doubt if in the wrong order, or of different sites", async () => {
    const dated = async (year, home = SITE) =>
      fileOf(
        (await auditOf(linked({}))).lines
          .join("")
          .replace(/"date":"\d+/, `"date":"${year}`)
          .replaceAll(SITE, home),
      );
    const caveatsOf = async (...sides) => (await diffOf(...(await Promise.all(sides)))).caveats;
    expect(await caveatsOf(dated(2021), dated(2020))).toEqual([expect.stringMatching(/wrong order/)]);
    expect(await caveatsOf(dated(2020), dated(2021, "https://b.test"))).toEqual([
      expect.stringMatching(/different sites/),
    ]);
    expect(await caveatsOf(dated(2020), dated(2021))).toEqual([]);
  });

  test("one whose robots.txt answered 500 is compared", async () => {
    const [sound, failing] = [
      await snapshotOf(withPage(SOUND)),
      await snapshotOf({ ...withPage(SOUND), "/robots.txt": { status: 500 } }),
    ];
    expect(await diffOf(sound, failing)).toMatchObject({
      outcome: "found",
      messages: ["3 pages lost: now they are blocked while robots.txt fails"],
      findings: expect.arrayContaining([expect.objectContaining({ id: "robots-fails" })]),
      toAccept: [],
    });
    expect(await diffOf(failing, sound)).toMatchObject({ outcome: "incomplete", changes: { "/": "gained" } });
  });

  test("one that was taken in an outage never passes", async () => {
    const [sound, down] = [
      await snapshotOf(linked(posts)),
      await snapshotOf({ "/robots.txt": "", "*": { status: 404 } }),
    ];
    const { outcome, omissions } = await diffOf(sound, down, { accept: ["/*"] });
    expect([outcome, omissions.map(({ cause }) => cause)]).toEqual(["incomplete", ["unlinked", "outage"]]);
  });

  test.each([
    ["later", 500, 10],
    ["earlier", 10, 500],
  ])("a page beyond the %s one's sample is set aside", async (side, ...sizes) => {
    const [before, after] = await Promise.all(sizes.map((maxPages) => snapshotOf(linked(posts), { maxPages })));
    const diff = await diffOf(before, after);
    expect([diff.outcome, diff.mark, diff.pages, diff.notCompared]).toEqual(["clean", "!", [], 21]);
    expect(diff.omissions[0].reason).toBe(`There is only a part of the site in the ${side} snapshot`);
  });

  test("a crawl that was stopped is a sample as the earlier side, and proves nothing as the later", async () => {
    const stop = new AbortController();
    const hang = () => new Promise(() => setTimeout(() => stop.abort(), 20));
    const [stopped, whole] = [
      await snapshotOf(withPage(hang), { stop: stop.signal }),
      await snapshotOf(withPage(SOUND)),
    ];
    expect(await diffOf(stopped, whole)).toMatchObject({ outcome: "clean", mark: "!", pages: [] });
    expect(await diffOf(whole, stopped)).toMatchObject({
      outcome: "incomplete",
      cause: expect.stringMatching(/the later snapshot ended early/),
    });
  });

  test("what gave the earlier one no answer is set aside only if it can be indexed now", async () => {
    const before = await snapshotOf({ ...withPage(DROP), "/sitemap.xml": DROP });
    expect(await diffOf(before, withPage(SOUND))).toMatchObject({
      outcome: "clean",
      mark: "!",
      counts: { setAside: 2 },
    });
    expect(await diffOf(before, withPage({ status: 404 }))).toMatchObject({ outcome: "incomplete" });
    expect(await diffOf(withPage(SOUND), await snapshotOf(withPage(DROP)))).toMatchObject({ outcome: "incomplete" });
  });
});

describe("a folder beside a server", () => {
  const built = (files) => folderOf({ "index.html": page("home", ["/a", "/b"]), "b.html": page("b"), ...files });

  test.each([
    [redirect("/b"), {}],
    [redirect("/b", 302), {}],
    [{ status: 403 }, { "a.html": SOUND }],
    [html("", "", [["x-robots-tag", "noindex"]]), { "a.html": SOUND }],
    [html(NOINDEX, "", [["x-robots-tag", "noindex"]]), { "a.html": SOUND }],
    [html("", "", [["link", `<${SITE}/b>; rel="canonical"`]]), { "a.html": SOUND }],
    [{ headers: { "content-type": "application/zip" } }, {}],
    [SOUND, { a: SOUND }],
  ])("what only a server can do is set aside (%#)", async (route, files) => {
    const diff = await diffOf(withPage(route), built(files));
    expect(diff).toMatchObject({
      pages: [],
      hidden: 1,
      notCompared: 0,
      outcome: "clean",
      counts: { judged: 2, setAside: 1 },
    });
    expect(diff.omissions[0].reason).toMatch(/only in headers/);
  });

  test.each([
    [SOUND, { "a.html": page("a", [], NOINDEX) }, "lost"],
    [page("a", [], NOINDEX), { "a.html": SOUND }, "gained"],
    [page("a", [], canonical("/b")), { "a.html": SOUND }, "gained"],
    [SOUND, { "a/index.html": SOUND }, undefined],
    [page("a", [], canonical("/a")), { "a/index.html": page("a", [], canonical("/a")) }, undefined],
    [SOUND, { "a/index.html": page("a", [], canonical("/b")) }, "lost"],
    [SOUND, { "a/index.html": page("a", [], NOINDEX + canonical("/a")) }, "lost"],
    [SOUND, { "a/index.html": html('<meta http-equiv="refresh" content="0; url=/b">') }, "moved"],
    [SOUND, { "a.html": html('<meta http-equiv="refresh" content="0; url=/b">') }, "moved"],
  ])("what a file does is compared, and a slash that the folder adds is not (%#)", async (route, files, change) => {
    expect((await diffOf(withPage(route), built(files))).changes["/a"]).toBe(change);
  });

  test("between two folders a slash is a move, and a change names its file", async () => {
    const { pages } = await diffOf(
      built({ "a.html": SOUND }),
      built({ "a/index.html": SOUND, "b.html": page("b", [], NOINDEX) }),
    );
    expect(pages.filter(({ change }) => change !== "gained")).toMatchObject([
      { change: "lost", file: "dist/b.html", line: 3 },
      { path: "/a", change: "moved" },
    ]);
  });
});

describe("a site under a path", () => {
  const docs = (a) => ({ "/docs/": page("docs", ["/docs/a", "/"]), "/docs/a": a });
  const whole = (a, rest) => ({ "/": page("home", ["/docs/", "/about"]), "/about": rest, ...docs(a) });
  const hidden = page("a", [], NOINDEX);

  test.each([
    [
      "both sides name it",
      async () => [whole(SOUND, SOUND), whole(hidden, DROP), { before: `${SITE}/docs/`, after: `${STAGING}/docs/` }],
    ],
    ["production names it", async () => [whole(SOUND, SOUND), whole(hidden, DROP), { before: `${SITE}/docs/` }]],
    ["the preview names it", async () => [whole(SOUND, SOUND), whole(hidden, DROP), { after: `${STAGING}/docs/` }]],
    [
      "the other side is a snapshot of the whole",
      async () => [await snapshotOf(whole(SOUND, SOUND)), whole(hidden, DROP), { after: `${STAGING}/docs/` }],
    ],
    [
      "the other side is a build of that part",
      async () => [
        whole(SOUND, SOUND),
        folderOf({ "index.html": docs()["/docs/"], "a.html": hidden }),
        { before: `${SITE}/docs/` },
      ],
    ],
    [
      "the other side is a build of the whole",
      async () => [
        whole(SOUND, SOUND),
        folderOf({ "index.html": SOUND, "docs/index.html": docs()["/docs/"], "docs/a.html": hidden }),
        { before: `${SITE}/docs/` },
      ],
    ],
  ])("only that part is compared where %s", async (_, sides) => {
    const { changes, counts } = await diffOf(...(await sides()));
    expect([changes, counts]).toEqual([{ "/a": "lost" }, { judged: 2, setAside: 0, unjudged: 0 }]);
  });
});

describe("scripts", () => {
  const shell = (drawn) => ({ ...html(), body: '<title>App</title><script src="/a.js"></script>', drawn });
  const drawn = (report) => shell({ html: page("app").body, ...report });
  const [error, loading] = [
    { errors: [{ message: "TypeError: at 12" }] },
    { placeholder: { kind: "loading", text: "Loading…" } },
  ];
  const failed = (more, url = `${SITE}/a.js`) => ({
    rejected: [{ url, type: "script", outcome: "failed", status: 404, detail: "it answered 404", ...more }],
  });
  const NOT_DRAWN = "is not drawn in full by its scripts";

  test.each([
    [
      {},
      { ...error, ...loading, mainLength: 8 },
      "lost",
      `${NOT_DRAWN}. A script threw "TypeError: at 12". After that, the page stays at "Loading…".`,
    ],
    [{}, { ...failed(), mainLength: 899 }, "lost", `${NOT_DRAWN}. ${STAGING}/a.js was not loaded: it answered 404.`],
    [
      {},
      { ...failed(), mainLength: 900 },
      "changed",
      `has a script that fails. ${STAGING}/a.js was not loaded: it answered 404.`,
    ],
    [{}, { ...error, mainLength: 499 }, "lost", `${NOT_DRAWN}. The console says "TypeError: at 12".`],
    [
      {},
      { ...error, placeholder: { kind: "hidden", text: "" } },
      "lost",
      expect.stringMatching(/next to none of its text/),
    ],
    [
      {},
      { ...error, placeholder: { kind: "error", text: "Oops" } },
      "changed",
      expect.stringMatching(/^is not drawn in full.*says "Oops"/),
    ],
    [{ mainLength: 20 }, { ...error, ...loading, mainLength: 28 }, "lost", expect.stringMatching(/Loading/)],
    [{ mainLength: 20 }, { ...error, ...loading, mainLength: 20 }, "changed", expect.stringMatching(/Loading/)],
    [{ mainLength: 20 }, { ...failed(), mainLength: 28 }, "changed", expect.stringMatching(/^has a script/)],
    [
      failed(),
      { ...failed({ status: 500, detail: "it answered 500" }), mainLength: 800 },
      "lost",
      expect.stringMatching(/answered 500/),
    ],
    [
      {},
      { ...error, movedTo: `${SITE}/b` },
      "lost",
      expect.stringMatching(/^redirects after a script fails\. A script threw/),
    ],
    [{}, { movedTo: `${SITE}/b` }, "moved", "redirects to a different page that was there already"],
  ])("what their failing does to a page (%#)", async (was, is, change, now) => {
    const { pages, messages } = await diffOf(withPage(drawn(was)), withPage(drawn(is)));
    expect([pages.map((each) => each.change), messages[0].replace(/^.*?now it /, "")]).toEqual([[change], now]);
    expect(pages[0].after.flaw === undefined).toBe(change === "moved");
  });

  test.each([
    [{}, { mainLength: 100 }],
    [{}, { ...error, mainLength: 500 }],
    [
      { errors: [{ message: "TypeError: at 345 in https://a.test/a1.js" }] },
      { errors: [{ message: "TypeError: at 7 in https://a.test/b2.js" }], mainLength: 100 },
    ],
    [failed(), { ...failed({}, `${SITE}/b.js`), mainLength: 100 }],
    [{}, { ...failed({ type: "image" }), mainLength: 100 }],
    [{}, { ...failed({ outcome: "withheld" }, "https://b.test/"), mainLength: 100 }],
    [{ mainLength: undefined }, { ...error, ...loading, mainLength: 8 }],
  ])("what is no doing of a failure loses no page (%#)", async (was, is) => {
    const { changes } = await diffOf(withPage(drawn(was)), withPage(drawn(is)));
    expect(changes).toEqual(is.mainLength === 100 ? { "/a": "changed" } : {});
  });

  test("several pages share a cause, with the evidence of one", async () => {
    const site = (report) => linked(many(2, "/p", () => drawn(report)));
    const after = async (report) => (await diffOf(site({}), site(report))).messages[0];
    expect(await after({ ...failed(), mainLength: 1 })).toMatch(
      /^2 pages lost: now they are not drawn in full by their scripts\. For one: http/,
    );
    expect(await after(failed())).toMatch(/now they have a script that fails/);
    expect(await after({ ...error, movedTo: `${SITE}/` })).toMatch(/now they redirect after a script fails/);
  });

  test("a page that is emptied by a request that was newly refused to us is unjudged", async () => {
    const refused = (url) => failed({ uncertain: true }, url).rejected;
    const emptied = (url) => drawn({ ...error, ...loading, mainLength: 8, rejected: refused(url) });
    const outcome = async (was, is) => diffOf(withPage(drawn({ rejected: refused(was) })), withPage(emptied(is)));
    expect(await outcome(`${SITE}/x.js`, `${SITE}/a.js`)).toMatchObject({
      outcome: "incomplete",
      cause: expect.stringMatching(/only for this tester.*localhost:3000\/a.js/),
    });
    expect((await outcome("https://b.test/1", "https://b.test/2")).changes).toEqual({ "/a": "lost" });
  });

  test("a shell that was not rendered is unjudged, unless that was asked for or it is lost all the same", async () => {
    const [site, network] = [withPage(shell()), { hasNoBrowser: true }];
    expect(await diffOf(site, site, { network })).toMatchObject({
      outcome: "incomplete",
      cause: expect.stringMatching(/^1 URL was not judged. Nothing is seen of an application shell.*not asked for/),
    });
    expect(await diffOf(site, site, { render: false })).toMatchObject({ outcome: "clean", mark: "!", compared: 3 });
    expect((await diffOf(site, withPage(SOUND), { network })).mark).toBe("✓");
    const hidden = withPage({ ...shell(), body: NOINDEX + shell().body });
    expect([
      (await diffOf(site, hidden, { network })).changes,
      (await diffOf(hidden, hidden, { network })).outcome,
    ]).toEqual([{ "/a": "lost" }, "clean"]);
    const folder = folderOf({ "index.html": shell() });
    expect((await diffOf(folder, folder)).outcome).toBe("incomplete");
  });

  test("a difference is unjudged where only one side was rendered", async () => {
    const rendered = await snapshotOf(withPage(shell(page("app", [], canonical("/a")).body)));
    const network = { hasNoBrowser: true };
    const unrendered = await snapshotOf(withPage(shell()), { network });
    for (const sides of [
      [rendered, unrendered],
      [unrendered, rendered],
    ])
      expect((await diffOf(...sides)).cause).toMatch(/Scripts were run on one side only/);
    expect(
      (await diffOf(rendered, withPage({ ...shell(), body: NOINDEX + shell().body }), { network })).changes,
    ).toEqual({ "/a": "lost" });
  });
});

describe("pages that still answer 200", () => {
  const posts = many(3, "/p");
  const withAll = (route) => ({ ...linked(posts), ...many(3, "/p", () => route) });

  test.each([
    [{ ...linked({}), "/robots.txt": "", "*": page("Back soon") }, "lost", "are the site's error page, with a 200"],
    [withAll({ ...html(), body: "" }), "lost", "are empty"],
    [withAll({ headers: { "content-type": "text/plain" }, body: SOUND.body }), "lost", "are not sent as HTML"],
    [withAll(page("Welcome")), "changed", "are copies of another page"],
  ])("earn no tick once they are no longer themselves (%#)", async (after, change, now) => {
    const { messages, mark } = await diffOf(linked(posts), after);
    expect([messages[0], mark]).toEqual([expect.stringMatching(`pages ${change}: now they ${now}$`), "✗"]);
  });

  const titled = (title, text) => ({ ...html(), body: `<title>${title}</title><p>${text}` });
  const articles = (text) => linked(many(3, "/p", (path) => titled(path, text(path))));

  test.each([
    [(path) => `${path} ${"word ".repeat(100)}`, (path) => `Index of ${path}`, "have lost most of their text"],
    [(path) => `About ${path}`, () => "Fatal error: call to an undefined function", "all have the same text"],
  ])("are changed once their own text is gone (%#)", async (was, is, now) => {
    expect((await diffOf(articles(was), articles(is))).messages).toEqual([`3 pages changed: now they ${now}`]);
    expect((await diffOf(articles(is), articles(was))).messages).toEqual([]);
    expect((await diffOf(articles(is), articles(is))).messages).toEqual([]);
  });

  test.each([
    [600, 400, undefined],
    [600, 299, "changed"],
    [210, 11, undefined],
    [210, 10, "changed"],
  ])("a text of %i characters that is cut to %i is %s", async (was, is, change) => {
    const [before, after] = [was, is].map((length) => withPage(titled("A", "x".repeat(length))));
    expect((await diffOf(before, after)).changes["/a"]).toBe(change);
  });

  test("are changed once they have no title, as when compressed bytes are sent as they are", async () => {
    const garbled = { ...html(), body: "x".repeat(500) };
    expect((await diffOf(withPage(SOUND), withPage(garbled))).messages).toEqual(["/a changed: now it has no title"]);
    expect((await diffOf(withPage(garbled), withPage(garbled))).messages).toEqual([]);
  });

  test.each([
    [{ ...html(), body: "" }, "lost: now it is empty"],
    [{ headers: { "content-type": "text/plain" }, body: SOUND.body }, "lost: now it is not sent as HTML"],
    [titled("Oh dear", "Nothing here"), "lost: now it is the site's error page, with a 200"],
    [page("b"), "changed: now it is a copy of another page"],
    [titled("Z", "z".repeat(5)), "changed: now it has lost most of its text"],
  ])("one such page is named (%#)", async (is, message) => {
    const site = (z) => ({
      ...linked({ "/b": page("b"), "/z": z }),
      "/robots.txt": "",
      "*": titled("Oh dear", "Nothing here"),
    });
    expect((await diffOf(site(titled("Z", "z".repeat(400))), site(is))).messages).toEqual([`/z ${message}`]);
  });

  test("a page that keeps its text is no change when others copy it", async () => {
    const site = (text) => articles((path) => (path === "/p0" ? "Soon" : text(path)));
    expect(
      (
        await diffOf(
          site((path) => path),
          site(() => "Soon"),
        )
      ).changes,
    ).toEqual({ "/p1": "changed", "/p2": "changed" });
  });

  test("a page that was not indexable anyway may lose its text", async () => {
    const hidden = (length) => withPage(page("x".repeat(length), [], NOINDEX));
    expect((await diffOf(hidden(900), hidden(9))).pages).toEqual([]);
  });

  test("a short page that its scripts leave with next to nothing has lost its text", async () => {
    const app = (text) => withPage({ ...html(), body: `<title>A</title><script></script><p>${text}` });
    const { messages } = await diffOf(app("word ".repeat(40)), app("Fatal error"), { render: true });
    expect(messages).toEqual([expect.stringMatching(/^\/a (lost|changed)/)]);
  });

  test("an early snapshot hides no page that has become the error page", async () => {
    const site = (a) => ({ ...withPage(a), "/robots.txt": "", "*": titled("Oh dear", "x") });
    const early = async (a) => {
      const kept = (await auditOf(site(a))).lines.filter((line) => !/not-there|"type":"end"/.test(line));
      return fileOf(`${kept.join("")}{"type":"end","records":${kept.length - 1}}\n`);
    };
    for (const was of [titled("A", "x"), titled("Oh dear", "x".repeat(101))])
      expect((await diffOf(await early(was), site(titled("Oh dear", "x")))).changes).toEqual({ "/a": "lost" });
    expect((await diffOf(await early(titled("Oh dear", "x".repeat(100))), site(titled("Oh dear", "x")))).pages).toEqual(
      [],
    );
  });

  test("are no change where only one side could tell that they are the error page", async () => {
    const site = (text) => ({
      ...Object.fromEntries(Object.entries(linked(posts)).filter(([path]) => path !== "/p0")),
      "/robots.txt": "",
      "*": (path) => ({ ...html(), body: `<title>Oh dear</title>${text} ${path}` }),
    });
    const { lines } = await auditOf(site("Monday"));
    const kept = lines.filter((line) => !/not-there|"type":"end"/.test(line));
    const early = fileOf(`${kept.join("")}{"type":"end","records":${kept.length - 1}}\n`);
    expect((await diffOf(early, site("Tuesday"))).pages).toEqual([]);
    const files = {
      "index.html": linked(posts)["/"],
      "p0.html": "<title>Oh dear</title>Monday /p0",
      "p1.html": posts["/p1"],
      "p2.html": posts["/p2"],
    };
    expect((await diffOf(folderOf(files), site("Monday"))).pages).toEqual([]);
  });
});

test("a build of one part of a host is judged by the host's robots.txt", async () => {
  const live = { "/robots.txt": star("Disallow: /docs/x"), "/docs/": page("docs", ["/docs/x"]) };
  const built = folderOf({ "index.html": live["/docs/"], "x.html": SOUND });
  expect(await diffOf(live, built, { before: `${SITE}/docs/` })).toMatchObject({
    equivalent: true,
    pages: [],
    mark: "✓",
  });
});

test("a listed site is compared whole", async () => {
  expect((await diffOf(listed(many(5, "/p")), listed(many(4, "/p")))).changes).toEqual({ "/p4": "lost" });
});

test("each URL that is not compared has its cause", async () => {
  const causes = async (...sides) =>
    (await diffOf(...sides)).omissions.map(({ kind, cause, isSample }) => [kind, cause, isSample]);
  const [gone, whole] = [
    await snapshotOf(linked({})),
    await snapshotOf(linked({ "/a": SOUND, "/x": { status: 404 } })),
  ];
  expect(await causes(whole, gone)).toEqual([["setAside", "gone", undefined]]);
  expect(await causes(withPage(SOUND), withPage(DROP))).toEqual([["unjudged", "no-answer", undefined]]);
  expect(await causes(await snapshotOf(withPage(DROP)), withPage(SOUND))).toEqual([["setAside", "no-baseline", true]]);
  const sample = await snapshotOf(linked(many(9, "/p")), { maxPages: 3 });
  expect(await causes(sample, linked(many(9, "/p")))).toContainEqual(["setAside", "not-in-sample", true]);
});

test("a URL that both sides crawled is asked for once on each", async () => {
  const { requests } = await diffOf(withPage(SOUND), withPage(SOUND));
  expect(requests.filter((url) => url.endsWith("/a"))).toEqual(["/a", `${STAGING}/a`]);
});

test("a sitemap that is newly broken is not excused by another that was broken before", async () => {
  const site = (name) => ({
    ...withPage(SOUND),
    "/robots.txt": `Sitemap: ${SITE}/${name}`,
    [`/${name}`]: { status: 403 },
  });
  expect((await diffOf(site("a.xml"), site("b.xml"))).outcome).toBe("incomplete");
});

test("a shell that is not rendered says why, and is accepted only if it was one before", async () => {
  const shell = { ...html(), body: '<title>App</title><script src="/a.js"></script>' };
  const unrendered = { network: { hasNoBrowser: true } };
  expect((await diffOf(withPage(shell), withPage(shell), unrendered)).cause).toMatch(/unless its scripts are run/);
  expect((await diffOf(withPage(SOUND), withPage(shell), { render: false })).cause).toMatch(/was not asked for/);
  expect((await diffOf(withPage(shell), withPage(shell), { render: false })).outcome).toBe("clean");
  expect((await diffOf(withPage({ status: 404 }), withPage(shell), { render: false })).changes).toEqual({
    "/a": "gained",
  });
});

test("a folder's unlinked page is not gained against a snapshot, whose crawl could not have found it", async () => {
  const { snapshot } = await auditOf({ "/": page("home") });
  const after = folderOf({ "index.html": page("home"), "unlinked.html": page("unlinked") });
  expect(await runJob(siteDiffJob, { before: snapshot, after })).toMatchObject({ pages: [], counts: { setAside: 1 } });
});
