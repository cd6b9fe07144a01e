// How our own requests behave: robots.txt, pace and credentials.

import { spawn } from "node:child_process";
import { join } from "node:path";
import { auditSite, checkPages } from "canicrawl/node";
import { describe, expect, test } from "vitest";
import { BIN, canicrawl, canicrawlJson, ENV } from "../support/command.js";
import { expectRefusal, folder, ids, server, site, star } from "../support/fixtures.js";
import { checkPage, HAS_BROWSER, script, scripted, shell } from "../support/scripts.js";
import { html, numbered, page, redirect, urlset } from "../support/site.js";

const forUs = (...lines) => `User-agent: *\nAllow: /\n\nUser-agent: CaniCrawl/1.0\n${lines.join("\n")}\n`;
const pathsOf = ({ requests }) => requests.map(({ url }) => url);
const HOW = /line 5 .*"Disallow: \/".*owner.*"User-agent: canicrawl".*"Allow: \/" at the top/;

function smallSite(robots, pages = 2) {
  const paths = numbered(pages, (n) => `/p${n}`);
  return {
    "/robots.txt": robots,
    "/sitemap.xml": urlset(["/", ...paths].map((path) => `{origin}${path}`)),
    "/": page("home", paths),
    ...Object.fromEntries(paths.map((path) => [path, page(path)])),
  };
}

/** The requests cannot have come closer together than this on average. A busy machine only spreads them. */
function expectSpacing({ requests }, ms) {
  expect(requests.length).toBeGreaterThan(2);
  expect(requests.at(-1).at - requests[1].at).toBeGreaterThan((requests.length - 3) * ms);
}

