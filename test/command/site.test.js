// page, sitemap and audit.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { canicrawl, canicrawlJson } from "../support/command.js";
import { deadOrigin, expectRefusal, folder, ids, site, star } from "../support/fixtures.js";
import { shop } from "../support/shop.js";
import { html, redirect, sitemapIndex, urlset } from "../support/site.js";

describe("page", () => {
  test("exit 0 for ok, 2 for unreachable, else 1", async () => {
    const { origin } = await site(shop());
    const codes = [`${origin}/about`, `${origin}/pricing`, await deadOrigin()].map(
      async (url) => (await canicrawl(["page", url])).code,
    );
    expect(await Promise.all(codes)).toEqual([0, 1, 2]);
  });

  test("a redirect comes first in the headline and the CSV, which has a row for each URL", async () => {
    const { origin } = await site({ ...shop(), "/moved": redirect("/about") });
    expect(await canicrawl(["page", `${origin}/moved`])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^! Page with redirect/),
    });
    const { stdout } = await canicrawl(["page", "--urls", "-", "--origin", origin, "--format", "csv"], {
      input: "/moved\n?\n/gone",
    });
    expect(
      stdout
        .trim()
        .split("\n")
        .map((row) => row.split(",")[1]),
    ).toEqual([
      "verdict",
      "Page with redirect. The final page can be indexed",
      "Skipped",
      "Cannot be indexed: HTTP error",
    ]);
  });

  test("a local file is checked with no network", async () => {
    const target = await site();
    const page = html(`<link rel="canonical" href="${target.origin}/b"><script src="/js/a.js"></script>`).body;
    const cwd = folder({ "index.html": page, "robots.txt": star("Disallow: /js/", "Disallow: /c") });
    const check = async (...args) =>
      (await canicrawlJson(["page", "index.html", "--robots", "robots.txt", ...args], { cwd })).results[0];
    expect(await check()).toMatchObject({
      reason: "ok",
      uncertain: true,
      blockedResources: [{ url: "/js/a.js", line: 2 }],
    });
    const reasons = ["/a", "/b", "/c"].map(async (path) => (await check("--url", target.origin + path)).reason);
    expect([await Promise.all(reasons), target.requests]).toEqual([["canonicalised", "ok", "blocked-by-robots"], []]);
    expectRefusal(await canicrawl(["page", "missing.html"], { cwd }), /no such file/);
  });
});

describe("sitemap check", () => {
  test("a site's blocked URLs, with their line", async () => {
    const { origin } = await site(shop());
    expect(await canicrawlJson(["sitemap", "check", origin])).toMatchObject({
      code: 1,
      files: [{ url: `${origin}/sitemap.xml`, kind: "urlset", entries: 5 }],
      blocked: [{ url: `${origin}/shop/shoes`, line: 3, rule: "Disallow: /shop/" }],
    });
  });

  test("a local index is not followed, and is not called clean", async () => {
    const target = await site();
    const { stdout } = await canicrawl(["sitemap", "check", "-"], { input: sitemapIndex([`${target.origin}/a.xml`]) });
    expect(stdout).toMatch(/^! Partial check.*a\.xml +not checked/s);
    expect(target.requests).toEqual([]);
  });

  test("--robots covers one origin of a local file", async () => {
    const cwd = folder({
      "s.xml": urlset(["https://a.test/a", "https://b.test/b"]),
      "robots.txt": star("Disallow: /b"),
    });
    const args = ["sitemap", "check", "s.xml", "--robots", "robots.txt"];
    expect(await canicrawlJson(args, { cwd })).toMatchObject({ code: 2, blocked: [], complete: false });
    expect(await canicrawlJson([...args, "--origin", "b.test"], { cwd })).toMatchObject({
      code: 1,
      blocked: [{ url: "https://b.test/b" }],
    });
  });

  test("a missing file or a silent site is exit 2", async () => {
    expectRefusal(await canicrawl(["sitemap", "check", "missing.xml"]), /no such file/);
    expectRefusal(await canicrawl(["sitemap", "check", await deadOrigin()]), /refused/);
  });
});

