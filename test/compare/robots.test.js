import { expect, test } from "vitest";
import { accepting } from "../../src/compare/accept.ts";
import { compareRobots, patternOf } from "../../src/compare/robots.ts";
import { star } from "../support/fixtures.js";
import { crawlOf } from "../support/memory.js";
import { page } from "../support/site.js";

const withRobots = (route) => crawlOf({ "/": page("home"), "/robots.txt": route });

test.each([
  ["Disallow:/a", null, "/a*"],
  ["Allow: /a/b # note", "Disallow: /a", "/a/b*"],
  ["Disallow: /a", "Allow:  /a/b*", "/a/b*"],
  [null, "Disallow: /*.pdf$", "/*.pdf"],
  [null, "Disallow: *.pdf", undefined],
])("a change from %j to %j is accepted by %j", (was, is, pattern) => {
  expect(patternOf({ before: { rule: was }, after: { rule: is } })).toBe(pattern);
});

test("a change is accepted only if all its URLs are", async () => {
  const [before, after] = [await withRobots(star()), await withRobots(star("Disallow: /a", "Disallow: /b"))];
  const acceptedBy = (...patterns) =>
    compareRobots(before, after, accepting(patterns)).changes.map(
      ({ after, accepted }) => `${after.rule} ${accepted ?? false}`,
    );
  expect(acceptedBy("/a*")).toEqual(["Disallow: /b false", "Disallow: /a true"]);
  expect(acceptedBy("/a")).toEqual(["Disallow: /a false", "Disallow: /b false"]);
});

test("the side whose robots.txt is refused is named", async () => {
  const [open, refused] = [await withRobots(star()), await withRobots({ status: 403 })];
  expect(compareRobots(open, refused).robotsFailure).toMatch(/^The later side does not serve \S+robots.txt/);
  expect(compareRobots(refused, open).robotsFailure).toMatch(/^The earlier side/);
});
