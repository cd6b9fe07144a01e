import { expect, test } from "vitest";
import { auditOf, linked } from "../../support/memory.js";
import { NOINDEX, page } from "../../support/site.js";

test.each([
  [NOINDEX, false],
  ["", true],
])("a blocked stylesheet counts only on a page that may be indexed (%#)", async (head, isFound) => {
  const login = page("login", [], `${head}<link rel="stylesheet" href="/admin/a.css">`);
  const { findings } = await auditOf({
    ...linked({ "/login": login }),
    "/robots.txt": "User-agent: *\nDisallow: /admin/",
  });
  expect(findings.some(({ id }) => id === "blocked-resource")).toBe(isFound);
});
