import { expect, test } from "vitest";
import { auditOf, linked, many } from "../../support/memory.js";
import { page } from "../../support/site.js";

test.each([
  [404, /^Correct the links/],
  [502, /^Mend the server/],
])("the fix for a link to a %i suits it", async (status, fix) => {
  const { findings } = await auditOf(linked({ "/a": { status }, "/b": page("b") }));
  expect(findings.find(({ id }) => id === "broken-link").fix).toMatch(fix);
});

test("a version that is also the default is one place that lacks a link back", async () => {
  const head = ["en", "x-default"].map((code) => `<link rel="alternate" hreflang="${code}" href="{origin}/en">`);
  const { findings } = await auditOf(linked({ "/de": page("de", [], head.join("")), "/en": page("en") }));
  expect(findings.find(({ id }) => id === "hreflang-no-return").count).toBe(1);
});

test.each([
  [404, 3],
  [500, 1],
])("three pages of a section that answer %i make %i findings", async (status, length) => {
  const { findings } = await auditOf(linked(many(3, "/posts/", () => ({ status }))));
  expect(findings.filter(({ id }) => id === "broken-link")).toHaveLength(length);
});
