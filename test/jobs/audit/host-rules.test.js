import { expect, test } from "vitest";
import { auditOf, folderOf, SITE } from "../../support/memory.js";
import { page } from "../../support/site.js";

async function hostFindings(files, hostedOn) {
  const { findings } = await auditOf({}, { target: folderOf(files), as: SITE, hostedOn });
  return findings.filter(({ id }) => id === "host-rule").map(({ message }) => message);
}

test("an app on Cloudflare Pages is not told to add the 404.html that would end its routes", async () => {
  const shell = '<!doctype html><title>App</title><div id="app"></div><script src="/app.js"></script>';
  expect(await hostFindings({ "index.html": shell, "app.js": "" }, "cloudflare-pages")).toEqual([]);
  expect(await hostFindings({ "index.html": page("home") }, "cloudflare-pages")).toEqual([
    expect.stringMatching(/^There is no 404.html/),
  ]);
});

test("each rule that leads to a 404 has its target named", async () => {
  const files = { "index.html": page("home"), _redirects: "/a /gone 301\n/b /lost 301" };
  expect(await hostFindings(files, "netlify")).toEqual([expect.stringMatching(/gone/), expect.stringMatching(/lost/)]);
});

test("each line that Workers refuses has its own reason", async () => {
  const files = { "index.html": page("home"), _redirects: "/a b 301\n/c / 410" };
  expect(await hostFindings(files, "cloudflare-workers")).toEqual([
    expect.stringMatching(/its target starts/),
    expect.stringMatching(/its status/),
  ]);
});

test("links that need Vercel's cleanUrls are told so", async () => {
  const files = { "index.html": page("home", ["/a", "/gone"]), "a.html": page("a") };
  expect(await hostFindings(files, "vercel")).toEqual([expect.stringMatching(/\/a answers 404.*cleanUrls/)]);
  expect(await hostFindings(files, "netlify")).toEqual([]);
});
