import { describe, expect, test } from "vitest";
import { runJob } from "../../src/jobs/job.ts";
import { siteDiffJob } from "../../src/jobs/site-diff.ts";
import { Web } from "../../src/site/web.ts";
import { diffOf, snapshotOf } from "../support/diff.js";
import { exampleFetcher, ORIGIN } from "../support/examples.js";
import { ids } from "../support/fixtures.js";
import { auditOf, DROP, folderOf, linked, listed, many, SITE } from "../support/memory.js";
import { html, numbered, page, redirect, urlset } from "../support/site.js";

const errorsIn = async (...sides) => (await diffOf(...sides)).findings.filter(({ severity }) => severity === "error");

describe("content-lost", () => {
  const words = (length) => "x".repeat(length);
  const article =
    ({ menu = 0, text, title, hasMain }) =>
    (path, n) => {
      const own = `<h1>${path}</h1>${words(text * (n + 1))}`;
      return {
        ...html(),
        body: `<title>${title ?? path}</title><nav>${words(menu)}</nav>${hasMain ? `<main>${own}</main>` : own}`,
      };
    };
  const site = (options, pages = 6) => ({
    ...linked(many(pages, "/p", article(options))),
    "/": {
      ...html(),
      body: `<title>Home</title><nav>${words(options.menu ?? 0)}</nav>${Object.keys(many(pages, "/p"))
        .map((path) => `<a href="${path}"></a>`)
        .join("")}Hello`,
    },
  });

  test.each([
    [{ text: 500 }, { text: 1 }, "6 pages lost most of their text."],
    [{ menu: 9000, text: 500 }, { menu: 9000, text: 1 }, "6 pages lost most of their text."],
    [
      { menu: 9000, text: 500, hasMain: true },
      { menu: 9000, text: 1, hasMain: true },
      "6 pages lost most of their text.",
    ],
    [{ text: 500 }, { text: 500, title: "Vite App" }, '6 pages that differed now all have the title "Vite App".'],
    [{ text: 500 }, { text: 500, title: "" }, "6 pages that differed now all have no title."],
    [{ menu: 9000, text: 500 }, { text: 500 }, undefined],
    [{ menu: 9000, text: 500, hasMain: true }, { text: 500, hasMain: true }, undefined],
    [{ text: 500, title: "Shop" }, { text: 500, title: "Our shop" }, undefined],
    [{ text: 500 }, { text: 400 }, undefined],
  ])("from %j to %j", async (was, is, message) => {
    expect((await errorsIn(site(was), site(is)))[0]?.message).toBe(message);
  });

  test("one text under each page's own heading and date is a loss, and a notice added to each is none", async () => {
    const story = (path) => `The story of ${path}. `.repeat(30);
    const posts = (body) =>
      linked(
        many(6, "/p", (path, n) => ({
          ...html(),
          body: `<title>${path}</title><h1>${path}</h1><time>${10 ** n}</time>${body(path)}`,
        })),
      );
    const notice = "This is for members only. ".repeat(40);
    expect(
      await errorsIn(
        posts(story),
        posts(() => notice),
      ),
    ).toMatchObject([{ id: "content-lost", count: 6 }]);
    for (const between of ["", "<footer>"])
      expect(
        await errorsIn(
          posts(story),
          posts((path) => story(path) + between + notice),
        ),
      ).toEqual([]);
  });

  test.each(["page/2/", "?paged=2"])("lists whose entries have moved on to %s have lost nothing", async (next) => {
    const lists = (text, links) =>
      linked(Object.fromEntries(numbered(6, (n) => [`/tag${n}/`, page(`${n} ${words(text)}`, links)])));
    expect(await errorsIn(lists(3000, []), lists(300, [next]))).toEqual([]);
    expect(ids(await errorsIn(lists(3000, [next]), lists(1, [next])))).toEqual(["content-lost"]);
    expect(ids(await errorsIn(lists(3000, [next]), lists(300, [])))).toEqual(["content-lost"]);
  });

  test("a few pages of many may be cut, and accepted pages do not count", async () => {
    const cut = (pages) => ({ ...site({ text: 500 }, 20), ...many(pages, "/p", article({ text: 1 })) });
    expect(await errorsIn(cut(0), cut(4))).toEqual([]);
    expect(await errorsIn(cut(0), cut(5))).toMatchObject([{ id: "content-lost", count: 5 }]);
    expect(await errorsIn(cut(0), cut(5), { accept: ["/p0"] })).toEqual([]);
  });

  test("pages that moved are compared at their new URLs", async () => {
    const moved = (text) => ({
      ...site({ text: 500 }),
      ...many(6, "/p", (_, n) => redirect(`/q${n}`)),
      ...many(6, "/q", article({ text })),
    });
    expect([
      ids(await errorsIn(site({ text: 500 }), moved(1))),
      await errorsIn(site({ text: 500 }), moved(500)),
    ]).toEqual([["content-lost"], []]);
  });
});