describe("a group that names canicrawl", () => {
  test.each([
    ["audit", (origin) => ["audit", origin]],
    ["a preview", (origin) => ["audit", origin, "--as", "https://shop.test"]],
    ["page", (origin) => ["page", origin]],
    [
      "page, with another User-Agent and other rules",
      (origin) => ["page", origin, "--user-agent", "x", "--robots", "open.txt"],
    ],
    ["sitemap check", (origin) => ["sitemap", "check", origin, "--pages"]],
    ["a sitemap's URL", (origin) => ["sitemap", "check", `${origin}/sitemap.xml`]],
    ["a list's URL", (origin) => ["test", "--urls", `${origin}/sitemap.xml`]],
    ["sitemap build", (origin) => ["sitemap", "build", "--site", origin, "--out", "out"]],
    ["diff", (origin) => ["diff", origin, origin, "--pages"]],
    ["redirects", (origin) => ["redirects", "map.csv", "--origin", origin]],
    ["watch", (origin) => ["watch", origin, "--state", "state"]],
  ])("shuts out %s, which says how the owner lets us in", async (_, args) => {
    const [target, cwd] = [
      await site(smallSite(forUs("Disallow: /"))),
      folder({ "open.txt": star(), "map.csv": "/p0,/p1\n" }),
    ];
    const { code, stdout, stderr } = await canicrawl(args(target.origin), { cwd });
    expect([code, new Set(pathsOf(target))]).toEqual([2, new Set(["/robots.txt"])]);
    expect(stdout + stderr).toMatch(HOW);
    expect(stdout).not.toMatch(/✓|fetch-failed|not-indexable|[Bb]roken/);
  });

  test("shuts out the library and a public server, but changes no verdict, and the advice works", async () => {
    const [target, app] = [await site(smallSite(forUs("Disallow: /"))), await server(["--allow-private"])];
    await expect(auditSite(target.origin, { allowPrivate: true })).rejects.toMatchObject({ code: "disallowed" });
    const response = await app.post("audit", { url: target.origin });
    expect([response.status, (await response.json()).error]).toEqual([403, expect.stringMatching(HOW)]);
    expect([(await canicrawl([target.origin])).code, new Set(pathsOf(target))]).toEqual([0, new Set(["/robots.txt"])]);
    target.routes["/robots.txt"] = `User-agent: canicrawl\nAllow: /\n${target.routes["/robots.txt"]}`;
    target.requests.length = 0;
    expect([(await canicrawl(["audit", target.origin])).code, target.hits("/robots.txt")]).toEqual([0, 1]);
  });

  test("keeps us from a part, which is not checked and not blamed", async () => {
    const routes = smallSite(forUs("Disallow: /p"), 20);
    const target = await site({
      ...routes,
      "/": page("home", ["/p0", "/copy"]),
      "/copy": page("copy", [], '<link rel="canonical" href="{origin}/p1">'),
    });
    const cwd = folder();
    const audit = await canicrawlJson(["audit", target.origin, "--save", "s.gz"], { cwd });
    expect(audit).toMatchObject({ code: 2, stoppedBy: "disallowed", checked: 2, known: 22 });
    expect(audit.findings.map(({ id, count }) => [id, count])).toEqual([["not-checked", 20]]);
    expect((await canicrawlJson(["audit", "s.gz"], { cwd })).findings).toEqual(audit.findings);
    const check = await canicrawlJson(["sitemap", "check", target.origin, "--pages"]);
    expect([check.code, ids(check.findings)]).toEqual([2, ["not-checked"]]);
    expectRefusal(
      await canicrawl(["sitemap", "build", "--site", target.origin, "--out", "out"], { cwd }),
      /keeps canicrawl/,
    );
    expect(pathsOf(target).filter((path) => path.startsWith("/p"))).toEqual([]);
  });

  test.each(["/sitemap.xml", "/canicrawl-"])(
    "leaves an audit incomplete where it keeps us only from %s",
    async (path) => {
      const target = await site(smallSite(forUs(`Disallow: ${path}`)));
      expect(await canicrawlJson(["audit", target.origin])).toMatchObject({
        code: 2,
        checked: 3,
        cause: expect.stringContaining(`"Allow: ${path}"`),
      });
    },
  );

  test("is told of by watch, and by a comparison of snapshots", async () => {
    const [target, cwd] = [await site(smallSite(forUs("Disallow: /sitemap.xml"))), folder()];
    await canicrawl(["audit", target.origin, "--save", "s.gz"], { cwd });
    for (const args of [
      ["watch", target.origin, "--state", "state"],
      ["diff", "s.gz", "s.gz", "--pages"],
    ]) {
      const { code, stdout, stderr } = await canicrawl(args, { cwd });
      expect([code, stdout + stderr]).toEqual([2, expect.stringMatching(/keeps canicrawl out/)]);
    }
  });

  test("is not stood in for by the group for all crawlers, nor binds a folder", async () => {
    const target = await site(smallSite(`${star("Disallow: /")}\nUser-agent: Googlebot\nAllow: /\n`));
    expect((await canicrawlJson(["audit", target.origin])).checked).toBe(3);
    const cwd = folder({ "dist/index.html": html().body, "dist/robots.txt": forUs("Disallow: /") });
    expect((await canicrawlJson(["audit", "dist"], { cwd })).indexable).toBe(1);
  });

  test.runIf(HAS_BROWSER)("binds a rendered page's requests, and a page that needs them is not checked", async () => {
    const cdn = await site({ "/robots.txt": forUs("Disallow: /") });
    const tag = `<script src="${cdn.origin}/app.js"></script>`;
    const target = await site({
      "/robots.txt": forUs("Disallow: /api"),
      "/": shell(tag),
      "/own": scripted('fetch("/api")'),
      "/tracked": html(tag),
    });
    const { code, results } = await canicrawlJson([
      "page",
      ...["/", "/own", "/tracked"].map((path) => target.origin + path),
      "--render",
    ]);
    expect([code, ...results.map(({ reason, findings }) => [reason, ...ids(findings)].join(" "))]).toEqual([
      2,
      "unreachable not-checked",
      "unreachable not-checked",
      "ok render-incomplete",
    ]);
    expect([pathsOf(cdn), target.hits("/api")]).toEqual([["/robots.txt"], 0]);
  });

  test("sets our pace, and then the home page is asked for under Googlebot's name only", async () => {
    const target = await site(smallSite(forUs("Crawl-delay: 0.3")));
    expect((await canicrawlJson(["audit", target.origin])).checked).toBe(3);
    expectSpacing(target, 300);
    expect(pathsOf(target).filter((path) => path === "/")).toHaveLength(2);
    target.routes["/robots.txt"] = forUs("Crawl-delay: 86400");
    expectRefusal(await canicrawl(["audit", target.origin]), /86,400 s between requests.*Crawl-delay/);
  });
});

