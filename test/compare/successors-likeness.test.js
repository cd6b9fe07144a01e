// How much two pages must share for one to be the other's successor.

import { expect, test } from "vitest";
import { successorsIn } from "../../src/compare/successors.ts";
import { pair } from "../support/sides.js";
import { numbered } from "../support/site.js";

const range = (from, to) => numbered(to - from, (n) => from + n);
/** A text that has this many twentieths in common with `OLD`. */
const sharing = (common) => range(0, common);
const OLD = sharing(20);

function sideOf({ title = null, endsAtHome = false, ...content }, path) {
  const own = { textHash: path, heading: undefined, passage: undefined, sketch: undefined, ...content };
  return { page: { title }, content: own, endsAtHome };
}

function successors(lost, gained, kept = {}) {
  const pairs = [
    ...Object.entries(lost).map(([path, was]) => pair({ was: sideOf(was, path), is: null, outcome: "lost" }, path)),
    ...Object.entries(gained).map(([path, is]) => pair({ was: null, is: sideOf(is, path), outcome: "gained" }, path)),
    ...Object.entries(kept).map(([path, page]) => pair({ was: sideOf(page, path), is: sideOf(page, path) }, path)),
  ];
  return Object.fromEntries(successorsIn(pairs));
}

const PASSAGE = { hash: "1f", length: 300 };
const [TEA, POTS] = [{ title: "Tea" }, { title: "Pots" }];

test.each([
  [{ textHash: "1f" }, "/y/b", { textHash: "1f" }, "the same text"],
  [{ textHash: null }, "/y/a", { textHash: null }],
  [{}, "/y/b", { sketch: sharing(12) }, "most of the text"],
  [{}, "/y/b", { sketch: sharing(11) }],
  [TEA, "/y/b", { sketch: sharing(12) }, "most of the text"],
  [TEA, "/y/b", { ...TEA, sketch: sharing(12) }, "the same title, and most of the text"],
  [TEA, "/y/b", { ...TEA, sketch: sharing(3) }, "the same title, and some of the text"],
  [TEA, "/y/b", { ...TEA, sketch: sharing(2) }],
  [{ ...TEA, sketch: [1, 2] }, "/y/b", { ...TEA, sketch: [3] }, "the same title"],
  [{ ...TEA, sketch: [1, 2] }, "/y/b", { ...TEA, sketch: [3, 4] }],
  [TEA, "/y/b", { heading: "Tea", sketch: sharing(3) }, "the same heading, and some of the text"],
  [{ ...POTS, heading: "Tea" }, "/y/a", TEA, "the same heading and slug"],
  [{ heading: "Tea" }, "/y/b", TEA],
  [{}, "/y/a", { sketch: sharing(3) }, "the same slug, and some of the text"],
  [{}, "/y/a", {}],
  [TEA, "/y/a", { ...POTS, sketch: sharing(12) }],
  [TEA, "/y/b", { ...POTS, sketch: sharing(18) }, "most of the text"],
  [TEA, "/y/b", { ...POTS, sketch: sharing(17) }],
  [TEA, "/y/b", { heading: "Pots", sketch: sharing(17) }],
  [TEA, "/x/b", { ...POTS, sketch: OLD }],
  [TEA, "/y/a", { ...POTS, sketch: OLD }],
  [{ ...TEA, passage: PASSAGE }, "/x/b", { ...POTS, sketch: OLD, passage: PASSAGE }, "most of the text"],
  [{ ...TEA, passage: PASSAGE }, "/x/b", { ...POTS, sketch: OLD, passage: { ...PASSAGE, hash: "2e" } }],
])("/x/a with %j, and %s with %j", (was, path, is, why) => {
  const expected = why ? { "/x/a": { path, why: `It has ${why}.` } } : {};
  expect(successors({ "/x/a": { sketch: OLD, ...was } }, { [path]: is })).toEqual(expected);
});

