import { expect, test } from "vitest";
import { PAGE_LIMITS } from "../../src/core/limits.ts";
import { actionsOn, visit } from "../../src/crawl/visit.ts";
import { GOOGLEBOT } from "../../src/crawlers/select.ts";
import { star } from "../support/fixtures.js";
import { auditOf, DROP, folderOf, linked, memoryWeb, SITE, STAGING } from "../support/memory.js";
import { html, NOINDEX, numbered, page, redirect } from "../support/site.js";

const RENDER = { pages: "all", isAskedFor: true, hasScreenshot: false };

async function visitOf(routes, options) {
  const { env, ...log } = memoryWeb(routes);
  const visited = await visit(env.web.live, new URL(`${SITE}/a`), { crawler: GOOGLEBOT, now: 0, ...options });
  return { ...visited, ...log };
}

test("an action is left alone only where it would carry credentials", () => {
  const { web } = memoryWeb({}, { credentialedOrigins: [STAGING] }).env;
  const leaves = (href, preview) => actionsOn(web, preview && new URL(preview))(new URL(href));
  expect([`${STAGING}/logout`, `${STAGING}/a`, `${SITE}/logout`].map((href) => leaves(href))).toEqual([
    true,
    false,
    false,
  ]);
  expect(leaves(`${SITE}/logout`, STAGING)).toBe(true);
});

test("a redirect's target is rendered, and a page that answers 202 is not", async () => {
  expect((await visitOf({ "/a": redirect("/b"), "/b": html() }, { render: RENDER })).renders).toEqual(["/b"]);
  expect((await visitOf({ "/a": { ...html(), status: 202 } }, { render: RENDER })).renders).toEqual([]);
});

test("a page whose script we may not ask for is not judged, unless it was served as noindex", async () => {
  const kindOf = async (head) => {
    const site = { rules: async () => null, render: async () => ({ kind: "failed", code: "disallowed", at: "/a.js" }) };
    const { web } = memoryWeb({ "/a": html(head) }).env;
    const options = { crawler: GOOGLEBOT, now: 0, render: RENDER };
    const { last } = await visit({ ...site, page: (url) => web.live.page(url) }, new URL(`${SITE}/a`), options);
    return [last.kind, last.at];
  };
  expect([await kindOf(""), await kindOf(NOINDEX)]).toEqual([
    ["failed", "/a.js"],
    ["page", undefined],
  ]);
});

test("a file's meta refresh is not followed, but one to the file itself is a loop", async () => {
  const endOf = async (target, isFile) => {
    const { web } = memoryWeb({ "/a": html(`<meta http-equiv="refresh" content="0;url=${target}">`) }).env;
    const file = {
      rules: async () => null,
      page: (url) => (url.pathname === "/a" ? web.live.page(url) : { kind: "unknown" }),
    };
    const { end, steps } = await visit(file, new URL(`${SITE}/a`), { crawler: GOOGLEBOT, now: 0, isFile });
    return [end, steps.length];
  };
  expect([await endOf("/b", true), await endOf("/b", false)]).toEqual([
    ["not-followed", 1],
    ["arrived", 2],
  ]);
  expect((await endOf("/a", true))[0]).not.toBe("not-followed");
});

test("robots.txt is read for only so many origins of a page's resources", async () => {
  const scripts = numbered(30, (n) => `<script src="https://s${n}.test/a.js"></script>`).join("");
  const { requests } = await visitOf({ "/a": html(scripts) });
  expect(requests.filter((url) => url.endsWith("robots.txt"))).toHaveLength(PAGE_LIMITS.resourceOrigins);
});

test("of a blocked page, only the page itself is fetched, and only if a rule blocks it", async () => {
  const a = html(`<link rel="canonical" href="${SITE}/b"><script src="https://s.test/a.js"></script>`);
  const requestsWith = async (robots) =>
    (await visitOf({ "/robots.txt": robots, "/a": a }, { fetchesBlocked: true })).requests;
  expect(await requestsWith(star("Disallow: /a"))).toEqual(["/robots.txt", "/a"]);
  expect(await requestsWith({ status: 500 })).not.toContain("/a");
});

test("a page that is its own canonical has no target to check", async () => {
  expect((await visitOf({ "/a": html(`<link rel="canonical" href="${SITE}/a">`) })).canonicalTarget).toBeNull();
});