describe("sitemap build", () => {
  const build = (cwd, input, ...args) => canicrawl(["sitemap", "build", "-", "--out", "out", ...args], { cwd, input });
  const read = (cwd, name = "sitemap.xml") => readFileSync(join(cwd, "out", name));

  test("URLs are escaped and listed once, dates come from the list only, and our own check passes", async () => {
    const cwd = folder({ "robots.txt": star("Disallow: /cart") });
    const rows = [
      "/thé?a=1&b[]=2;03/04/2026",
      "/it's;25/03/2026 10:00",
      "/b;2026-01-02T03:04+01:00",
      "/b;",
      "/th%c3%a8;1767225600",
      "/c;",
      "/d;soon",
      "/cart;",
      "https://b.test/;",
    ];
    const { stdout } = await build(
      cwd,
      `URL;Last modified\n${rows.join("\n")}`,
      "--base",
      "a.test",
      "--robots",
      "robots.txt",
    );
    expect(
      read(cwd)
        .toString()
        .replaceAll("https://a.test", "")
        .match(/(?<=<url><loc>).*(?=<\/url>)/g),
    ).toEqual([
      "/th%C3%A9?a=1&amp;b%5B%5D=2</loc><lastmod>2026-04-03</lastmod>",
      "/it&apos;s</loc><lastmod>2026-03-25</lastmod>",
      "/b</loc><lastmod>2026-01-02T03:04:00+01:00</lastmod>",
      "/th%c3%a8</loc><lastmod>2026-01-01T00:00:00Z</lastmod>",
      "/c</loc>",
      "/d</loc>",
    ]);
    expect(stdout).toMatch(/1 duplicate, 1 blocked by robots.txt and 1 skipped row.*row 8: "soon"/s);
    expect(
      ids((await canicrawlJson(["sitemap", "check", "out/sitemap.xml"], { cwd })).findings).filter(
        (id) => id !== "future-date",
      ),
    ).toEqual([]);
  });

  test("it splits at 50,000 URLs, under an index", async () => {
    const cwd = folder();
    await build(
      cwd,
      Array.from({ length: 50_001 }, (_, n) => `https://a.test/${n}\n`).join(""),
      "--gzip",
      "--base",
      "https://cdn.test/maps",
    );
    expect(
      [1, 2].map(
        (n) =>
          gunzipSync(read(cwd, `sitemap-${n}.xml.gz`))
            .toString()
            .split("<url>").length - 1,
      ),
    ).toEqual([50_000, 1]);
    expect(read(cwd).toString()).toMatch(/<sitemapindex.*https:\/\/cdn.test\/maps\/sitemap-2.xml.gz/s);
  });

  test("it splits at 50 MB", async () => {
    const cwd = folder();
    await build(cwd, Array.from({ length: 6000 }, (_, n) => `https://a.test/${n}?${"&".repeat(1900)}\n`).join(""));
    expect(read(cwd, "sitemap-1.xml").length).toBeLessThanOrEqual(52_428_800);
    expect(readdirSync(join(cwd, "out"))).toEqual(["sitemap-1.xml", "sitemap-2.xml", "sitemap.xml"]);
  });

  test.each([
    ["URL,lastmod\nhttps://a.test/,01/02/2026", /Row 2: .*ambiguous/],
    ["/a", /--base/],
    [
      `${Array.from({ length: 60_000 }, (_, n) => `https://a.test/${n}\n`).join("")}https://b.test/`,
      /Row 60001 is on https:\/\/b.test/,
    ],
  ])("a failed run leaves the previous files whole (%#)", async (input, cause) => {
    const cwd = folder({ "out/sitemap.xml": "old", "out/sitemap-1.xml": "old" });
    expectRefusal(await build(cwd, input), cause);
    expect(readdirSync(join(cwd, "out")).map((name) => read(cwd, name).toString())).toEqual(["old", "old"]);
  });
});

test("audit writes one report that needs no script and loads nothing", async () => {
  const cwd = folder();
  const { code, stdout } = await canicrawl(["audit", (await site(shop())).origin, "--out", "report.html"], { cwd });
  const report = readFileSync(join(cwd, "report.html"), "utf8");
  expect([code, stdout, report]).toEqual([
    1,
    expect.stringMatching(/^✗ 3 errors/),
    expect.stringContaining("/shop/shoes is listed, but blocked"),
  ]);
  expect(report).not.toMatch(/<script|<link|<img|url\(/);
  expectRefusal(await canicrawl(["audit", await deadOrigin()]), /refused/);
});
