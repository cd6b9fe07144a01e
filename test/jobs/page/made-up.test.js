import { expect, test } from "vitest";
import { runJob } from "../../../src/jobs/job.ts";
import { pageJob } from "../../../src/jobs/page/job.ts";
import { memoryWeb, SITE } from "../../support/memory.js";
import { html, redirect } from "../../support/site.js";

const MENU = ["/", "/shop/", "/about/"].map((href) => `<a href="${href}">More</a>`).join("");
const titled = (title) => ({ ...html(), body: `<title>${title}</title><h1>${title}</h1><p>On ${title}.</p>${MENU}` });
const HOME = titled("Kettles");

async function check(routes, ...paths) {
  const [{ env, requests }, pages] = [memoryWeb(routes), []];
  const urls = paths.map((path) => SITE + path);
  const result = await runJob(pageJob, { urls }, { ...env, rows: (rows) => pages.push(...rows) });
  return { ...result, requests, states: pages.map(({ finalState }) => finalState) };
}

test.each([
  ["/gone/", { "*": HOME }],
  ["/blog/gone.html", { "*": HOME }],
  ["/kettles/gone/", { "*": HOME }],
  ["/old/", { "/old/": redirect("/gone/"), "*": HOME }],
  ["/docs/gone", { "/": titled("Company"), "*": (path) => (path.startsWith("/docs/") ? HOME : { status: 404 }) }],
])("%s is a soft 404 where it gets what a made-up URL gets", async (path, routes) => {
  expect(await check(routes, path)).toMatchObject({ states: ["soft-404"], outcome: "found" });
});

test.each([
  ["/", { "*": HOME }],
  ["/index.html", { "*": HOME }],
  ["/en/", { "/": redirect("/en/"), "*": HOME }],
  ["/p/7", { "/p/7": titled("Teapots"), "*": HOME }],
  ["/p/7", { "/p/7": titled("Teapots") }],
])("%s is a page of its own", async (path, routes) => {
  expect((await check(routes, path)).states).toEqual(["indexable"]);
});

test("one URL is made up for a section, and none for a page that its URL names", async () => {
  const routes = { "/p/1": titled("Cups"), "/p/2": titled("Lids"), "/shop/teapots": titled("Teapots") };
  const { requests } = await check(routes, ...Object.keys(routes));
  expect(requests.filter((path) => path.includes("not-there"))).toEqual([expect.stringMatching(/^\/p\//)]);
});

test("the site's error page is a soft 404 where it is sent with 200, in any language", async () => {
  const error = titled("Sidan kunde inte hittas");
  const result = await check({ "/": HOME, "/p/7": error, "*": { ...error, status: 404 } }, "/p/7");
  expect(result.states).toEqual(["soft-404"]);
});
