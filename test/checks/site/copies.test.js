import { expect, test } from "vitest";
import { auditOf, linked, SITE } from "../../support/memory.js";
import { html, page } from "../../support/site.js";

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

const versions = (...paths) =>
  paths.map((path, at) => `<link rel="alternate" hreflang="en-${["US", "GB"][at]}" href="${SITE}${path}">`).join("");
const BOTH = versions("/us/a", "/gb/a");

test.each([
  ["with no hreflang", ""],
  ["with the original's hreflang", BOTH],
  ["with versions of its own", versions("/older/a", "/z")],
])("a copy of a translated page is a duplicate, %s", async (_, head) => {
  const routes = { "/us/a": page("a", [], BOTH), "/gb/a": page("a", [], BOTH), "/older/a": page("a", [], head) };
  const { states } = await auditOf(linked(routes));
  expect(states).toMatchObject({ "/us/a": "indexable", "/gb/a": "indexable", "/older/a": "duplicate" });
});

test.each([
  ["names itself as canonical", "/a/long/path", `<link rel="canonical" href="${SITE}/a/long/path">`],
  ["has its heading in its URL", "/climbing-roses", ""],
])("of copies, the one that %s is kept", async (_, path, head) => {
  const roses = (more) => ({
    ...html(),
    body: `<title>Roses</title>${more}<h1>Climbing roses</h1><p>Cut them hard.</p>`,
  });
  const { states } = await auditOf(linked({ "/b": roses(""), [path]: roses(head) }));
  expect(states).toMatchObject({ "/b": "duplicate", [path]: "indexable" });
});
