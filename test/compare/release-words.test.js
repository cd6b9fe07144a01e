// What the rules of a comparison say, and the edges of when they say it.

import { expect, test } from "vitest";
import { caveatsOn } from "../../src/compare/caveats.ts";
import { releaseFindings } from "../../src/compare/compare.ts";
import { hasFailed, isOutage } from "../../src/compare/outage.ts";
import { readableIn, readOnBoth } from "../../src/compare/rules/release.ts";
import { diffOf } from "../support/diff.js";
import { linked, listed, many, SITE } from "../support/memory.js";
import { CRAWLED, crawledWith, GONE, inState, movedTo, pair, version } from "../support/sides.js";
import { numbered, page, redirect } from "../support/site.js";

const pairsOf = (length, make) => numbered(length, (n) => pair(make(n), `/p${n}`));
const told = (findings) => findings.map(({ id, message, occurrences }) => [id, message, occurrences[0].message]);
const found = (pairs, after) => told(releaseFindings(CRAWLED, crawledWith(after), pairs, undefined));
const texted = (textLength, more) => {
  const content = { textLength, servedLength: textLength, parts: null, ...more };
  return { content, finalContent: content, ownParts: undefined };
};

test("five pages of many that lost their text say how much", () => {
  const pairs = pairsOf(20, (n) => ({ was: texted(2000), is: texted(n < 5 ? 50 : 2000) }));
  expect(found(pairs)).toEqual([
    ["content-lost", "5 pages lost most of their text.", "It had 2,000 characters of text, and has 50."],
  ]);
});

const passage = (hash) => texted(1000, { passage: { hash, length: 900 } });

test.each([
  ['the title "Shop"', (n) => ({ was: { page: { title: `T${n}` } }, is: { page: { title: "Shop" } } }), "T0"],
  ["the same text", (n) => ({ was: texted(300, { bodyKey: n }), is: texted(300, { bodyKey: -1 }) }), "Kettles"],
  ["the same text under their own headings", (n) => ({ was: passage(`${n}`), is: passage("one") }), "Kettles"],
])("pages that now all have %s", (shared, make, title) => {
  expect(found(pairsOf(5, make))).toEqual([
    ["content-lost", `5 pages that differed now all have ${shared}.`, `It was titled "${title}".`],
  ]);
});

test.each([
  [
    "have no text to compare",
    (n) => ({ was: texted(30, { bodyKey: n, textHash: null }), is: texted(30, { bodyKey: -1, textHash: null }) }),
  ],
  [
    "gained a notice beside their text",
    (n) => ({ was: passage(`${n}`), is: texted(1450, { passage: { hash: "one", length: 900 } }) }),
  ],
  [
    "were rendered on one side only",
    (n) => ({ was: { page: { title: `T${n}` } }, is: { page: { basis: "rendered" } } }),
  ],
  ["are lost already", (n) => ({ was: { page: { title: `T${n}` } }, outcome: "lost" })],
])("but not pages that %s", (_, make) => {
  expect(found(pairsOf(5, make))).toEqual([]);
});

const translated = (line) => ({ finalContent: { alternates: [{ url: `${SITE}/de`, isUsable: true, line }] } });

test.each([
  [1, 3, {}, "1 of the 1 page that named versions in other languages no longer does."],
  [2, null, {}, "2 of the 2 pages that named versions in other languages no longer do."],
  [1, 3, { shows: "files" }, "1 of the 1 page that named versions in other languages no longer does."],
  [2, null, { shows: "files" }, undefined],
])("%i pages lose the alternates on line %j, where the later side is %j", (length, line, is, message) => {
  const expected = message ? [["hreflang-lost", message, "It names no other version."]] : [];
  expect(found(pairsOf(length, () => ({ was: translated(line), is })))).toEqual(expected);
});

test("old URLs that lost their redirects say where they led", () => {
  expect(found(pairsOf(2, () => ({ was: { page: movedTo("/b") }, is: GONE, outcome: "changed" })))).toEqual([
    ["redirect-lost", "2 old URLs no longer lead for good to their pages.", `It led to ${SITE}/b`],
  ]);
});

