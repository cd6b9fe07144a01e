import { expect, test } from "vitest";
import { auditSummary } from "../../src/report/audit.ts";
import { auditOf, linked, many, SITE } from "../support/memory.js";
import { page } from "../support/site.js";

const summaryOf = async (routes) => JSON.stringify(auditSummary(await auditOf(routes)));

test("each rule that blocks linked pages is named, with how many and which", async () => {
  const text = await summaryOf({
    ...linked(many(13, "/recipe-")),
    "/robots.txt": "User-agent: *\nDisallow: /recipe-1",
  });
  expect(text).toMatch(/Disallow: \/recipe-1.*"4".*\/recipe-1, \/recipe-10, \/recipe-11/);
  expect(await summaryOf(linked(many(3, "/recipe-")))).not.toContain("What robots.txt blocks");
});

test("a nofollow on the home page is given as the reason for no tick", async () => {
  const text = await summaryOf({ "/": page("home", [`${SITE}/a`], '<meta name="robots" content="nofollow">') });
  expect(text).toContain("The home page is nofollow");
});

test("a crawler that alone has blocked paths is not said to be let in like the rest", async () => {
  const text = await summaryOf({
    ...linked(many(3, "/posts/")),
    "/robots.txt": "User-agent: bingbot\nDisallow: /posts/",
  });
  expect(text).toContain("Blocked from some paths: Bingbot");
});

test.each([
  [3, "It is uncertain whether 3 of 4 pages can be indexed"],
  [1, "1 of 2 pages can be indexed"],
  [1, "It is uncertain whether 1 more can."],
])("with %i empty pages the headline is %j", async (empty, headline) => {
  expect(
    await summaryOf(linked(many(empty, "/a", (path) => ({ ...page(path), body: `<title>${path}</title>` })))),
  ).toContain(headline);
});

test("the headline of a part of a site counts checked pages", async () => {
  const audit = await auditOf(linked(many(9, "/p")), { maxPages: 4 });
  expect(JSON.stringify(auditSummary(audit))).toContain("4 of 4 checked pages can be indexed");
});
