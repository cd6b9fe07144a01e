import { applyFix, diffRobots, lintRobots } from "canicrawl";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LINT_RULES } from "../../src/lint/rules.ts";
import { ids, star } from "../support/fixtures.js";
import { joined, rulesOf, toText } from "../support/model.js";

const serious = (source) =>
  lintRobots(source)
    .filter(({ severity }) => severity !== "note")
    .map(({ id, line }) => [id, line]);

describe.each(LINT_RULES)("$id", ({ id, severity, bad, fixed, good }) => {
  test("its bad example has it, with a line and a fix, and its good example is sound", () => {
    expect(lintRobots(bad)).toContainEqual(
      expect.objectContaining({ id, severity, line: expect.any(Number), fix: expect.any(String) }),
    );
    expect([ids(lintRobots(good)).includes(id), serious(good)]).toEqual([false, []]);
  });

  test("it offers an edit exactly where it has a fixed example, and that edit removes it", () => {
    const finding = lintRobots(bad).find((each) => each.id === id);
    expect(finding.diff && applyFix(bad, finding)).toBe(fixed);
    expect(ids(lintRobots(fixed ?? good))).not.toContain(id);
  });
});

test.each([
  [
    "an ordinary shop",
    star(
      "Disallow: /admin/",
      "Disallow: /search",
      "Disallow: /cart",
      "Disallow: /account/",
      "Disallow: /user/password",
    ),
    [],
  ],
  ["ordinary WordPress", star("Disallow: /wp-admin/", "Allow: /wp-admin/admin-ajax.php"), []],
  ["JSON is not JavaScript", star("Disallow: /*.json$"), []],
  ["Persian joiners are spelling", star("Disallow: /می\u200cخواهم/"), []],
  ["a closed site, by wildcard", star("Disallow: /*"), [["blocks-everything", 2]]],
  ["a closed site with a hole that is no hole", star("Disallow: /**", "Allow: /a"), [["blocks-everything", 2]]],
  ["a closed site that allows robots.txt", star("Disallow: /", "Allow: /robots.txt"), [["blocks-everything", 2]]],
  ["a closed site that allows ads.txt", star("Disallow: /", "Allow: /ads.txt"), [["blocks-everything", 2]]],
  ["a rule on the User-agent line", "User-agent: * Disallow: /", [["malformed-user-agent", 1]]],
  ["a quoted star", 'User-agent: "*"\nDisallow: /a/', [["malformed-user-agent", 1]]],
  [
    "a whole User-Agent string",
    "User-agent: Mozilla/5.0 (compatible; Googlebot/2.1)\nDisallow: /a/",
    [["malformed-user-agent", 1]],
  ],
  ["a site with one page open", star("Disallow: /", "Allow: /$"), [["blocks-everything", 2]]],
  ["a site with one section open", star("Disallow: /", "Allow: /blog/"), []],
  [
    "Bingbot shut out by an allow list",
    `${star("Disallow: /")}User-agent: Googlebot\nDisallow:`,
    [["blocks-everything", 2]],
  ],
  ["a long HTML page", `<!DOCTYPE html>\n${"<p>Note: hello</p>\n".repeat(50)}`, [["not-robots-txt", 1]]],
  ["RTF", "{\\rtf1\\ansi\nUser-agent: *\\\nDisallow: /a}", [["not-robots-txt", 1]]],
  ["a PNG", Buffer.from("89504e470d0a1a0a0000000d", "hex"), [["not-robots-txt", 1]]],
  ["a Latin-1 rule", Buffer.from(star("# caf\xe9", "Disallow: /caf\xe9/"), "latin1"), [["wrong-encoding", 3]]],
  ["the first lost line", `${`${star()}#`.padEnd(511_999, "x")}\nDisallow: /a`, [["too-large", 3]]],
  [
    "three ways never to match",
    star("Disallow: a/", "Disallow: /a b", "Allow: http://a.test/b"),
    [2, 3, 4].map((line) => ["never-matches", line]),
  ],
  ["a zero-width space before a field", star("\u200bDisallow: /a/"), [["invisible-character", 2]]],
  ["a typo that Google does not forgive", star("Disalllow: /a/"), [["ignored-line", 2]]],
  [
    "an AI search crawler that escapes",
    `${star("Disallow: /a/")}User-agent: OAI-SearchBot\nAllow: /`,
    [["group-replaces-star", 3]],
  ],
  ["an SEO crawler that escapes", `${star("Disallow: /a/")}User-agent: AhrefsBot\nAllow: /`, []],
  ["a space where a hyphen belongs", "User-agent: Googlebot Image\nDisallow: /a/", [["misspelt-crawler", 1]]],
  ["a small crawler with a similar name", "User-agent: aipbot\nDisallow: /", []],
])("%s", (_, source, wanted) => {
  expect(serious(source)).toEqual(wanted);
});

test("a closed site's fix is withheld where the block is also another crawler's", () => {
  expect(lintRobots("User-agent: Bingbot\nUser-agent: GPTBot\nDisallow: /")[0]).not.toHaveProperty("diff");
});

test("repeats fold into one finding", () => {
  expect(lintRobots(star("Noindex: /a", "Noindex: /b", "Noindex: /c"))).toMatchObject([
    { id: "unsupported-directive", line: 2, lines: [2, 3, 4] },
  ]);
});

test("a rule is needed if any crawler that shares it needs it", () => {
  expect(lintRobots("User-agent: a\nUser-agent: b\nDisallow: /x/y/\nUser-agent: a\nDisallow: /x/")).toEqual([]);
});

test("removing a group's last rule leaves the group closed", () => {
  expect(lintRobots("User-agent: a\nAllow: /x/\nUser-agent: b\nDisallow: /")[0].diff).toEqual([
    "- Allow: /x/",
    "+ Disallow:",
  ]);
});

test("no-effect lists rules that can go together, and leaves no other that could", () => {
  fc.assert(
    fc.property(rulesOf(["a", "b", "/", "*", "index.htm"], { most: 5 }), (rules) => {
      const text = toText(rules);
      const findings = lintRobots(text);
      const linesOf = (...wanted) => findings.filter(({ id }) => wanted.includes(id)).flatMap(({ lines }) => lines);
      const without = (lines) => toText(rules.filter((_, at) => !lines.includes(at + 2)));
      const [dead, toldOtherwise] = [linesOf("no-effect"), linesOf("never-matches", "cancelled-rule")];
      const missed = rules.filter(([field, pattern], at) => {
        const statesTheDefault = pattern === "" || (field === "Allow" && /^\/?\*?$/.test(pattern));
        const isTold = statesTheDefault || [...dead, ...toldOtherwise].includes(at + 2);
        return !isTold && diffRobots(text, without([...dead, at + 2])).equivalent;
      });
      expect([diffRobots(text, without(dead)).equivalent, missed]).toEqual([true, []]);
    }),
  );
});

test.each([
  [["Disallow: /a/", "Disallow: /a/b"], '"Disallow: /a/" on line 2 already blocks'],
  [["Disallow: /*.pdf", "Disallow: /a/*.pdf$"], '"Disallow: /*.pdf" on line 2 already blocks'],
  [["Disallow: /a/", "Disallow: /a/"], '"Disallow: /a/" on line 2 already blocks'],
  [["Disallow: /a/***", "Allow: /a/b"], '"Disallow: /a/***" on line 2 outranks it'],
  [["Disallow: /b/", "Allow: /a/"], "no rule that is needed blocks"],
])("no-effect names what covers the last of %j", (lines, words) => {
  expect(lintRobots(star(...lines))).toMatchObject([{ lines: [3], message: expect.stringContaining(words) }]);
});

test.each([
  ["secret-path", "/secret-admin-panel/ /hidden_login /db_backup_2024/ /site-backup/ /.env /a/dump.sql", true],
  ["secret-path", "/secret-santa/ /secretary/ /backup-solutions/ /admin/ /keys.pub", false],
  ["missing-trailing-slash", "/blog /news /Shop /de", true],
  ["missing-trailing-slash", "/search /admin /cart /login /api /blog/", false],
])("%s on each of %s: %s", (id, paths, isFound) => {
  const wrong = paths.split(" ").filter((path) => ids(lintRobots(star(`Disallow: ${path}`))).includes(id) !== isFound);
  expect(wrong).toEqual([]);
});

test.each([
  ["/humans.txt", "warning", "closed, except /humans.txt"],
  ["/$", "warning", "closed, except the home page"],
  ["/blog/", "note", "closed, except /blog/"],
])("a site that is closed but for %s is called that", (pattern, severity, words) => {
  expect(lintRobots(star(`Allow: ${pattern}`, "Disallow: /"))).toMatchObject([
    { id: "blocks-everything", severity, message: expect.stringContaining(words) },
  ]);
});

test("any file lints, and each finding's line is in it", () => {
  const parts = [
    star(),
    "User-agent: Googlebot",
    "Allow",
    "Disallow:",
    "Sitemap",
    " ",
    ":",
    "/",
    "*",
    "$",
    "%",
    "é",
    "\u00a0",
    "\n",
    "\n",
    "\r",
    "#",
    "\0",
    "http://",
    "?a=",
    ".css",
  ];
  fc.assert(
    fc.property(joined(parts, 30), (text) => {
      const last = text.split(/\r\n|\r|\n/).length;
      expect(lintRobots(text).filter(({ line }) => !(line >= 1 && line <= last))).toEqual([]);
    }),
  );
});