describe("hreflang-lost", () => {
  const links = (tag) =>
    ["/", "/de/"]
      .map((path) => `<${tag} rel="alternate" hreflang="${path === "/" ? "en" : "de"}" href="${SITE}${path}"/>`)
      .join("");
  const site = (head, inSitemap = "") => ({
    "/": page("home", ["/de/"], head),
    "/de/": page("Deutsch", [], head),
    "/sitemap.xml": urlset(["/", "/de/"].map((path) => `<loc>${SITE}${path}</loc>${inSitemap}`)).replace(
      "<urlset",
      '<urlset xmlns:xhtml="http://www.w3.org/1999/xhtml"',
    ),
  });
  const [onPages, inSitemap, nowhere] = [site(links("link")), site("", links("xhtml:link")), site("")];

  test.each([
    [onPages, nowhere, ["hreflang-lost"]],
    [inSitemap, nowhere, ["hreflang-lost"]],
    [
      onPages,
      { ...nowhere, "/": page("home", ["/de/"], `<link rel="alternate" hreflang="en" href="${SITE}/">`) },
      ["hreflang-lost"],
    ],
    [
      onPages,
      {
        ...nowhere,
        "/sitemap.xml": inSitemap["/sitemap.xml"].replace(
          /(<loc>(\S+?)<\/loc>).*?(?=<\/url>)/g,
          '$1<xhtml:link rel="alternate" hreflang="en" href="$2"/>',
        ),
      },
      ["hreflang-lost"],
    ],
    [onPages, site(links("link").replace(/hreflang="\w+"/g, 'hreflang=""')), ["hreflang-lost"]],
    [onPages, site(links("link").replace(/hreflang="\w+"/g, 'hreflang="undefined"')), ["hreflang-lost"]],
    [onPages, inSitemap, []],
    [inSitemap, onPages, []],
  ])("the links may be on the pages or in the sitemap (%#)", async (was, is, found) => {
    expect(ids(await errorsIn(was, is))).toEqual(found);
  });

  test("a language that is accepted, but still there, is missed", async () => {
    for (const before of [onPages, inSitemap])
      expect(ids(await errorsIn(before, nowhere, { accept: ["/de/*"] }))).toEqual(["hreflang-lost"]);
  });

  test("a language that is accepted as lost is not missed", async () => {
    const english = { ...listed({}), "/de/": { status: 404 } };
    for (const before of [onPages, inSitemap])
      expect((await diffOf(before, english, { accept: ["/de/*"] })).outcome).toBe("clean");
  });
});