describe("the rate", () => {
  test.each(["audit", "page", "library", "server"])("slows %s", async (how) => {
    const target = await site(smallSite("", 3));
    const urls = ["/p0", "/p1", "/p2"].map((path) => target.origin + path);
    if (how === "library") await checkPages(urls, { allowPrivate: true, rate: 10 });
    else if (how === "server")
      await (await (await server(["--allow-private"])).post("audit", { url: target.origin, rate: 10 })).json();
    else await canicrawl([how, ...(how === "page" ? urls : [target.origin]), "--rate", "10"]);
    expectSpacing(target, 100);
  });

  test("loses no page to Ctrl+C while the home page is still being asked for under other names", async () => {
    const target = await site(smallSite(""));
    const snapshot = join(folder(), "s.gz");
    const child = spawn(
      process.execPath,
      [BIN, "audit", target.origin, "--rate", "2", "--format", "json", "--save", snapshot],
      {
        env: ENV,
      },
    );
    await expect.poll(() => target.requests.length, { timeout: 20_000 }).toBeGreaterThan(5);
    child.kill("SIGINT");
    const { stoppedBy, pages } = JSON.parse((await child.stdout.toArray()).join(""));
    expect([stoppedBy, pages[0].url, pages[0].reason]).toEqual(["user", `${target.origin}/`, "ok"]);
    expect(await canicrawlJson(["diff", target.origin, snapshot, "--pages"])).toMatchObject({
      code: 2,
      cause: expect.stringMatching(/the crawl was stopped/),
    });
  });

  test.each(["0", "-1", "fast", "Infinity"])("cannot be %s", async (rate) => {
    expectRefusal(await canicrawl(["audit", "nowhere.test", "--rate", rate]), /requests a second/);
  });

  test.runIf(HAS_BROWSER)(
    "counts neither against the time for a render nor against the page's own time-outs",
    async () => {
      const code = `const timeUp = new Promise((_, fail) => setTimeout(fail, 3000));
      const all = [1, 2, 3, 4, 5, 6, 7, 8].map((n) => fetch("/part?" + n, { signal: AbortSignal.timeout(3000) }));
      Promise.race([Promise.all(all), timeUp]).then(() => { document.title = "whole"; });`;
      const target = await site({
        "/robots.txt": "",
        "/": html('<script src="/app.js"></script>'),
        "/app.js": script(code),
        "*": "part",
      });
      expect(await checkPage([target.origin, "--render", "--rate", "0.5"])).toMatchObject({
        title: "whole",
        uncertain: false,
      });
    },
  );
});

describe("a server, without the key", () => {
  test("keeps to the Crawl-delay for all crawlers, which the command does not", async () => {
    const [target, app] = [await site(smallSite(star("Crawl-delay: 0.3"))), await server(["--allow-private"])];
    expect((await (await app.post("audit", { url: target.origin })).json()).checked).toBe(3);
    expectSpacing(target, 300);
    target.routes["/robots.txt"] = star("Crawl-delay: 86400");
    expect((await (await app.post("audit", { url: target.origin }, { keyed: true })).json()).checked).toBe(3);
  });

  test("gives the pages checked so far at its time limit, and blames the site for none of the rest", async () => {
    const [target, app] = [
      await site(smallSite(star("Crawl-delay: 1"), 40)),
      await server(["--allow-private", "--job-timeout", "20"]),
    ];
    const rows = numbered(40, (n) => ({ row: n + 1, from: `${target.origin}/p${n}`, expected: null }));
    const [audit, sitemap, map] = await Promise.all(
      [["audit"], ["sitemap", { pages: 40 }], ["redirects", { rows }]].map(async ([job, more]) =>
        (await app.post(job, { url: target.origin, ...more })).json(),
      ),
    );
    expect(audit).toMatchObject({
      outcome: "incomplete",
      cause: expect.stringMatching(/limit of 20 s/),
      stoppedBy: "server-limit",
      known: 41,
      findings: [{ id: "ignored-line" }],
    });
    expect([audit.checked > 0, audit.indexable]).toEqual([true, audit.checked]);
    expect([sitemap.outcome, ids(sitemap.findings), sitemap.pages[0].reason]).toEqual([
      "incomplete",
      ["not-checked"],
      "ok",
    ]);
    expect([map.outcome, Object.keys(map.outcomes), map.results.length + map.skippedCount]).toEqual([
      "incomplete",
      ["right"],
      40,
    ]);
  });
});

test.runIf(HAS_BROWSER)("a page whose render a server's time limit cuts off is not among those checked", async () => {
  const target = await site({ "/": page("home", ["/slow"]), "/slow": scripted('fetch("/never")'), "/never"() {} });
  const app = await server(["--allow-private", "--render", "--job-timeout", "12", "--timeout", "100"]);
  expect(await (await app.post("audit", { url: target.origin })).json()).toMatchObject({
    outcome: "incomplete",
    stoppedBy: "server-limit",
    checked: 1,
    known: 2,
  });
});

