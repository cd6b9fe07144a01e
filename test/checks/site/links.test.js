import { expect, test } from "vitest";
import { auditOf, linked } from "../../support/memory.js";
import { page } from "../../support/site.js";

test.each([
  [404, /^Correct the links/],
  [502, /^Mend the server/],
])("the fix for a link to a %i suits it", async (status, fix) => {
  const { findings } = await auditOf(linked({ "/a": { status }, "/b": page("b") }));
  expect(findings.find(({ id }) => id === "broken-link").fix).toMatch(fix);
});
