import fc from "fast-check";
import { expect, test } from "vitest";
import { CRAWL_LIMITS } from "../../src/core/limits.ts";
import { LinkGraph } from "../../src/crawl/links.ts";

const HOME = new URL("https://a.test/");

test("a link gets the id of the URL that it resolves to", () => {
  const parts = fc.array(fc.constantFrom("a", "b.html", "/", ".", "..", "%c3%a9", "é", "?q", "#f", " ", "-"), {
    maxLength: 6,
  });
  fc.assert(
    fc.property(parts, parts, (folder, link) => {
      const [graph, base, href] = [new LinkGraph(HOME), new URL(`https://a.test/${folder.join("")}`), link.join("")];
      const url = URL.parse(href, base);
      expect(graph.resolver(base)(href)).toBe(url ? graph.idOf(url) : undefined);
    }),
    { numRuns: 2000 },
  );
});

test("a URL is requested as it was first written", () => {
  const graph = new LinkGraph(HOME);
  const ids = ["/%c3%a9", "/%C3%a9", "/%C3%A8", "/%c3%a8"].map((path) => graph.idOf(new URL(path, HOME)));
  expect(ids.map((id) => graph.hrefOf(id).slice(HOME.href.length))).toEqual(["%c3%a9", "%c3%a9", "%C3%A8", "%C3%A8"]);
});

test("long URLs have a limit of their own, and reaching it is remembered", () => {
  const graph = new LinkGraph(HOME);
  const idAt = (length, letter) => graph.resolver(HOME)("/".padEnd(length - HOME.origin.length, letter));
  const half = CRAWL_LIMITS.longChars / 2;
  expect([idAt(half, "a"), idAt(20, "b"), idAt(half - 251, "c"), idAt(251, "d"), graph.isFull]).toEqual([
    0,
    1,
    2,
    3,
    false,
  ]);
  expect([idAt(251, "e"), idAt(250, "f"), graph.isFull]).toEqual([undefined, 4, true]);
});

test("each page has its own links, with their lines", () => {
  const graph = new LinkGraph(HOME);
  const links = [
    [
      [1, 7],
      [2, null],
    ],
    Array.from({ length: 600 }, (_, at) => [at, at + 1]),
  ];
  for (const [from, own] of links.entries()) graph.setLinks(from, new Map(own));
  const read = (from) => {
    const found = [];
    graph.eachLink(from, (...link) => found.push(link));
    return found;
  };
  expect([0, 1, 2].map(read)).toEqual([...links, []]);
});
