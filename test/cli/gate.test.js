// lint, diff and verify: the commands that gate a pull request.

import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { canicrawl, canicrawlJson } from "../support/command.js";
import { expectRefusal, folder, site, star } from "../support/fixtures.js";

const expecting = (lines) =>
  `robots: public/robots.txt\nexpect:\n  - crawlers: [Googlebot]\n${lines.map((line) => `    ${line}\n`).join("")}`;

describe("lint", () => {
  test("errors fail it, and so does whatever --fail-on names", async () => {
    const exit = async (line, ...args) => (await canicrawl(["lint", "-", ...args], { input: star(line) })).code;
    expect([
      await exit("Disallow: /"),
      await exit("Noindex: /a"),
      await exit("Noindex: /a", "--fail-on", "warning"),
    ]).toEqual([1, 0, 1]);
  });

  test("--fix respells, and keeps every other byte, the mode and a link", async () => {
    const bytes = (text) => Buffer.from(`\xef\xbb\xbf# caf\xe9\r\n${text}\r\nDisallow: /a/\r\nNoindex: /x`, "latin1");
    const cwd = folder({
      "real.txt": bytes("user agent: *\r\n  Dissallow: /a/  # why\r\nDisallow /b/\r\nSitemap https://a.test/s.xml"),
    });
    chmodSync(join(cwd, "real.txt"), 0o640);
    symlinkSync("real.txt", join(cwd, "robots.txt"));
    expect(await canicrawlJson(["lint", "robots.txt", "--fix"], { cwd })).toMatchObject({
      code: 0,
      fixed: [2, 3, 4, 5],
    });
    expect(readFileSync(join(cwd, "real.txt"))).toEqual(
      bytes("User-agent: *\r\n  Disallow: /a/  # why\r\nDisallow: /b/\r\nSitemap: https://a.test/s.xml"),
    );
    expect([
      statSync(join(cwd, "real.txt")).mode & 0o777,
      lstatSync(join(cwd, "robots.txt")).isSymbolicLink(),
      readdirSync(cwd).length,
    ]).toEqual([0o640, true, 2]);
  });

  test("--fix keeps a last byte that is a space in Latin-1", async () => {
    const cwd = folder({ "robots.txt": star("Dissallow: /città", "Site-map: https://e.test/voilà") });
    await canicrawl(["lint", "robots.txt", "--fix"], { cwd });
    expect(readFileSync(join(cwd, "robots.txt"), "utf8")).toBe(
      star("Disallow: /città", "Sitemap: https://e.test/voilà"),
    );
  });

  test("a fix is shown with its effect", async () => {
    expect((await canicrawl(["lint", "-"], { input: star("Disallow: cart/") })).stdout).toMatch(
      /\+ Disallow: \/cart\/\n +Effect: \/cart\/ becomes blocked for Googlebot and \d+ more/,
    );
  });

  test("--fix leaves an oversized file whole", async () => {
    const text = star("Disalow: /a/", "#".repeat(600_000));
    const cwd = folder({ "robots.txt": text });
    expectRefusal(await canicrawl(["lint", "robots.txt", "--fix"], { cwd }), /size limit/);
    expect(readFileSync(join(cwd, "robots.txt"), "utf8")).toBe(text);
  });

  test("annotations name the file and line", async () => {
    const { stdout } = await canicrawl(["lint", "./a,b.txt", "--format", "github"], {
      cwd: folder({ "a,b.txt": star("Disallow: 100%") }),
    });
    expect(stdout).toMatch(/^::error file=a%2Cb.txt,line=2,title=never-matches::"Disallow: 100%25".*\n$/);
  });
});

describe("diff", () => {
  test("production against a draft, with an example that flips in test", async () => {
    const { origin } = await site({ "/robots.txt": star("Disallow: /cart/") });
    const cwd = folder({ "robots.txt": star("Disallow: /cart/", "Disallow: /products/*?v=") });
    const { code, stdout } = await canicrawl(["diff", origin, "robots.txt"], { cwd });
    const [, example] = /Googlebot and \d+ more: newly blocked, for example (\S+), by line 3 .*; before, no rule/.exec(
      stdout,
    );
    expect([
      code,
      (await canicrawl([origin + example])).code,
      (await canicrawl([example, "--robots", "robots.txt"], { cwd })).code,
    ]).toEqual([1, 0, 1]);
    expect(await canicrawlJson(["diff", origin, "robots.txt", "--crawler", "AdsBot-Google"], { cwd })).toMatchObject({
      code: 0,
      equivalent: true,
    });
    expect((await canicrawl(["diff", origin, "robots.txt", "--format", "github"], { cwd })).stdout).toMatch(
      /^::error file=robots.txt,line=3,/,
    );
    expect((await canicrawl(["diff", origin, "robots.txt", "--format", "markdown"], { cwd })).stdout).toMatch(
      /^### ✗ 1 change/,
    );
  });

  test("--urls lists the URLs that flip", async () => {
    const cwd = folder({ "a.txt": star("Disallow: /a"), "b.txt": star("Disallow: /b"), "urls.txt": "/b1\n/c\n/a1\n?" });
    expect(await canicrawlJson(["diff", "a.txt", "b.txt", "--urls", "urls.txt"], { cwd })).toMatchObject({
      code: 1,
      flips: [
        { url: "/b1", becomes: "blocked" },
        { url: "/a1", becomes: "allowed" },
      ],
      skipped: [{ row: 4 }],
    });
  });

  test("--urls covers every crawler that the diff does", async () => {
    const cwd = folder({
      "a.txt": "",
      "b.txt": "User-agent: GPTBot\nUser-agent: CCBot\nDisallow: /a",
      "urls.txt": "/a\n/b",
    });
    expect((await canicrawlJson(["diff", "a.txt", "b.txt", "--urls", "urls.txt"], { cwd })).flips).toMatchObject([
      { url: "/a", crawlers: ["GPTBot", "CCBot"] },
    ]);
  });

  test("a change to another kind of line is no tick", async () => {
    const cwd = folder({ "a.txt": star("Crawl-delay: 1"), "b.txt": star("Crawl-delay: 600") });
    expect(await canicrawl(["diff", "a.txt", "b.txt"], { cwd })).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(
        /^! Every URL .* but 2 other lines.*Removed, for the \* group: Crawl-delay: 1 .*Added.*: 600/s,
      ),
    });
  });

  test("out of budget is exit 2", async () => {
    const allow = `Allow: /${"*a*b".repeat(40)}`;
    const cwd = folder({
      "a.txt": star("Disallow: /", allow),
      "b.txt": star("Disallow: /", allow, `Disallow: /${"*c*d".repeat(30)}`),
    });
    expect(await canicrawlJson(["diff", "a.txt", "b.txt"], { cwd })).toMatchObject({
      code: 2,
      equivalent: null,
      stderr: expect.stringMatching(/Not proved/),
    });
  });
});

