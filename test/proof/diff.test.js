import { diffRobots, parseRobots } from "canicrawl";
import fc from "fast-check";
import { expect, test } from "vitest";
import { star } from "../support/fixtures.js";
import { allPaths, rulesOf, toText } from "../support/model.js";

test("a change names who, an example and both lines", () => {
  const { equivalent, changes } = diffRobots(star("Disallow:"), star("Disallow: /*?v="));
  expect(equivalent).toBe(false);
  expect(changes).toEqual([
    {
      crawlers: expect.arrayContaining(["Googlebot", "GPTBot", "*"]),
      becomes: "blocked",
      example: "/page?v=1",
      before: { line: 2, rule: "Disallow:" },
      after: { line: 2, rule: "Disallow: /*?v=" },
    },
  ]);
  expect(changes[0].crawlers).not.toContain("AdsBot-Google");
});

test.each([
  ["reordering and comments", star("Disallow: /a", "Allow: /ab"), star("# new", "Allow: /ab # why", "Disallow: /a")],
  ["a redundant rule", star("Disallow: /a"), star("Disallow: /a", "Disallow: /a/*/b")],
  ["another spelling", star("Disallow: /"), star("Disallow: *")],
  ["a rule that no URL matches", "", star("Disallow: /a b", "Disallow: /a/../b$")],
  ["a rule for /robots.txt", "", star("Disallow: /robots.txt$")],
])("%s is equivalent", (_, before, after) => {
  expect(diffRobots(before, after)).toMatchObject({ equivalent: true, changes: [] });
});

test.each([
  ["the index.htm alias", star("Disallow: /d/$", "Allow: /d/index.html"), star("Disallow: /d/$"), "/d/"],
  ["text that only a query can hold", "", star("Disallow: /*{"), "/page?{"],
  ["a leading wildcard that is empty", star("Allow: /*/a"), star("Allow: /*/a", "Disallow: */a"), "/a"],
])("it finds a change through %s", (_, before, after, example) => {
  expect(diffRobots(before, after).changes.map((change) => change.example)).toEqual([example]);
});

test("newly blocked for search comes first, and a cut token is no crawler", () => {
  const { changes } = diffRobots(
    star("Disallow: /old"),
    `User-agent: AI2Bot\nUser-agent: Tea9\nDisallow: /\n${star("Disallow: /new")}`,
  );
  expect(changes.map(({ becomes, crawlers }) => [becomes, crawlers.length > 2 ? crawlers[0] : crawlers])).toEqual([
    ["blocked", "Googlebot"],
    ["blocked", ["AI2Bot", "Tea9"]],
    ["allowed", "Googlebot"],
  ]);
});

test("Sitemap lines are compared apart from verdicts", () => {
  expect(diffRobots("Sitemap: https://a.test/1", "Sitemap: https://a.test/2")).toMatchObject({
    equivalent: true,
    changes: [],
    sitemaps: { added: ["https://a.test/2"], removed: ["https://a.test/1"] },
  });
});

test("other lines are compared by who reads them", () => {
  const before = `Host: a.test\n${star("Crawl-delay: 1", "Disallow:")}User-agent: GPTBot\nContent-Signal: ai-train=no\nAllow: /`;
  const after = before.replace("a.test", "b.test").replace(": 1", ": 600").replace("=no", "=yes");
  expect(diffRobots(before, after, { crawlers: ["Bingbot", "GPTBot"] })).toMatchObject({
    equivalent: true,
    otherLines: {
      added: [
        { line: 1, text: "Host: b.test", crawlers: [] },
        { line: 3, text: "Crawl-delay: 600", crawlers: ["Bingbot"] },
        { line: 6, text: "Content-Signal: ai-train=yes", crawlers: ["GPTBot"] },
      ],
      removed: { length: 3 },
    },
  });
});

test("a line that only moves to other crawlers is a change, unless they are shut out", () => {
  const general = star("Crawl-delay: 5", "Disallow:");
  const removed = (rule) => diffRobots(general, `${general}User-agent: CCBot\n${rule}`).otherLines.removed;
  expect([removed("Allow: /"), removed("Disallow: /")]).toEqual([
    [{ line: 2, text: "Crawl-delay: 5", crawlers: ["CCBot"] }],
    [],
  ]);
});

test.each([
  [star("Disallow: /", "Allow: /a"), { site: ["Googlebot"], homePage: [] }],
  [star("Disallow: /$"), { site: [], homePage: ["Googlebot"] }],
  ["User-agent: GPTBot\nDisallow: /", { site: [], homePage: [] }],
])("it says whom %j shuts out of search", (after, closes) => {
  expect(diffRobots("", after, { crawlers: ["Googlebot", "GPTBot"] }).closes).toEqual(closes);
});

test("a search that runs out of budget is never called equivalent", () => {
  const allow = `Allow: /${"*a*b".repeat(40)}`;
  expect(
    diffRobots(star("Disallow: /", allow), star("Disallow: /", allow, `Disallow: /${"*c*d".repeat(30)}`)).equivalent,
  ).toBeNull();
});

test.each([
  [["a", "b", "/"], 5],
  [["a", "?", "{", "'", "/", "."], 4],
])("it agrees with brute force over %j", (parts, length) => {
  const paths = allPaths([...parts, "z"], length);
  const rules = rulesOf([...parts, "*", "*"]);
  fc.assert(
    fc.property(rules, rules, rules, (common, removed, added) => {
      const texts = [removed, added].map((own) => toText([...common, ...own.slice(0, 2)]));
      const [before, after] = texts.map((text) => parseRobots(text).for("*"));
      const flip = (path) => before.allows(path) !== after.allows(path) && (after.allows(path) ? "allowed" : "blocked");
      const { equivalent, changes } = diffRobots(...texts, { crawlers: ["*"] });
      expect(changes.map(({ example }) => flip(example))).toEqual(changes.map(({ becomes }) => becomes));
      expect(changes.map(({ becomes }) => becomes)).toEqual(
        expect.arrayContaining([...new Set(paths.map(flip).filter(Boolean))]),
      );
      expect(equivalent).toBe(changes.length === 0);
    }),
  );
});
