import { expect, test } from "vitest";
import { auditOf, SITE } from "../../support/memory.js";
import { html } from "../../support/site.js";

test.each([
  ["/", /^Keep its scripts/],
  ["/other", /^Make that request/],
])("the fix for an empty page whose move to %s fails suits it", async (path, fix) => {
  const rejected = [{ url: SITE + path, type: "document", outcome: "failed", detail: "it fails" }];
  const shell = { ...html(), body: "<title>Kettles</title><script>go()</script>", drawn: { rejected, mainLength: 0 } };
  const { findings } = await auditOf({ "/": shell });
  expect(findings.find(({ id }) => id === "script-error").fix).toMatch(fix);
});
