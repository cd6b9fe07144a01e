// Thresholds, ignored ids, and what a list of pages or sites comes to.

import { expect, test } from "vitest";
import { canicrawl, canicrawlJson } from "../support/command.js";
import { expectRefusal, folder, ids, site, star } from "../support/fixtures.js";
import { html, redirect, urlset } from "../support/site.js";

test.each([
  [["lint"], "secret-path"],
  [["page"], "canonical-relative"],
  [["sitemap", "check"], "duplicate-url"],
  [["audit"], "duplicate-url"],
])("%j takes --fail-on and --ignore", async (command, id) => {
  const { origin } = await site({
    "/robots.txt": star(command[0] === "lint" ? "Disallow: /backup.sql" : "Disallow:"),
    "/": html(command[0] === "page" ? '<link rel="canonical" href="/">' : ""),
    "/sitemap.xml": urlset(["{origin}/", "{origin}/"]),
  });
  const run = (...flags) => canicrawl([...command, origin, ...flags]);
  const [usual, strict, ignoring] = await Promise.all([
    run(),
    run("--fail-on", "note"),
    run("--fail-on", "note", "--ignore", id),
  ]);
  expect([usual.code, strict.code, ignoring.code]).toEqual([0, 1, 0]);
  expect(ignoring.stdout.split("\n")[0]).toMatch(/1 finding ignored/);
  expectRefusal(await run("--ignore", `${id}x`), new RegExp(`Did you mean ${id}`));
});

test("CSV has every occurrence, past those that JSON lists", async () => {
  const cwd = folder({
    "s.xml": urlset(Array.from({ length: 1200 }, (_, n) => `<loc>https://a.test/${n}</loc><lastmod>x</lastmod>`)),
  });
  const [{ count, occurrences }] = (await canicrawlJson(["sitemap", "check", "s.xml"], { cwd })).findings;
  const { stdout } = await canicrawl(["sitemap", "check", "s.xml", "--format", "csv"], { cwd });
  expect([count, occurrences.length, stdout.match(/invalid-date/g).length]).toEqual([1200, 1000, 1200]);
});

test("a list of pages shows status, final URL and clicks, and counts no redirect as indexable", async () => {
  const { origin } = await site({ "/old": redirect("/new"), "/new": html() });
  const input = `URL,Clicks\n${origin}/old,70\n${origin}/new,5\n`;
  const { stdout } = await canicrawl(["page", "--urls", "-", "--allow-private"], { input });
  expect(stdout).toMatch(/^! 1 of 2 URLs can be indexed by Googlebot.\n\n- 1 redirects/);
  expect(stdout).toMatch(/\/old +70 +301 → 200 +\S+\/new/);
});

test("blocked HTML keeps its directives and canonical", async () => {
  const { body } = html('<meta name="robots" content="none"><link rel="canonical" href="/b">');
  const cwd = folder({ "a.html": body, "robots.txt": star("Disallow: /") });
  const [page] = (await canicrawlJson(["page", "a.html", "--url", "a.test/a", "--robots", "robots.txt"], { cwd }))
    .results;
  expect(page).toMatchObject({
    reason: "blocked-by-robots",
    canonical: { url: "https://a.test/b" },
    directives: { nofollow: true },
  });
  expect(ids(page.findings)).toContain("noindex-hidden-by-robots");
});

test("a 429 on robots.txt is waited out, with or without --robots", async () => {
  let asked = 0;
  const busy = (_, response) => response.writeHead(asked++ % 2 ? 200 : 429, { "retry-after": "0" }).end();
  const { origin } = await site({ "/robots.txt": busy, "/": html() });
  expect([
    (await canicrawl(["page", origin])).code,
    (await canicrawl(["page", origin, "--robots", origin])).code,
  ]).toEqual([0, 0]);
});

test("a local file covers the site that most of a list is on", async () => {
  const cwd = folder({ "robots.txt": star("Disallow: /b") });
  const input = "https://stray.test/b\nhttps://a.test/a\nhttps://a.test/b\n";
  expect(await canicrawlJson(["--urls", "-", "--robots", "robots.txt"], { cwd, input })).toMatchObject({
    code: 1,
    judged: 2,
    otherOrigins: [{ origin: "https://stray.test", urls: 1 }],
  });
});

test("many sites with large files fit in a small heap", async () => {
  const large = star(...Array.from({ length: 22_000 }, (_, n) => `Disallow: /${n}/*.x`));
  const sites = await Promise.all(Array.from({ length: 60 }, () => site({ "/robots.txt": large })));
  const input = sites.map(({ origin }) => `${origin}/7/a.x`).join("\n");
  const run = await canicrawlJson(["--urls", "-", "--allow-private"], { input, node: ["--max-old-space-size=300"] });
  expect(run).toMatchObject({ code: 1, blocked: 60 });
});

test("a blocked URL outranks those that the file does not cover, and a URL's clicks add up", async () => {
  const cwd = folder({ "robots.txt": star("Disallow: /") });
  const rows = ["a.test/x,3", "a.test/x,4", "b.test/,1", "c.test/,1", "d.test/,1"].map((row) => `https://${row}`);
  const input = ["URL,Clicks", ...rows].join("\n");
  expect(await canicrawlJson(["--urls", "-", "--robots", "robots.txt"], { cwd, input })).toMatchObject({
    code: 1,
    counts: { judged: 2, setAside: 0, unjudged: 3 },
    mostValuable: [{ value: 7 }],
  });
});
