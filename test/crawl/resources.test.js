import { expect, test } from "vitest";
import { runJob } from "../../src/jobs/job.ts";
import { siteDiffJob } from "../../src/jobs/site-diff.ts";
import { auditOf, DROP, fileOf, folderOf, linked, many, memoryWeb, SITE } from "../support/memory.js";
import { page, redirect } from "../support/site.js";

const CSS = { headers: { "content-type": "text/css" }, body: "p { color: red }" };
const styled = (href) => `<link rel="stylesheet" href="${href}">`;
const siteWith = (head, more) => ({ ...linked(many(3, "/p", (path) => page(path, [], head))), ...more });
const broken = ({ findings }) => findings.filter(({ id }) => id === "broken-resource");

test.each([
  [{ status: 404 }, "answers 404"],
  [{ status: 500 }, "answers 500"],
  [{ status: 403 }, "answers 403 while the page is served"],
  [DROP, "gives no answer while the page is served"],
  [redirect("/gone.css"), "answers 404"],
  [page("home"), "is answered with a web page"],
])(
  "a stylesheet that fails is asked for once under a name, and is a warning that a snapshot repeats (%#)",
  async (route, what) => {
    const audit = await auditOf(siteWith(styled("/a.css"), { "/a.css": route }));
    const message = `The stylesheet ${SITE}/a.css ${what}, and 3 pages use it.`;
    expect([audit.mark, audit.counts.judged, broken(audit)]).toMatchObject(["!", 4, [{ message }]]);
    const times = (requests) => requests.filter((path) => path === "/a.css").length;
    expect([times(audit.byName), times(audit.requests)]).toEqual([
      1,
      route !== DROP && [404, 200].includes(route.status ?? 200) ? 0 : 1,
    ]);
    expect(broken(await auditOf({}, { target: audit.snapshot }))).toEqual(broken(audit));
  },
);

test.each([
  ["works", "/a.css", { "/a.css": CSS }],
  ["has moved", "/a.css", { "/a.css": redirect("/b.css"), "/b.css": CSS }],
  ["is another site's", "https://b.test/a.css", {}],
])("one that %s is no finding", async (_, href, more) => {
  const audit = await auditOf(siteWith(styled(href), more));
  expect([broken(audit), audit.requests.includes("https://b.test/a.css")]).toEqual([[], false]);
});

test("one that robots.txt blocks is not asked for", async () => {
  const audit = await auditOf(siteWith(styled("/a.css"), { "/robots.txt": "User-agent: *\nDisallow: /a.css" }));
  expect(audit.requests).not.toContain("/a.css");
});

test("of very many, the most used are asked for", async () => {
  const own = many(150, "/p", (path) => page(path, [], styled(`${path}.css`) + styled("/z.css")));
  const { requests, byName } = await auditOf(linked(own));
  const asked = [...byName, ...requests].filter((path) => path.endsWith(".css"));
  expect([asked.length, asked[0]]).toEqual([100, "/z.css"]);
});

test("in a folder, a rule that swallows a script is named, and the host's own scripts are not missed", async () => {
  const head = '<script src="/app.js"></script><script src="/_vercel/insights/script.js"></script>';
  const files = { "index.html": page("home", [], head), "app.js": "", _redirects: "\n/* /index.html 200!" };
  const audit = await auditOf({}, { target: folderOf(files), as: SITE, hostedOn: "netlify" });
  expect(broken(audit)).toMatchObject([{ count: 1, file: "dist/_redirects", line: 2 }]);
});

test("in a comparison it is new only where the earlier side looked, and found it sound", async () => {
  const snapshot = (href, more) => auditOf(siteWith(styled(href), more));
  const newSince = async (before, after) =>
    broken(await runJob(siteDiffJob, { before, after: after.snapshot }, memoryWeb({}).env)).length;
  const [sound, failing, renamed] = [
    await snapshot("/a.css", { "/a.css": CSS }),
    await snapshot("/a.css"),
    await snapshot("/b.css"),
  ];
  const older = failing.lines.filter((line) => !line.includes('"key":"https://a.test/a.css'));
  older.push(`${JSON.stringify({ ...JSON.parse(older.pop()), records: older.length - 1 })}\n`);
  expect([
    await newSince(sound.snapshot, failing),
    await newSince(sound.snapshot, renamed),
    await newSince(failing.snapshot, failing),
    await newSince(fileOf(older.join("")), failing),
  ]).toEqual([1, 1, 0, 0]);
});

