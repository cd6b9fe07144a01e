import { expect, test } from "vitest";
import { variationKind } from "../../src/crawl/variations.ts";
import { crawlOf } from "../support/memory.js";
import { html, numbered, page } from "../support/site.js";

const titled = (title, text, links) => ({ ...html(), body: page(text, links).body.replaceAll("Kettles", title) });
const word = (n) => [...String(n)].map((digit) => "abcdefghij"[digit]).join("");

/** A site whose pages at `at(n)` each link to the next, up to `length`. */
function series(length, at, make = (n, links) => page(`Number ${n}`, links)) {
  const pages = numbered(length, (n) => [at(n), make(n, n + 1 < length ? [at(n + 1)] : [])]);
  return crawlOf({ "/": page("home", [at(0)]), ...Object.fromEntries(pages) }, { maxPages: 200 });
}

test.each([
  ["articles by number", (n) => `/article.php?id=${n}`],
  ["pages of a list", (n) => `/list?page=${n}`],
  ["one unknown parameter", (n) => `/lesen?artikel=${n}`],
  ["articles among other parameters", (n) => `/index.php?option=content&view=article&id=${n}&Itemid=${n % 3}`],
  ["unknown parameters with new titles", (n) => `/read?lang=de&artikel=${n}`, (n, links) => titled(word(n), n, links)],
  [
    "an archive by month",
    (n) => `/${2000 + n}/01/`,
    (n, links) => page(`${n} ${"posts ".repeat(n % 2 ? 30 : 0)}`, links),
  ],
  [
    "an app",
    (n) => `/app?id=${n}`,
    (_, [next]) => ({ ...html(), body: `<script src="/a.js"></script>${next ? `<a href="${next}"></a>` : ""}` }),
  ],
])("new content is no trap: %s", async (_, at, make) => {
  expect((await series(80, at, make)).extent).toMatchObject({ checked: 81, stoppedBy: null });
});

test.each([
  ["the same text under ever new URLs", (n) => `/list?session=${n}`, (_, links) => page("the list", links)],
  ["a calendar by path", (n) => `/events/${2000 + n}-01`],
  ["a calendar by day", (n) => `/events/${2000 + n}/1/1/`],
  ["a calendar by date", (n) => `/events?from=${2000 + n}-01-01`],
  ["a calendar by year", (n) => `/events?year=${2000 + n}`, (n, links) => titled(word(n), n, links)],
  ["a calendar by month", (n) => `/events?view=all&m=${n}`],
  ...["y", "yr", "mo", "month", "w", "week", "d", "day", "date", "startdate"].map((name) => [
    `a calendar by ?${name}=`,
    (n) => `/events?${name}=${n}`,
  ]),
  ["filters that pile up", (n) => `/shop?a=1${"&id=1".repeat(n)}`],
  ["filters that combine", (n) => `/shop?size=m&colour=${n}&page=${n}`, (n, links) => titled(`Shop ${n}`, n, links)],
])("a trap gets a tenth of the pages: %s", async (_, at, make) => {
  const { extent, unchecked, omissions } = await series(80, at, make);
  expect([extent.checked, extent.stoppedBy, unchecked]).toEqual([22, "endless", [`https://a.test${at(21)}`]]);
  expect(omissions).toMatchObject([
    { kind: "setAside", isSample: true, count: 1, reason: expect.not.stringMatching(/block/) },
  ]);
});

test("a page that links to all of its series has them let in as they prove new, or turn out to be missing", async () => {
  const paths = numbered(150, (n) => `/list?page=${n}`);
  const routes = Object.fromEntries(paths.map((path, n) => [path, n % 2 ? { status: 404 } : page(path, paths)]));
  expect((await crawlOf({ "/": page("home", [paths[0]]), ...routes }, { maxPages: 160 })).extent).toMatchObject({
    checked: 151,
    complete: true,
  });
});

test("the limit grows with the budget, and links from other kinds of page do not count", async () => {
  const paths = numbered(100, (n) => `/a?session=${n}`);
  const same = (links) => ({
    "/": page("home", links),
    "*": (path) => (path.startsWith("/a") ? page("same", paths) : { status: 404 }),
  });
  expect((await crawlOf(same([paths[0]]), { maxPages: 400 })).extent.checked).toBe(42);
  expect((await crawlOf(same(paths), { maxPages: 400 })).extent.checked).toBe(101);
});

test.each([
  ["/shop/12/list?x=1", "/shop/0/list?"],
  ["/events/2026/12/31", "/events/0/0/0"],
  ["/2026/01/a-post", null],
  ["/item12026-01", null],
  ["/post/12", null],
])("%s is of the kind %s", (url, kind) => {
  expect(variationKind(url)).toBe(kind);
});