describe("verify", () => {
  const verify = (lines, rules, args = []) =>
    canicrawlJson(["verify", "site/canicrawl.yaml", ...args], {
      cwd: folder({ "site/canicrawl.yaml": expecting(lines), "site/public/robots.txt": star(...rules) }),
    });

  test("an area is proved closed, or fails with a counterexample", async () => {
    const lines = ["allowed: [/, /blog/*]", "blocked: [/admin/*, /café]"];
    const rules = ["Disallow: /admin/", "Disallow: /café$"];
    expect(await verify(lines, rules)).toMatchObject({ code: 0, passed: true, failures: [] });
    expect(await verify(lines, [...rules, "Allow: /*.woff2", "Disallow: /*?"])).toMatchObject({
      code: 1,
      failures: [
        { crawler: "Googlebot", expected: "allowed", url: "/blog/page?q=1", line: 5, entryLine: 4 },
        {
          crawler: "Googlebot",
          expected: "blocked",
          url: "/admin/page.woff2",
          line: 4,
          rule: "Allow: /*.woff2",
          entryLine: 5,
        },
      ],
    });
  });

  test("an entry is matched whole, and --robots replaces the file's own", async () => {
    expect((await verify(["blocked: [/*.pdf]"], ["Disallow: /*.pdf$"])).code).toBe(0);
    expect((await verify(["blocked: [/*.pdf]"], ["Disallow: /*.pdf$"], ["--robots", (await site()).origin])).code).toBe(
      1,
    );
  });

  test.each([
    [expecting(["blocekd: [/a]"]), /line 4: unknown key "blocekd" \(did you mean blocked\?\)/],
    [expecting(["blocked: []"]), /line 4: blocked is empty/],
    [expecting([]), /line 3: .*neither allowed nor blocked/],
    [expecting(["allowed:", "  - /a", "  - cart"]), /line 6: an entry must start with \//],
    [expecting(["allowed: [https://a.test/, https://b.test/]"]), /line 4: .*not on https:\/\/a.test/],
    [expecting(["allowed: [/a /cart]"]), /line 4: an entry holds a space/],
    ["robots: r.txt\nexpect: []", /line 2: expect is empty/],
    ["expect:\n  - crawlers: [*]\n    allowed: [/]", /line 2: .*needs quotes/],
    [`version: 2\n${expecting(["allowed: [/]"])}`, /line 1: .*version 1 only/],
    ["", /line 1: .*expect list/],
  ])("a faulty file is an error, not a pass (%#)", async (text, cause) => {
    expectRefusal(
      await canicrawl(["verify"], { cwd: folder({ "canicrawl.yaml": text, "public/robots.txt": "" }) }),
      cause,
    );
  });

  test("all includes a crawler that only the file knows", async () => {
    const cwd = folder({
      "canicrawl.yaml": expecting(["blocked: [/*]"]).replace("Googlebot", "all"),
      "public/robots.txt": `${star("Disallow: /")}User-agent: TeaBot\nDisallow:`,
    });
    expect((await canicrawlJson(["verify"], { cwd })).failures.map(({ crawler }) => crawler)).toContain("TeaBot");
  });

  test("a host that the file names may not be private", async () => {
    const target = await site();
    expectRefusal(
      await canicrawl(["verify", "-"], {
        input: expecting(["allowed: [/]"]).replace("public/robots.txt", target.origin),
      }),
      /private address/,
    );
    expect(target.requests).toEqual([]);
  });

  test("the shipped schema is as strict about keys", () => {
    const schema = JSON.parse(readFileSync("dist/canicrawl.schema.json", "utf8"));
    expect(schema).toMatchObject({
      required: ["expect"],
      additionalProperties: false,
      properties: { expect: { minItems: 1, items: { additionalProperties: false } } },
    });
  });
});

test.each([["lint"], ["crawlers"], ["generate", "--from"], ["diff", "empty.txt"], ["verify", "--robots"]])(
  "for %s only a 404 or 410 is an empty file",
  async (...args) => {
    const cwd = folder({ "empty.txt": "", "canicrawl.yaml": expecting(["allowed: [/]"]) });
    const answering = async (status) => canicrawl([...args, (await site({ "*": { status } })).origin], { cwd });
    expect((await answering(410)).code).toBe(0);
    for (const status of [403, 500]) expectRefusal(await answering(status), new RegExp(`answered ${status}`));
  },
);