test.each([
  ["/a.css", styled("/a.css"), { "content-type": "text/plain" }, 1],
  ["/a.css", styled("/a.css"), {}, 0],
  ["/a.js", '<script src="/a.js"></script>', { "content-type": "text/html", "x-content-type-options": "nosniff" }, 1],
  ["/a.js", '<script src="/a.js"></script>', { "content-type": "text/html" }, 0],
  ["/a.js", '<script type="module" src="/a.js"></script>', { "content-type": "text/html" }, 1],
])("%s by %s sent with %j is refused by a browser %i times", async (path, head, headers, times) => {
  expect(broken(await auditOf(siteWith(head, { [path]: { headers, body: "a" } })))).toHaveLength(times);
});

test("a firewall that has begun to refuse us is not put down to the stylesheets, but there is no tick", async () => {
  let isShut = false;
  const shut = () => {
    isShut = true;
    return { status: 403 };
  };
  const audit = await auditOf({ "/": () => (isShut ? shut() : page("home", [], styled("/a.css"))), "/a.css": shut });
  expect([broken(audit), audit]).toMatchObject([[], { unseenResources: 1, mark: "!", outcome: "clean" }]);
});

test.each([
  ["http://localhost:1313/a.css", 1],
  ["https://cdn.test/a.css", 0],
])("a public page's stylesheet at %s is out of a crawler's reach %i times", async (href, times) => {
  const target = folderOf({ "index.html": page("home", [], styled(href)) });
  const { findings } = await auditOf({}, { target, as: SITE });
  expect(findings.filter(({ id }) => id === "local-resource")).toHaveLength(times);
});

test("one that is refused for its rate costs the tick, though another is served", async () => {
  const audit = await auditOf(
    siteWith(styled("/a.css") + styled("/b.css"), { "/a.css": CSS, "/b.css": { status: 429 } }),
  );
  expect([broken(audit), audit]).toMatchObject([[], { unseenResources: 1, mark: "!" }]);
});

const importing = (body) => ({ ...CSS, body });
const BLOCKS_THEME = { "/robots.txt": "User-agent: *\nDisallow: /theme/" };

test.each([
  [{ "/a.css": importing('/* Shop */ @charset "utf-8"; @import url("b.css") screen;') }, /b.css answers 404, and 3/],
  [{ "/a.css": importing("@import 'x/b.css';"), "/x/b.css": importing("@import url(c.css);") }, /x.c.css answers 404/],
  [{ "/a.css": redirect("/x/a.css"), "/x/a.css": importing('@import"b.css";') }, /x.b.css answers 404/],
  [{ "/a.css": importing('@import "/theme/b.css";'), ...BLOCKS_THEME }, /b.css is blocked by line 2 of robots.txt/],
  [
    { "/a.css": redirect("/theme/a.css"), ...BLOCKS_THEME },
    /a.css redirects to .*theme.a.css, which is blocked by line 2/,
  ],
  [{ "/a.css": importing('@import "a.css"; @import "b.css"; @import "https://b.test/c.css";'), "/b.css": CSS }],
  [{ "/a.css": importing('/* @import "b.css"; */ p { color: red } @import "c.css";') }],
])("a stylesheet's imports and redirects are followed (%#)", async (more, message) => {
  const audit = await auditOf(siteWith(styled("/a.css"), more));
  expect(broken(audit)).toMatchObject(message ? [{ message: expect.stringMatching(message) }] : []);
  expect(audit.requests.filter((path) => /theme|b\.test/.test(path))).toEqual([]);
  expect(broken(await auditOf({}, { target: audit.snapshot }))).toEqual(broken(audit));
});

test("a missing import is new only against a side that read the imports", async () => {
  const snapshot = (route) => auditOf(siteWith(styled("/a.css"), { "/a.css": route }));
  const [sound, failing] = [await snapshot(CSS), await snapshot(importing('@import "b.css";'))];
  const newSince = async (before) =>
    broken(await runJob(siteDiffJob, { before, after: failing.snapshot }, memoryWeb({}).env)).length;
  const older = fileOf(sound.lines.join("").replace(',"imports":[]', ""));
  expect([await newSince(sound.snapshot), await newSince(older)]).toEqual([1, 0]);
});
