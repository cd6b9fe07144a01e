import { expect, test } from "vitest";
import { keysOf, TraitIndex } from "../../src/compare/traits.ts";
import { version } from "../support/sides.js";
import { numbered } from "../support/site.js";

const indexOf = (...pages) =>
  new TraitIndex(
    pages.map(({ path, title = null, ...content }, at) => [path ?? `/${at}`, version({ page: { title }, content })]),
  );
const traitsOf = (...pages) => [...indexOf(...pages).byPath.values()][0];

test.each([
  ["/shop/Red-Kettle", "red kettle"],
  ["/shop/red_kettle/", "red kettle"],
  ["/shop/red/index.html", "red"],
  ["/red.htm", "red"],
  ["/red.shtml", "red"],
  ["/red.asp", "red"],
  ["/red.ASPX", "red"],
  ["/v1.php/red.pdf", "red pdf"],
  ["/caf%C3%A9", "café"],
  ["/posts/2024/", undefined],
  ["/read.php?id=red", undefined],
])("the slug of %s is %j", (path, slug) => {
  expect(traitsOf({ path }).slug).toBe(slug);
});

test.each([
  ["“C++” and C#, 2nd edition!", "c++ and c# 2nd edition"],
  ["ＴＥＡ हिन्दी", "tea हिन्दी"],
  ["Green | Tea | …", "green tea"],
  [null, undefined],
])("the title %j is compared as %j", (title, plain) => {
  expect(traitsOf({ title }).title).toBe(plain);
});

test("the part of a title that most pages have is the site's name, in a heading too", () => {
  const [tea, others] = [{ title: "Tea - Shop", heading: "Shop" }, [{ title: "Pots - Shop" }, { title: "Cups" }]];
  expect(traitsOf(tea, ...others)).toMatchObject({ title: "tea", heading: undefined });
  expect(traitsOf(tea, ...others, { title: "Jugs" })).toMatchObject({ title: "tea shop", heading: "shop" });
});

test("a page that was not read has only its title and slug", () => {
  const [traits] = new TraitIndex([["/a", version({ content: undefined })]]).byPath.values();
  expect(keysOf(traits)).toEqual(["name kettles", "slug a"]);
});

test("a title and a heading are found under one key", () => {
  const page = { path: "/tea", title: "Tea", textHash: "1f", sketch: [3, 5] };
  expect(keysOf(traitsOf({ ...page, heading: "Tea" }))).toEqual(["text 1f", "name tea", "slug tea", 3, 5]);
  expect(keysOf(traitsOf({ heading: "Pots", textHash: null, sketch: [] }))).toEqual(["name pots"]);
});

test.each([
  [3, 3, true],
  [4, 2, true],
  [4, 3, false],
  [100, 30, true],
  [100, 31, false],
])("of %i pages, a phrase that %i have is their own: %s", (all, holders, isOwn) => {
  const index = indexOf(...numbered(all, (n) => ({ sketch: n < holders ? [7] : [] })));
  expect([index.holdersOf(7)?.length, index.holdersOf(8)]).toEqual([isOwn ? holders : undefined, []]);
});