test.each([
  [{ "/a": html() }, 1],
  [{ "/a": { fails: "challenged" } }, 1],
  [{ "/a": DROP }, 0],
  [{ "/robots.txt": { fails: "challenged" } }, 0],
  [{ "/robots.txt": star("Disallow: /") }, 0],
])("a page is asked for under a crawler's name if it answered or challenged us (%#)", async (routes, probes) => {
  expect((await visitOf(routes, { askAs: [GOOGLEBOT] })).probes).toHaveLength(probes);
});

test("an audit asks for the home page under the names of search and AI crawlers, or under one with a Crawl-delay", async () => {
  const probed = async (routes, input) =>
    (await auditOf(routes, input)).lines.flatMap(
      (line) => /"key":"([^" ]+) ([^#"][^"]*)"/.exec(line)?.slice(1, 3).join(" ") ?? [],
    );
  const all = await probed(linked({ "/a": page("a") }));
  expect(all.filter((key) => !key.startsWith(`${SITE}/ `))).toEqual([
    expect.stringMatching(/\/a .*Googlebot/),
    expect.stringMatching(/\/a .*bingbot/),
    expect.stringMatching(/\/robots.txt .*Googlebot/),
  ]);
  expect(
    [/bingbot/, /GPTBot/, /Googlebot-Image|Twitterbot|facebookexternalhit|Ahrefs/].map((name) => name.test(all.join())),
  ).toEqual([true, true, false]);
  const slow = await probed({ ...linked({}), "/robots.txt": "User-agent: canicrawl\nCrawl-delay: 0.001" });
  expect(slow).toEqual(Array(2).fill(expect.stringMatching(/Googlebot/)));
  expect(await probed({}, { target: folderOf({ "index.html": page("home") }) })).toEqual([]);
});

test.each([
  ["3;url=/", "", "redirect"],
  ["300", "", "indexable"],
  ["3;url=/", NOINDEX, "noindex"],
])("a refresh of %j that a script adds to a page with %j makes it %s", async (content, head, state) => {
  const served = page("a", [], `${head}<script>add()</script>`);
  const drawn = served.body.replace("</head>", `<meta http-equiv="refresh" content="${content}"></head>`);
  const { pages } = await auditOf(linked({ "/a": { ...served, drawn } }), { render: true });
  expect([pages[1].state, pages[1].basis]).toEqual([state, "rendered"]);
  expect(pages[1].findings.some(({ id, cause }) => id === "changed-by-script" && cause === "redirect")).toBe(
    state === "redirect",
  );
});

const ZIP = { headers: { "content-type": "application/zip" }, body: "PK" };
const BY_SCRIPT = { ...page("a", [], "<script>start()</script>"), drawn: { movedTo: `${SITE}/file` } };
const byRefresh = (delay) => page("a", [], `<meta http-equiv="refresh" content="${delay};url=/file">`);

test.each([
  [BY_SCRIPT, ZIP, "indexable"],
  [BY_SCRIPT, redirect("/mirror", 302), "indexable"],
  [BY_SCRIPT, { headers: { "content-type": "application/pdf", "content-disposition": "attachment" } }, "indexable"],
  [byRefresh(3), ZIP, "indexable"],
  [byRefresh(0), ZIP, "redirect"],
  [redirect("/file"), ZIP, "redirect"],
  [BY_SCRIPT, { headers: { "content-type": "application/pdf" } }, "redirect"],
  [BY_SCRIPT, { headers: { "content-type": "application/json" }, body: "{}" }, "redirect"],
  [BY_SCRIPT, { ...ZIP, status: 404 }, "redirect"],
  [BY_SCRIPT, { ...ZIP, body: page("b").body }, "redirect"],
])("a page that starts a download stays where it is (%#)", async (route, file, state) => {
  const { states } = await auditOf({ ...linked({ "/a": route }), "/file": file, "/mirror": ZIP }, { render: true });
  expect(states["/a"]).toBe(state);
});

test.each(['<body onload="go()">', '<body onpageshow="go()"><template></template>'])(
  "%s is a script, and is run",
  async (tag) => {
    const served = { ...html(), body: `<html><head><title>Tea</title></head>${tag}<h1>Tea</h1>` };
    const { states } = await auditOf({ "/": { ...served, drawn: NOINDEX + served.body } });
    expect(states["/"]).toBe("noindex");
  },
);