test("a long slug is enough, unless both the name and the text differ", () => {
  const isPaired = (is) =>
    "/x/how-to-brew" in successors({ "/x/how-to-brew": { ...TEA, sketch: OLD } }, { "/y/how-to-brew": is });
  const unlike = { sketch: range(50, 60) };
  expect([POTS, { ...TEA, ...unlike }, { ...POTS, ...unlike }].map(isPaired)).toEqual([true, true, false]);
});

test("past the end of a full sketch nothing is known, so a longer page's other hashes do not count against it", () => {
  const [was, is] = [{ sketch: range(0, 32) }, { sketch: [...range(0, 20), ...range(100, 112)] }];
  expect(successors({ "/x/a": was }, { "/y/b": is })["/x/a"].why).toBe("It has most of the text.");
});

test("the template's phrases count for nothing, and a phrase of several pages for little", () => {
  const kept = (pages) => Object.fromEntries(numbered(8, (n) => [`/k${n}`, { sketch: n < pages ? range(0, 10) : [] }]));
  const [was, is] = [
    [...range(0, 10), 20, 21, 22, 23, 24],
    [...range(0, 10), 30],
  ];
  for (const pages of [3, 8])
    expect(successors({ "/x/a": { sketch: was } }, { "/y/b": { sketch: is } }, kept(pages))).toEqual({});
  const own = range(20, 24);
  expect(
    successors({ "/x/a": { sketch: [...range(0, 10), ...own] } }, { "/y/b": { sketch: own } }, kept(8)),
  ).toHaveProperty(["/x/a", "path"], "/y/b");
});

test("the best of many candidates is found, wherever it comes", () => {
  const others = Object.fromEntries(numbered(8, (n) => [`/o${n}`, { sketch: [n] }]));
  for (const best of [{ sketch: range(8, 20) }, { ...TEA, sketch: [17, 18, 19] }])
    expect(successors({ "/x/a": { ...TEA, sketch: OLD } }, { ...others, "/y/b": best })["/x/a"]?.path).toBe("/y/b");
});

test("a title leads a heading, and more text leads less", () => {
  const lost = { "/x/a": { ...TEA, sketch: OLD } };
  const pathOf = (b, c) => successors(lost, { "/y/b": b, "/y/c": c, "/1": POTS, "/2": {} })["/x/a"]?.path;
  expect(pathOf({ heading: "Tea", sketch: OLD }, { ...TEA, sketch: OLD })).toBe("/y/c");
  expect(pathOf({ sketch: sharing(14) }, { sketch: OLD })).toBe("/y/c");
});

test("two lost pages that are equally like a new one both go there only if they were copies", () => {
  const page = { textHash: "1f", sketch: OLD };
  const paired = (first, second) =>
    Object.keys(successors({ "/a": first, "/b": second, "/far": { sketch: [1] } }, { "/y/c": page }));
  expect(paired(page, page)).toEqual(["/a", "/b"]);
  expect(paired({ ...page, ...TEA }, { ...page, ...POTS })).toEqual([]);
  expect(paired({ sketch: OLD }, { sketch: OLD })).toEqual([]);
  expect(paired({ sketch: OLD, textHash: null }, { sketch: OLD, textHash: null })).toEqual([]);
});

test("the home page succeeds only its own copy, and a page that is itself lost succeeds none", () => {
  const home = { textHash: "1f", sketch: OLD, endsAtHome: true };
  expect(successors({ "/a": { textHash: "1f" } }, { "/": home })).toHaveProperty("/a");
  expect(successors({ "/a": { sketch: OLD } }, { "/": home })).toEqual({});
  const [was, is] = [sideOf(TEA, "1"), sideOf(TEA, "2")];
  const pairs = (first, second) => [
    pair({ was, is: null, outcome: first }),
    pair({ was: null, is, outcome: second }, "/b"),
  ];
  expect(
    [pairs("lost", "gained"), pairs("lost", "lost"), pairs("moved", "gained")].map((each) => successorsIn(each).size),
  ).toEqual([1, 0, 0]);
});
