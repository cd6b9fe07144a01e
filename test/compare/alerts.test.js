import { expect, test } from "vitest";
import { alertsIn } from "../../src/compare/alerts.ts";
import { pairsOf } from "../../src/compare/pairs.ts";
import { crawlOf, linked, SITE } from "../support/memory.js";
import { FLAWED, NOINDEX, page, redirect } from "../support/site.js";

const OTHERS = { "/new": page("a"), "/new?from=a": page("b"), "/hop": redirect("/new", 302) };
const [A, GONE, HIDDEN] = [page("own"), { status: 404 }, page("own", [], NOINDEX)];

async function alerts(was, is, told = {}, { failures = [], robots = "" } = {}) {
  const sideOf = async (route, rules) => ({
    crawled: await crawlOf({ ...linked({ "/a": route, ...OTHERS }), "/robots.txt": rules }),
    asked: [],
  });
  const pairs = pairsOf(await sideOf(was, ""), await sideOf(is, robots), { acceptsShells: false });
  const { pairs: revised, losses, recoveries } = alertsIn(pairs, told, new Map(failures));
  return [revised.find(({ path }) => path === "/a").outcome, losses["/a"], recoveries];
}

test.each([
  [GONE, "http-error 4xx"],
  [HIDDEN, "noindex"],
  [FLAWED["has no text"], "empty-page"],
  [redirect("/new?from=a", 302), `sent to ${SITE}/new`],
  [redirect("/"), `moved to ${SITE}/`],
])("a loss is told once, and remembered by its cause (%#)", async (lost, cause) => {
  expect(await alerts(A, lost)).toEqual(["lost", cause, []]);
  expect(await alerts(lost, lost, { "/a": cause })).toEqual(["same", cause, []]);
  expect((await alerts(lost, A, { "/a": cause })).slice(1)).toEqual([undefined, ["/a can be indexed again."]]);
});

test("a loss is told again for another cause, but not for another status of one kind", async () => {
  expect(await alerts(HIDDEN, GONE, { "/a": "noindex" })).toEqual(["lost", "http-error 4xx", []]);
  expect(await alerts(GONE, { status: 410 }, { "/a": "http-error 4xx" })).toEqual(["same", "http-error 4xx", []]);
});

test("only a redirect that is permanent all the way, and not to the home page, is a recovery", async () => {
  const told = { "/a": "http-error 4xx" };
  expect((await alerts(GONE, redirect("/new"), told)).slice(1)).toEqual([
    undefined,
    [`/a now redirects to ${SITE}/new`],
  ]);
  for (const target of ["/hop", "/"])
    expect(await alerts(GONE, redirect(target), told)).toEqual(["lost", expect.any(String), []]);
});

test("a server error is a loss, while no answer keeps what was known", async () => {
  const failing = (status) => ({ failures: [[`${SITE}/a`, status]] });
  expect(await alerts(A, A, {}, failing(502))).toEqual(["lost", "http-error 5xx", []]);
  expect(await alerts(A, A, { "/a": "http-error 5xx" }, failing(503))).toEqual(["same", "http-error 5xx", []]);
  expect(await alerts(A, A, { "/a": "http-error 5xx" }, failing(null))).toEqual(["same", "http-error 5xx", []]);
  expect(await alerts(A, GONE, {}, failing(null))).toEqual(["lost", "http-error 4xx", []]);
  expect(await alerts(A, GONE, { "/a": "noindex" }, failing(null))).toEqual(["same", "noindex", []]);
});

test("a lost page that is then blocked keeps its cause", async () => {
  const robots = "User-agent: *\nDisallow: /a";
  expect(await alerts(HIDDEN, HIDDEN, { "/a": "noindex" }, { robots })).toEqual(["changed", "noindex", []]);
});