describe("sitemap-lost", () => {
  const site = { ...listed(many(6, "/p")), ...linked(many(6, "/p")) };

  test.each([
    [{ "/sitemap.xml": { status: 404 } }, "error"],
    [{ "/sitemap.xml": page("home") }, "error"],
    [{ "/sitemap.xml": redirect("/") }, "error"],
    [{ "/sitemap.xml": urlset([]) }, "error"],
    [{ "/sitemap.xml": urlset(["{origin}/"]) }, "warning"],
    [{ "/sitemap.xml": urlset(["https://staging.test/"]) }, "error"],
    [{ "/sitemap.xml": DROP }, undefined],
    [{ ...many(6, "/q"), "/sitemap.xml": listed(many(6, "/q"))["/sitemap.xml"] }, undefined],
    [
      { "/sitemap.xml": { status: 404 }, "/robots.txt": "Sitemap: {origin}/new.xml", "/new.xml": site["/sitemap.xml"] },
      undefined,
    ],
  ])("with %j it is %s", async (routes, severity) => {
    const { findings } = await diffOf(site, { ...site, ...routes });
    expect(findings.find(({ id }) => id === "sitemap-lost")?.severity).toBe(severity);
  });

  test("a build of one part need not hold the host's sitemap", async () => {
    const live = { "/docs/": page("docs"), "/sitemap.xml": urlset([`${SITE}/docs/`]) };
    expect(await errorsIn(live, folderOf({ "index.html": page("docs") }), { before: `${SITE}/docs/` })).toEqual([]);
  });
});

describe("a refusal of Googlebot's name", () => {
  const refusing = (status) =>
    exampleFetcher({
      "/": { forGooglebot: { status } },
      "http://localhost/": { forGooglebot: { status } },
      "http://localhost/robots.txt": "#",
    });

  test.each([
    [200, 403, ORIGIN, "error"],
    [200, 403, "http://localhost", "warning"],
    [200, 429, ORIGIN, "warning"],
    [403, 403, ORIGIN, undefined],
  ])("from %i to %i at %s is %s", async (was, is, after, severity) => {
    const { snapshot: before } = await auditOf({}, { target: ORIGIN, network: { fetcher: refusing(was) } });
    const { findings } = await runJob(siteDiffJob, { before, after }, { web: new Web({ fetcher: refusing(is) }) });
    expect(findings.filter(({ id }) => id === "differs-by-user-agent").map((each) => each.severity)).toEqual(
      severity ? [severity] : [],
    );
  });

  test("is not new against a folder, which was never asked", async () => {
    const before = folderOf({ "index.html": html() });
    const { findings } = await runJob(
      siteDiffJob,
      { before, after: ORIGIN },
      { web: new Web({ fetcher: refusing(403) }) },
    );
    expect(ids(findings)).not.toContain("differs-by-user-agent");
  });
});

test("a watch's state that did not read the sitemaps has not lost them", async () => {
  const site = listed(many(2, "/p"));
  const { lines } = await auditOf(site);
  const fixed = {
    ...(await snapshotOf(site)),
    open: async function* () {
      yield Buffer.from(lines.join("").replace('"isFixed":false', '"isFixed":true'));
    },
  };
  expect(await errorsIn(await snapshotOf(site), fixed)).toEqual([]);
});

describe("redirect-lost", () => {
  const site = (route) => linked({ "/old": route, "/new": page("new") });
  const severityOf = async (before, after) =>
    (await diffOf(before, after)).findings.find(({ id }) => id === "redirect-lost")?.severity;

  test.each([
    [{ status: 404 }, "error"],
    [redirect("/"), "error"],
    [redirect("/gone"), "error"],
    [page("back"), undefined],
    [redirect("/new", 308), undefined],
  ])("a permanent redirect that is now %j is %s", async (route, severity) => {
    expect(await severityOf(await snapshotOf(site(redirect("/new"))), await snapshotOf(site(route)))).toBe(severity);
  });

  test("is seen along a chain of snapshots, and a later one that did not ask has no tick", async () => {
    const [moved, dropped] = [site(redirect("/new")), linked({ "/new": page("new") })];
    const before = await snapshotOf(moved);
    expect(await severityOf(before, await snapshotOf(dropped, { list: { source: before } }))).toBe("error");
    expect((await diffOf(before, await snapshotOf(dropped))).mark).toBe("!");
  });

  test("is a warning on another server, which may not have production's rules", async () => {
    expect(await severityOf(site(redirect("/new")), site({ status: 404 }))).toBe("warning");
  });

  test("is not raised beside the loss of its target", async () => {
    expect(
      await severityOf(site(redirect("/new")), { ...site(redirect("/new")), "/new": { status: 404 } }),
    ).toBeUndefined();
  });
});

