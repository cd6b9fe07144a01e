import { expect, test } from "vitest";
import { Sample } from "../../src/crawl/sample.ts";
import { numbered } from "../support/site.js";

function chosenOf(size, listed) {
  const sample = new Sample(size);
  for (const [line, each] of listed.entries()) sample.add({ url: `https://a.test/${line}`, file: "s", line, ...each });
  return sample.chosen;
}

test("the newest page comes first: by its date, or else the last listed", () => {
  const first = (...dates) =>
    chosenOf(
      1,
      dates.map((lastmod) => ({ lastmod })),
    )[0].line;
  expect([
    first("2026-01-02", undefined, "2026-01-01"),
    first(undefined, "2026-01-01"),
    first("2026", "2026", "2026"),
  ]).toEqual([0, 1, 2]);
});

test("a long list is pruned on the way, and keeps the newest page whole", () => {
  const listed = numbered(20_100, (n) => ({ lastmod: n === 3 ? "2026-01-01" : "2020-01-01" }));
  expect(chosenOf(2, listed)[0]).toEqual({ url: "https://a.test/3", file: "s", line: 3, lastmod: "2026-01-01" });
});
