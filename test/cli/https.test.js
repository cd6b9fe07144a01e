import { describe, expect, test } from "vitest";
import { canicrawl, canicrawlJson, LOOPBACK_NAMES } from "../support/command.js";
import { expectRefusal, ids, star } from "../support/fixtures.js";
import { html, redirect } from "../support/site.js";
import { secureSite } from "../support/tls.js";

const RULES = star("Disallow: /cart/");
const SHOP = { "https://shop.test/robots.txt": RULES, "https://shop.test/": html() };

const verdictOn = (url, env) => canicrawlJson([url, "--crawler", "Googlebot"], { env });
const noAnswerFrom = (origin) => ({
  code: 2,
  sources: [{ origin, state: "unreachable", status: null }],
  results: [{ allowed: false, reason: "unreachable" }],
});

describe("certificates", () => {
  test("a bare host is fetched over https, with an authority from NODE_EXTRA_CA_CERTS", async () => {
    const { env, requests } = await secureSite(SHOP);
    expect(await verdictOn("shop.test/cart/1", env)).toMatchObject({
      code: 1,
      sources: [{ origin: "https://shop.test", state: "rules", status: 200 }],
      results: [{ allowed: false, reason: "rule", line: 2 }],
    });
    expect(requests).toEqual(["https://shop.test/robots.txt"]);
  });

  test.each([
    ["from an unknown authority", ["shop.test"], { NODE_EXTRA_CA_CERTS: undefined }],
    ["for another name", ["other.test"], {}],
  ])("one %s is no answer, and nothing is sent over either scheme", async (_, names, distrust) => {
    const { env, requests } = await secureSite(SHOP, names);
    expect(await verdictOn("shop.test/", { ...env, ...distrust })).toMatchObject(noAnswerFrom("https://shop.test"));
    expect(requests).toEqual([]);
  });
});

describe("a redirect between schemes", () => {
  test.each([
    ["https", "http", true],
    ["http", "https", false],
    ["https", "https", false],
    ["http", "http", false],
  ])("from %s to %s is a downgrade: %s", async (from, to, isDowngrade) => {
    const [start, end] = [`${from}://shop.test/old`, `${to}://shop.test/new`];
    const { env } = await secureSite({ [start]: redirect(end), [end]: html() });
    const { results } = await canicrawlJson(["page", start], { env });
    expect(results).toMatchObject([{ finalUrl: end, hops: [{ status: 301 }, { status: 200 }] }]);
    expect(ids(results[0].findings).includes("https-downgrade")).toBe(isDowngrade);
  });

  test("leads to a page that the other scheme's robots.txt covers", async () => {
    const { env, requests } = await secureSite({
      ...SHOP,
      "https://shop.test/old": redirect("http://shop.test/new"),
      "http://shop.test/robots.txt": star("Disallow: /new"),
    });
    expect(await canicrawlJson(["page", "shop.test/old"], { env })).toMatchObject({
      code: 1,
      results: [{ reason: "blocked-by-robots" }],
    });
    expect(requests).not.toContain("http://shop.test/new");
  });
});

describe("a name that is not found", () => {
  test("is no answer to test", async () => {
    expect(await verdictOn("nowhere.test/a", LOOPBACK_NAMES)).toMatchObject(noAnswerFrom("https://nowhere.test"));
  });

  test("leaves page incomplete", async () => {
    const { code, results } = await canicrawlJson(["page", "nowhere.test/a"], { env: LOOPBACK_NAMES });
    expect([code, results.map(({ indexable }) => indexable === true)]).toEqual([2, [false]]);
  });

  test.each(["lint", "audit"])("is not an empty file to %s", async (command) => {
    expectRefusal(await canicrawl([command, "nowhere.test"], { env: LOOPBACK_NAMES }), /nowhere\.test/);
  });
});

describe("audit's www and http variants", () => {
  const VARIANTS = ["http://shop.test", "https://www.shop.test", "http://www.shop.test"];
  const REDIRECTS = Object.fromEntries(
    VARIANTS.map((origin) => [`${origin}/robots.txt`, redirect("https://shop.test/robots.txt")]),
  );
  const ALL_SAME = Object.fromEntries(VARIANTS.map((origin) => [origin, ["same", 200]]));

  async function audit(host, routes, names) {
    const { env } = await secureSite({ ...SHOP, ...REDIRECTS, ...routes }, names);
    const { code, variants, findings } = await canicrawlJson(["audit", host, "--allow-private"], { env });
    return {
      code,
      variants: Object.fromEntries(variants.map(({ origin, state, status }) => [origin, [state, status]])),
      findings: findings.filter(({ id }) => id.startsWith("variant-")).map(({ id, url }) => [id, url]),
    };
  }

  test.each([
    ["same", "https://www.shop.test", star("Disallow: /cart/*", "Disallow: /cart/old"), 200, []],
    ["different", "https://www.shop.test", star("Disallow: /"), 200, ["variant-differs"]],
    ["no-file", "http://shop.test", { status: 404 }, 404, ["variant-no-file"]],
    ["error", "http://www.shop.test", { status: 500 }, 500, ["variant-fails"]],
  ])("%s at %s, where the others redirect", async (state, origin, route, status, found) => {
    const file = `${origin}/robots.txt`;
    expect(await audit("shop.test", { [file]: route })).toEqual({
      code: 0,
      variants: { ...ALL_SAME, [origin]: [state, status] },
      findings: found.map((id) => [id, file]),
    });
  });

  test("one that the certificate does not cover is absent, which is no fault", async () => {
    expect(await audit("shop.test", {}, ["shop.test"])).toEqual({
      code: 0,
      variants: { ...ALL_SAME, "https://www.shop.test": ["absent", null] },
      findings: [],
    });
  });

  test("those of a www site are on the bare host", async () => {
    const { variants } = await audit("www.shop.test", { "https://www.shop.test/": html() });
    expect(Object.keys(variants).sort()).toEqual(["http://shop.test", "http://www.shop.test", "https://shop.test"]);
  });
});