test("links that now lead nowhere are an error, and links that were only removed are not", async () => {
  const posts = many(6, "/p");
  const site = (prefix) => ({
    ...listed(posts),
    "/": page("home", prefix === undefined ? [] : Object.keys(posts).map((path) => prefix + path)),
  });
  expect([ids(await errorsIn(site(""), site("/base"))), await errorsIn(site(""), site())]).toEqual([
    ["links-lost"],
    [],
  ]);
});

test("a permanent redirect that turns temporary is a lost redirect", async () => {
  const site = (status) => snapshotOf({ ...linked({ "/old": redirect("/new", status) }), "/new": page("new") });
  const { findings } = await diffOf(await site(301), await site(302));
  expect(findings[0]).toMatchObject({
    id: "redirect-lost",
    message: expect.stringMatching(/no longer leads for good/),
  });
});

test.each([
  ["robots", "nofollow"],
  ["robots", "nosnippet"],
  ["robots", "unavailable_after: 2099-01-31"],
  ["bingbot", "noindex"],
])("a new %s tag with %s costs the tick", async (name, content) => {
  const site = (head) => linked({ "/a": page("a", [], head) });
  expect(await diffOf(site(""), site(`<meta name="${name}" content="${content}">`))).toMatchObject({ mark: "!" });
});

describe("a short page", () => {
  const TEXT =
    "Visit our workshop at the harbour. We are open from Monday to Friday, and on Saturday mornings by appointment.";
  const MENU = '<a href="/">Home</a><footer>All of this was written by the people who make the kettles.</footer>';
  const site = (text) =>
    linked({
      "/contact": { ...html(), body: `<title>Contact</title><h1>Contact</h1>${text}${MENU}` },
      "/long": page("x".repeat(2000)),
    });

  test.each([
    ["", ["/contact changed: now it has lost most of its text"]],
    ["We have moved.", []],
    [TEXT.replace("Monday", "Tuesday"), []],
  ])("whose text becomes %j", async (text, messages) => {
    expect((await diffOf(site(TEXT), site(text))).messages).toEqual(messages);
  });

  test("keeps its text when a theme's dialogs go", async () => {
    const dialogs = `We are open.<a href="/">Search</a>${"From here you can search these documents. ".repeat(4)}`;
    expect((await diffOf(site(dialogs), site("We are open."))).messages).toEqual([]);
  });
});

test.each([DROP, { status: 502 }])("one failure under Googlebot's name is no refusal (%#)", async (failure) => {
  const answers = [failure];
  const home = {
    ...page("home"),
    get forGooglebot() {
      return answers.shift();
    },
  };
  const later = await auditOf({ "/": home });
  const replayed = await auditOf({}, { target: later.snapshot });
  expect([answers, ids([...later.findings, ...replayed.findings])]).toEqual([
    [],
    expect.not.arrayContaining(["differs-by-user-agent"]),
  ]);
});

test.each([
  [false, true],
  [true, false],
])("text that is gone from the served HTML is lost, with rendering %s before and %s after", async (...renders) => {
  const site = (text) =>
    linked(many(6, "/p", (path) => page(text(path), [], '<script src="https://b.test/a.js"></script>')));
  const [full, cut] = [(path) => path.repeat(300), (path) => path];
  const found = async (was, is) =>
    (
      await diffOf(
        await snapshotOf(site(was), { render: renders[0] }),
        await snapshotOf(site(is), { render: renders[1] }),
      )
    ).findings.map(({ id }) => id);
  expect([await found(full, cut), await found(full, full)]).toEqual([expect.arrayContaining(["content-lost"]), []]);
});
