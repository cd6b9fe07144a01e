import { expect, test } from "vitest";
import { auditOf, linked, many } from "../../support/memory.js";
import { NOINDEX, page } from "../../support/site.js";

test.each([
  ["/tag/", "note"],
  ["/posts/", "warning"],
])("many noindex pages under %s are a %s", async (prefix, severity) => {
  const { findings } = await auditOf(linked(many(15, prefix, (path) => page(path, [], NOINDEX))));
  expect(findings.find(({ id }) => id === "noindex-pages").severity).toBe(severity);
});