describe("with credentials", () => {
  const ACTIONS = [
    "/logout",
    "/account/delete?id=1",
    "/?add-to-cart=5",
    "/posts/7",
    "/wp-login.php?action=logout&_wpnonce=1",
    "/users/sign_out",
    "/session/end",
  ];
  const routes = () => ({
    "/sitemap.xml": urlset(["{origin}/", "{origin}/api/delete"]),
    "/": html(
      '<link rel="alternate" hreflang="de" href="{origin}/abmelden">',
      `${["/api/delete", "/blog/how-to-delete-your-account", "/posts/8", "/bye", "/copy", ...ACTIONS]
        .map((href) => `<a href="${href}"${href === "/posts/7" ? ' data-method="delete"' : ""}>a link</a>`)
        .join("")}<a href="/posts/8" data-turbo-method="delete">Delete</a>`,
    ),
    "/bye": redirect("/logout"),
    "/copy": page("copy", [], '<link rel="canonical" href="{origin}/logout">'),
    "*": (request, response) =>
      response.writeHead(/\.txt|canicrawl/.test(request.url) ? 404 : 200).end(page(request.url).body),
  });
  const actionsIn = (target) =>
    target.requests.filter(
      ({ url, headers }) => (headers.cookie || headers.authorization) && [...ACTIONS, "/abmelden"].includes(url),
    );

  test("a crawl follows no link that looks like an action, unless a sitemap lists it, and says which it left", async () => {
    const [target, cwd] = [await site(routes()), folder()];
    const audit = await canicrawlJson(["audit", target.origin, "--header", "Cookie: id=1", "--save", "s.gz"], { cwd });
    expect(actionsIn(target)).toEqual([]);
    expect(audit.notFollowed.toSorted()).toEqual([...ACTIONS, "/abmelden"].map((path) => target.origin + path).sort());
    expect([
      audit.complete,
      ...["/api/delete", "/blog/how-to-delete-your-account", "/posts/8"].map(target.hits),
    ]).toEqual([true, 1, 1, 1]);
    expect((await canicrawl(["audit", "s.gz"], { cwd })).stdout).toMatch(/Not followed[\s\S]*\/logout/);
    await canicrawl(["audit", target.origin, "--header", "Accept-Language: de"]);
    expect(ACTIONS.map(target.hits)).toEqual(ACTIONS.map(() => 1));
  });

  test("a page that was asked about is not followed to one", async () => {
    const target = await site(routes());
    const { results } = await canicrawlJson([
      "page",
      `${target.origin}/bye`,
      `${target.origin}/copy`,
      "--header",
      "Cookie: id=1",
    ]);
    expect([actionsIn(target), results[0].summary]).toEqual([
      [],
      expect.stringMatching(/logout, which looks like an action/),
    ]);
  });

  test("nor do the other jobs that crawl, though the other side or an earlier run knows the URL", async () => {
    const [open, target, cwd] = [await site(routes()), await site(routes()), folder()];
    const typed = target.origin.replace("//", "//user:secret@");
    await canicrawl(["audit", target.origin, "--save", "s.gz"], { cwd });
    await canicrawl(["watch", target.origin, "--state", "state"], { cwd });
    for (const args of [
      ["diff", open.origin, typed, "--pages"],
      ["diff", join(cwd, "s.gz"), typed, "--pages"],
      ["sitemap", "build", "--site", typed, "--out", "out"],
      ["watch", typed, "--state", "new"],
    ]) {
      const { code, stderr } = await canicrawl(args, { cwd });
      expect([args, code, stderr]).toEqual([args, 0, expect.stringMatching(/look like actions.*not followed/)]);
    }
    const built = await canicrawl(["sitemap", "build", "--site", typed, "--out", "out"], { cwd });
    expect(built.stdout).toMatch(/^! [\s\S]*8 links that look like actions/);
    expect((await canicrawl(["watch", typed, "--state", "state"], { cwd })).code).toBe(0);
    expect(actionsIn(target).filter(({ url }) => url !== "/posts/7")).toEqual([]);
  });

  test.runIf(HAS_BROWSER)("nor does a rendered page, by a link that it draws, a prefetch or a request", async () => {
    const code = `document.body.insertAdjacentHTML("beforeend", '<a href="/posts/7" data-method="delete">x</a><link rel="prefetch" href="/posts/7"><iframe sandbox src="/logout"></iframe>');
      fetch("/account/delete?id=1"); fetch("/api/posts?action=list&token=1")`;
    const target = await site({ ...routes(), "/": scripted(code) });
    const { notFollowed } = await canicrawlJson(["audit", target.origin, "--render", "--header", "Cookie: id=1"]);
    expect([actionsIn(target), notFollowed, target.hits("/api/posts?action=list&token=1")]).toEqual([
      [],
      [`${target.origin}/posts/7`],
      1,
    ]);
  });
});