test("lost links, a lost sitemap and a new refusal are each told in full", async () => {
  const posts = many(3, "/p");
  const sound = { ...listed(posts), ...linked(posts) };
  const toldOf = async (changes, id) =>
    told((await diffOf(sound, { ...sound, ...changes })).findings.filter((each) => each.id === id));
  expect(await toldOf({ "/": page("home", ["/base/p0"]) }, "links-lost")).toEqual([
    [
      "links-lost",
      `Links no longer reach 3 of the 3 pages that they did. They lead to errors, such as ${SITE}/base/p0`,
      "No link leads to it from the home page.",
    ],
  ]);
  expect(await toldOf({ "/": page("home", ["/new"]), "/new": page("new") }, "links-lost")).toEqual([]);
  expect((await toldOf({ "/sitemap.xml": { status: 404 } }, "sitemap-lost"))[0][1]).toBe(
    `There was a sitemap at ${SITE}/sitemap.xml, and now none can be read.`,
  );
  const refusing = (path) => ({ [path]: { ...sound[path], forGooglebot: { status: 403 } } });
  expect((await toldOf(refusing("/"), "differs-by-user-agent"))[0][1]).toMatch(
    /sends it a noindex, and did not before/,
  );
  const inSection = Object.assign({}, ...Object.keys(posts).map(refusing));
  expect((await toldOf(inSection, "differs-by-user-agent"))[0][1]).toMatch(/noindex at \S+\/p\d, and did not/);
});

test.each([
  [{ kind: "urlset", entries: 1 }, 0, true],
  [{ kind: "urlset", entries: 0 }, 1, false],
  [{ kind: "sitemapindex", entries: 1 }, 1, false],
  [{ kind: "text", entries: 1 }, 1, true],
  [{ kind: "text", entries: 1 }, 0, false],
])("%j, on a site with %i listed URLs, is a readable sitemap: %s", (file, count, isReadable) => {
  expect(readableIn({ listing: { count, summary: { files: [file] } } })).toEqual(isReadable ? [file] : []);
});

test("a page is compared once, as itself and not as a redirect's target, and only if both sides read it", () => {
  const [moved, own] = [pair({ is: { page: movedTo("/b") } }), pair({}, "/b")];
  const unread = [pair({ was: { content: undefined } }, "/c"), pair({ is: { finalContent: undefined } }, "/d")];
  expect(readOnBoth([moved, own, ...unread])).toEqual([own]);
});

test("a page that is beyond the check has not failed, and a blocked one shows no outage", () => {
  const failures = ["unreachable", "leaves-site", "handed-over"].map((reason) =>
    hasFailed({ finalState: "unknown", reason }),
  );
  expect(failures).toEqual([true, false, false]);
  const outageIf = (...pages) => isOutage({ pages: pages.map((each) => version(each).page) });
  expect([outageIf(), outageIf({}), outageIf(GONE, GONE, inState("blocked")), outageIf(GONE, GONE, {})]).toEqual([
    true,
    false,
    true,
    false,
  ]);
});

test("two sides with nothing to index say so", () => {
  const caveatsOf = (...pairs) =>
    caveatsOn(
      CRAWLED,
      CRAWLED,
      pairs.map((each) => pair(each)),
    );
  const none = { was: null, is: GONE };
  expect(caveatsOf(none)).toEqual(["No page can be indexed on either side."]);
  expect(caveatsOf(none, { is: null })).toEqual([]);
});

test("an outage is told once, of the later side first, and offers nothing to accept", async () => {
  const [up, down] = [linked(many(3, "/p")), { "/": { status: 500 }, "/robots.txt": "", "/p0": redirect("/") }];
  for (const [before, after, side] of [
    [up, down, "later"],
    [down, up, "earlier"],
    [down, down, "later"],
  ]) {
    const { omissions, toAccept } = await diffOf(before, after);
    const outages = omissions.filter(({ cause }) => cause === "outage");
    expect([outages, toAccept]).toMatchObject([
      [{ count: 1, reason: expect.stringContaining(`on the ${side} side`) }],
      [],
    ]);
  }
});
