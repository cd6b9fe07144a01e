import { expect, test } from "vitest";
import { auditOf, linked, SITE } from "../../support/memory.js";
import { page } from "../../support/site.js";

test("pages with hreflang in the sitemap are copies unless they are versions of each other", async () => {
  const entry = (path, versions) =>
    `<url><loc>${SITE}${path}</loc>${versions.map((href, at) => `<xhtml:link rel="alternate" hreflang="${["en", "en-GB"][at]}" href="${SITE}${href}"/>`).join("")}</url>`;
  const entries = [
    ["/a", "/gb/a"],
    ["/roses", "/gb/roses"],
  ].flatMap((both) => both.map((path) => entry(path, both)));
  const { states } = await auditOf({
    ...linked({ "/a": page("a"), "/gb/a": page("a"), "/roses": page("a"), "/gb/roses": page("roses") }),
    "/sitemap.xml": `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml">${entries.join("")}</urlset>`,
  });
  expect(states).toMatchObject({ "/a": "indexable", "/gb/a": "indexable", "/roses": "duplicate" });
});
