import { expect, test } from "vitest";
import { runJob } from "../../../src/jobs/job.ts";
import { siteSitemapJob } from "../../../src/jobs/sitemap/from-site.ts";
import { auditOf, linked, many, memoryWeb, SITE } from "../../support/memory.js";
import { page, redirect } from "../../support/site.js";

const on = (origin, ending = "") => ["/a", "/b", "/c"].map((path) => origin + path + ending);
const styledBy = (origin) => `<link rel="stylesheet" href="${origin}/site.css">`;
const found = async (routes) => (await auditOf(routes)).findings.find(({ id }) => id === "links-leave-site")?.message;
const [LOCAL, STAGED] = ["http://localhost:1313", "https://staging.test"];

test.each([
  ["a local address", page("home", [...on(LOCAL), "/about"]), LOCAL],
  ["a local base", page("home", on(""), `<base href="${LOCAL}/">`), LOCAL],
  ["the host of its stylesheet alone", page("home", on(STAGED), styledBy(STAGED)), STAGED],
])("a home page whose links lead to %s earns no tick and no sitemap", async (_, home, origin) => {
  const routes = { "/": home, "/about": page("about") };
  expect(await found(routes)).toContain(`3 links to ${origin}`);
  const build = runJob(siteSitemapJob, { target: SITE, save() {} }, memoryWeb(routes).env);
  await expect(build).rejects.toThrow(/built for another address/);
});

test.each([
  ["a page of links to another site", page("home", on(STAGED))],
  ["a blog in its main site's template", page("home", [...on(STAGED), "/about"], styledBy(STAGED))],
  ["a page of downloads from its CDN", page("home", on(STAGED, ".zip"), styledBy(STAGED))],
  ["a tutorial's two local links", page("home", on(LOCAL).slice(1))],
])("%s is sound", async (_, home) => {
  expect(await found({ "/": home, "/about": page("about") })).toBeUndefined();
});

test("many pages that redirect to another site were not seen, but a few, or a shop's links out, are meant", async () => {
  const moved = (length, prefix) => many(length, prefix, (path) => redirect(STAGED + path));
  expect(await found(linked({ ...many(8, "/p"), ...moved(5, "/posts/") }))).toMatch(
    /^5 of the 14 linked pages redirect/,
  );
  for (const routes of [moved(4, "/posts/"), moved(9, "/go/"), { ...many(9, "/p"), ...moved(5, "/posts/") }])
    expect(await found(linked(routes))).toBeUndefined();
});

test("one article that names itself as canonical was not built for another base path", async () => {
  const article = page("a", on(""), `<link rel="canonical" href="${SITE}/posts/a/">`);
  expect((await auditOf({ "/posts/a/": article }, { target: `${SITE}/posts/a/` })).mark).toBe("✓");
});
