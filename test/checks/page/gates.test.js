import { expect, test } from "vitest";
import { runJob } from "../../../src/jobs/job.ts";
import { siteSitemapJob } from "../../../src/jobs/sitemap/from-site.ts";
import { ids } from "../../support/fixtures.js";
import { auditOf, memoryWeb, SITE } from "../../support/memory.js";
import { page, redirect } from "../../support/site.js";

const AGE = { ...page("age"), body: "<title>Wines</title><h1>Are you over 18?</h1><form><button>Yes</button></form>" };

test.each([
  ["/posts/", "/consent/?next=/posts/", page("Before you continue"), true],
  ["/posts/", "/age-verification.php", page("Wines"), true],
  ["/posts/", "/welcome", AGE, true],
  ["/cookie-consent", "/consent/", page("Cookies"), false],
  ["/old-form", "/blog/consent-in-medicine", page("Consent"), false],
  ["/orders", "/login", page("Log in"), false],
])("a redirect from %s to %s", async (path, to, target, isGate) => {
  const { findings, mark } = await auditOf({
    "/": page("home", [path]),
    [path]: redirect(to, 302),
    [to]: target,
  });
  expect(ids(findings).includes("redirect-to-gate")).toBe(isGate);
  if (isGate) expect([mark, ids(findings).includes("link-to-redirect")]).toEqual(["!", false]);
});

test("a sitemap of a site behind a gate has no tick", async () => {
  const { env } = memoryWeb({ "/": redirect("/consent/", 302), "/consent/": page("Before you continue", ["/"]) });
  expect(await runJob(siteSitemapJob, { target: SITE, save() {} }, env)).toMatchObject({ mark: "!" });
});
