import { expect, test } from "vitest";
import { runJob } from "../../src/jobs/job.ts";
import { pageJob } from "../../src/jobs/page/job.ts";
import { auditOf, fileOf, folderOf, linked, many, memoryWeb, SITE } from "../support/memory.js";
import { NOINDEX, page } from "../support/site.js";

const loading = (path, src) => page(path, [], `<script src="${src}"></script>`);
const GATED = {
  ...many(12, "/p", (path) => loading(path, "/site.js")),
  "/p6": { ...loading("/p6", "/gate.js"), drawn: page("/p6", [], NOINDEX).body },
};

test("a crawl renders a page that loads a script which its sample did not, and a snapshot agrees", async () => {
  const { states, snapshot } = await auditOf(linked(GATED));
  expect(states["/p6"]).toBe("noindex");
  expect((await auditOf({}, { target: snapshot })).states).toEqual(states);
});

test("so does the check of a list", async () => {
  const list = {
    source: fileOf(
      Object.keys(GATED)
        .map((path) => SITE + path)
        .join("\n"),
      "urls.txt",
    ),
  };
  expect(await runJob(pageJob, { list }, memoryWeb(GATED).env)).toMatchObject({ indexable: 11, outcome: "found" });
});

test("a script's query makes it no new one, and the further renders are limited", async () => {
  const rendersOf = async (srcOf) =>
    (await auditOf(linked(many(60, "/p", (path) => loading(path, srcOf(path)))))).renders.length;
  const sample = await rendersOf(() => "/site.js");
  expect(await rendersOf((path) => `/site.js?on=${path}`)).toBe(sample);
  expect(await rendersOf((path) => `${path}.js`)).toBe(sample + 20);
});

test.each([
  ['location.replace("/new/")', "!"],
  ['window.location.href = "/new/";', "!"],
  ['if (document.cookie.indexOf("age=") < 0) { window.location.href = "/"; }', "!"],
  ['if(/Mobi/.test(navigator.userAgent))window.location.replace("/m/")', "!"],
  ['if (location.protocol !== "https:") location.href = "https://a.test/"', "✓"],
  ["if (top !== self) top.location = self.location", "✓"],
  ['button.onclick = () => location.replace("/new/")', "✓"],
])("an inline script that was not run and is %j has the mark %s", async (script, mark) => {
  const target = folderOf({ "index.html": page("home", [], `<script>${script}</script>`) });
  expect((await auditOf({}, { target })).mark).toBe(mark);
});

test("the first page with more inline scripts than any before it is rendered", async () => {
  const routes = { ...many(12, "/p"), "/p10": page("age", [], "<script>askForAge()</script>") };
  expect((await auditOf(linked(routes))).renders).toEqual(["/p10"]);
});

const script = (body) => ({ headers: { "content-type": "text/javascript" }, body });
const HIDES = `if (location.pathname === "/p10") { const m = document.createElement("meta"); m.content = "noindex"; }`;
const ONE_HIDDEN = linked({
  ...many(12, "/p", (path) => loading(path, "/site.js")),
  "/p10": { ...loading("/p10", "/site.js"), drawn: page("/p10", [], NOINDEX).body },
});

test("a script of the site that can add a noindex has every page rendered, and is asked for once", async () => {
  const { states, snapshot, requests } = await auditOf({ ...ONE_HIDDEN, "/site.js": script(HIDES) });
  expect(states["/p10"]).toBe("noindex");
  expect(requests.filter((path) => path === "/site.js")).toHaveLength(1);
  expect((await auditOf({}, { target: snapshot })).states).toEqual(states);
});

test.each([
  [HIDES, "!"],
  [`${"/* a long library */".repeat(500)} $("head").append('<meta name="robots" content="noindex">')`, "!"],
  ['location.replace("/new/")', "!"],
  ['React.createElement("meta", { name: "robots", content: "noindex" })', "✓"],
  ["const isHidden = /noindex/.test(tag.content); menu.append(item)", "✓"],
])("a folder's script that was not run gets its mark, case %#", async (code, mark) => {
  const target = folderOf({
    "index.html": page("home", ["/a.html"]),
    "a.html": loading("a", "/site.js"),
    "site.js": code,
  });
  const audit = await auditOf({}, { target });
  expect(audit.mark).toBe(mark);
  expect(audit.pages.map(({ uncertain }) => uncertain)).toEqual([false, mark === "!"]);
});
