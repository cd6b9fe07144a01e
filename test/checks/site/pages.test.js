import { expect, test } from "vitest";
import { auditOf, folderOf, linked, listed, many, SITE } from "../../support/memory.js";
import { NOINDEX, page } from "../../support/site.js";

test.each([
  ["/tag/", "note"],
  ["/posts/", "warning"],
])("many noindex pages under %s are a %s", async (prefix, severity) => {
  const { findings } = await auditOf(linked(many(15, prefix, (path) => page(path, [], NOINDEX))));
  expect(findings.find(({ id }) => id === "noindex-pages").severity).toBe(severity);
});

test.each([
  ["/docs/", true],
  ["/docs/a0", false],
])("Bingbot alone blocked from %s is a warning: %s", async (path, isFound) => {
  const routes = { ...linked(many(4, "/docs/a"), "/docs/"), "/robots.txt": `User-agent: bingbot\nDisallow: ${path}` };
  const { findings } = await auditOf(routes, { target: `${SITE}/docs/` });
  expect(findings.find(({ id }) => id === "blocked-for-bing")?.line).toBe(isFound ? 2 : undefined);
});

test.each([
  [
    'const tag = document.createElement("meta"); tag.name = "robots"; tag.content = "noindex"; document.head.append(tag)',
    "!",
  ],
  ['self.data.push([{ "name": "robots", "content": "noindex" }])', "✓"],
])("a folder whose script was not run has the mark that the script's text earns: %s", async (script, mark) => {
  const target = folderOf({ "index.html": page("home", [], `<script>${script}</script>`) });
  expect((await auditOf({}, { target })).mark).toBe(mark);
});

test.each([
  [5, 5],
  [4, undefined],
])("Bingbot alone blocked from %i listed pages of many", async (pages, count) => {
  const routes = listed({ ...many(pages, "/docs/"), ...many(12, "/p") });
  const { findings } = await auditOf({ ...routes, "/robots.txt": "User-agent: bingbot\nDisallow: /docs/" });
  expect(findings.find(({ id }) => id === "blocked-for-bing")?.count).toBe(count);
});
