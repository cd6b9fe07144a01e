// page, sitemap check and audit.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { canicrawl, canicrawlJson } from "../support/command.js";
import { deadOrigin, expectRefusal, folder, site, star } from "../support/fixtures.js";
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

test("audit writes one report that needs no script and loads nothing", async () => {
  const cwd = folder();
  const { code, stdout } = await canicrawl(["audit", (await site(shop())).origin, "--out", "report.html"], { cwd });
  const report = readFileSync(join(cwd, "report.html"), "utf8");
  expect([code, stdout, report]).toEqual([
    1,
    expect.stringMatching(/^✗ 1 of 7 pages can be indexed by Googlebot .* 3 errors/),
    expect.stringContaining("/shop/shoes is listed, but blocked"),
  ]);
  expect(report).not.toMatch(/<script|<link|<img|url\(/);
  expectRefusal(await canicrawl(["audit", await deadOrigin()]), /refused/);
});
