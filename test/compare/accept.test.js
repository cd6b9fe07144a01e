import fc from "fast-check";
import { expect, test } from "vitest";
import { accepting, hostPathOf, patternsFor } from "../../src/compare/accept.ts";
import { diffCompiled } from "../../src/proof/diff.ts";
import { compile } from "../../src/robots/robots.ts";
import { diffOf } from "../support/diff.js";
import { star } from "../support/fixtures.js";
import { listed, many, SITE } from "../support/memory.js";
import { GONE, pair } from "../support/sides.js";
import { NOINDEX, page } from "../support/site.js";

const PAGES = { ...many(3, "/old/"), ...many(2, "/blog/"), "/about": page("about") };
const losing = (...paths) => ({
  ...listed(PAGES),
  ...Object.fromEntries(paths.map((path) => [path, { status: 404 }])),
});

test("accepted pages may be lost with no finding on them, and are still listed", async () => {
  const after = losing("/old/0", "/old/1", "/old/2");
  expect(await diffOf(losing(), after, { accept: ["/old/*"] })).toMatchObject({
    outcome: "clean",
    mark: "!",
    findings: [],
    messages: ["3 pages under /old/ lost, as accepted: now they answer 404"],
    pages: Array(3).fill({ change: "lost", accepted: true }),
  });
});

test.each([
  ["/about", "clean"],
  ["/about$", "clean"],
  [`${SITE}/about`, "clean"],
  ["/*out", "clean"],
  ["/abou", "found"],
  ["/about/*", "found"],
])("a pattern is matched whole: %s", async (pattern, outcome) => {
  expect((await diffOf(losing(), losing("/about"), { accept: [pattern] })).outcome).toBe(outcome);
});

test.each(["about", "", "/a /b", "https://b.test/about"])("%j is refused", async (pattern) => {
  await expect(diffOf(losing(), losing(), { accept: [pattern] })).rejects.toThrow(/^Cannot accept/);
});

test("what is offered covers no page that is still there, and never the home page", async () => {
  const offerFor = async (after) => (await diffOf(losing(), after)).toAccept;
  expect(await offerFor(losing("/old/0", "/old/1", "/old/2", "/blog/1", "/about"))).toEqual([
    "/about",
    "/blog/1",
    "/old/*",
  ]);
  expect(await offerFor({ ...losing("/about"), "/": page("home", [], NOINDEX) })).toEqual([]);
});

test.each([
  [["Disallow: /old/"], ["/old/*"], "clean", []],
  [["Disallow: /old"], ["/old/*"], "found", ["/old*"]],
  [["Disallow: /old/", "Disallow: /tmp/"], ["/old/*"], "found", ["/tmp/*"]],
  [["Disallow: /*.pdf$"], ["/*.pdf"], "clean", []],
  [["Disallow: /*.pdf"], ["/*.pdf"], "found", ["/*.pdf*"]],
  [["Disallow: /"], [], "found", []],
])("the new rules %j with %j accepted are %s", async (rules, accept, outcome, toAccept) => {
  const site = (...lines) => ({ ...losing(), "/robots.txt": star(...lines) });
  expect(await diffOf(site("Disallow:"), site(...rules), { accept })).toMatchObject({ outcome, toAccept });
});

test("a change of robots.txt is proved to stay inside the patterns exactly if no short path shows otherwise", () => {
  const text = (letters, maxLength) =>
    fc.array(fc.constantFrom(...letters), { maxLength }).map((each) => `/${each.join("")}`);
  const rule = fc.tuple(fc.constantFrom("Allow", "Disallow"), text("ab*", 3), fc.constantFrom("", "$"));
  const files = fc
    .array(rule, { maxLength: 3 })
    .map((rules) => compile(star(...rules.map(([field, path, end]) => `${field}: ${path}${end}`))));
  const paths = ["/"];
  for (const path of paths) if (path.length < 6) paths.push(...[..."abz"].map((letter) => path + letter));
  const property = fc.property(files, files, fc.array(text("ab*", 3), { maxLength: 3 }), (before, after, patterns) => {
    const accepts = accepting(patterns);
    const [was, is] = [before, after].map((robots) => robots.for({ tokens: ["googlebot"] }));
    const escapes = (path) => was.allows(path) !== is.allows(path) && !accepts(path);
    const { changes } = diffCompiled(before, after, undefined, undefined, accepts);
    expect(changes.every(({ example }) => escapes(example))).toBe(true);
    if (paths.some(escapes)) expect(changes).not.toEqual([]);
  });
  fc.assert(property);
});

test.each([
  [["/a/1", "/a/2"], {}, ["/a/*"]],
  [["/a/1", "/b/2"], {}, ["/a/1", "/b/2"]],
  [["/1", "/2"], {}, ["/1", "/2"]],
  [["/x?to=/a/1", "/x?to=/a/2"], {}, ["/x?to=/a/1", "/x?to=/a/2"]],
  [["/a/b/1", "/a/b/2"], { "/a/3": {} }, ["/a/b/*"]],
  [["/a/1", "/a/2"], { "/a/3": { is: null } }, ["/a/1", "/a/2"]],
  [["/a/1", "/a/2"], { "/a/3": { is: GONE } }, ["/a/*"]],
  [["/a/1", "/a/2"], { "/a/3": { outcome: "lost" } }, ["/a/*"]],
])("the patterns for %j, beside %j", (paths, others, patterns) => {
  const lost = paths.map((path) => pair({ is: null, outcome: "lost" }, path));
  const rest = Object.entries(others).map(([path, each]) => pair(each, path));
  expect(patternsFor(lost, [...lost, ...rest], "/")).toEqual(patterns);
});

test("a pattern may end in $, and a new page has a path too", () => {
  expect(["/a", "/a/b", "/$b"].map(accepting(["/a$", "/$b"]))).toEqual([true, false, true]);
  expect(hostPathOf(pair({ was: null }))).toBe("/a");
});
