// A finding is new only where the earlier side looked.

import { expect, test } from "vitest";
import { isRestriction, newFindings } from "../../src/compare/findings.ts";
import { CRAWL_LIMITS, LISTED_OCCURRENCES } from "../../src/core/limits.ts";
import { compile } from "../../src/robots/robots.ts";
import { SITE } from "../support/memory.js";
import { CRAWLED, crawledWith, inState, movedTo, pair, UNJUDGED } from "../support/sides.js";
import { numbered } from "../support/site.js";

const [A, B, MAP] = ["/a", "/b", "/sitemap.xml"].map((path) => SITE + path);

function place({ uncertain, id = "missing-title", severity = "warning", scope = "page", about, ...occurrence }) {
  return {
    finding: { uncertain, id, severity },
    scope,
    about,
    occurrence: { url: A, line: null, message: "", ...occurrence },
  };
}

/** `a` and `b` change the pairs at those paths, and `old` is a finding that the earlier side had. */
function isNew({ before, after, a, b, old, accepts, ...at }) {
  const earlier = { crawled: crawledWith(before), places: old ? [place({ ...at, ...old })] : [] };
  const later = { crawled: crawledWith(after), places: [place(at)] };
  return newFindings(earlier, later, [pair({}, "/"), pair(a), pair(b, "/b")], accepts).length > 0;
}

const listing = (patch) => ({ listing: { ...CRAWLED.listing, has: (href) => CRAWLED.listing.has(href), ...patch } });
const UNLISTED = listing({ has: () => false });
const UNREAD = listing({ wasRead: false });
const summary = (patch) => listing({ summary: { files: [], findings: [], unread: [], notChecked: [], ...patch } });
const SAMPLE = { complete: false };
const ran = (mainLength) => ({ page: { rendering: { ran: true, mainLength } } });

test.each([
  ["it was seen", {}, true],
  ["it could not be compared", { a: { outcome: UNJUDGED } }, false],
  ["it was blocked", { a: { was: inState("blocked") } }, false],
  ["it is new to a whole crawl", { a: { was: null } }, true],
  ["it is new, and nothing leads to it", { a: { was: null, is: { isReached: false } } }, false],
  ["it is gone", { a: { is: null } }, false],
  ["a sample had it in its sitemap", { a: { was: null }, before: SAMPLE }, false],
  ["a sample's whole sitemap lacked it", { a: { was: null }, before: { ...SAMPLE, ...UNLISTED } }, true],
  ["a sample knew of a link to it", { a: { was: null }, before: { ...SAMPLE, ...UNLISTED, unchecked: [A] } }, false],
  [
    "a sample had half a sitemap",
    { a: { was: null }, before: { ...SAMPLE, ...UNLISTED, hasWholeSitemap: false } },
    false,
  ],
  ["no sitemap lists it", { a: { was: null }, before: { ...SAMPLE, ...UNLISTED }, after: UNLISTED }, false],
  ["its text is the same, and so its markup", { id: "unclosed-tag" }, false],
  ["its text differs", { id: "printed-error", a: { is: { content: { textHash: "other" } } } }, true],
  ["it had no text", { id: "printed-error", a: { was: { content: undefined } } }, true],
  ["it has no text", { id: "printed-error", a: { is: { content: undefined } } }, true],
  ["its render kept no main text", { id: "script-error", a: { was: ran(), is: ran(5) } }, false],
  ["its render kept that", { id: "script-error", a: { was: ran(5), is: ran(5) } }, true],
  ["it is as it was, by a newer rule on text", { id: "soft-404" }, false],
  ["it has changed, by that rule", { id: "soft-404", a: { outcome: "changed" } }, true],
  ["no page had the later facts", { id: "cut-off-html", before: { contentAt: () => ({}) } }, false],
  ["another rule needs none", { before: { contentAt: () => ({}) } }, true],
  [
    "one page had them",
    { id: "cut-off-html", before: { contentAt: ({ url }) => (url === A ? { parts: null } : undefined) } },
    true,
  ],
  ["the sitemaps were not read", { before: UNREAD }, true],
  ["so, and it is about the canonical's target", { id: "canonical-target-fails", before: UNREAD }, false],
])("a finding on a page, where %s", (_, given, expected) => {
  expect(isNew(given)).toBe(expected);
});

const alternates = (...urls) => ({ finalContent: { alternates: urls.map((url) => ({ url })) } });

test.each([
  ["both sides are whole", { before: {} }, true],
  ["a sample shows no change", {}, false],
  ["a folder shows no change", { before: { source: { kind: "folder" } } }, false],
  ["the page changed", { a: { outcome: "changed" } }, true],
  ["the other page changed", { about: B, b: { outcome: "lost" } }, true],
  ["the other page could not be compared", { before: {}, about: B, b: { outcome: UNJUDGED } }, false],
  [
    "the other page is unknown to the earlier side",
    { about: B, b: { was: null, outcome: UNJUDGED }, before: { ...SAMPLE, ...UNLISTED } },
    true,
  ],
  ["the other page was listed, and not checked", { about: B, b: { was: null, outcome: "gained" } }, false],
  ["the other page is missing from the later side", { about: B, b: { is: null, outcome: "lost" } }, false],
  ["the page was only asked for", { a: { was: { isCrawled: false }, outcome: "changed" } }, false],
  ["the page was blocked", { before: {}, a: { was: inState("blocked") } }, false],
  ["the sitemaps were not read", { before: UNREAD }, false],
  ["the page has left the sitemap", { after: UNLISTED }, true],
  ["it has another alternate", { a: { was: alternates(A), is: alternates(B) } }, true],
  ["its alternates are in another order", { a: { was: alternates(A, B), is: alternates(B, A) } }, false],
  ["it was not read", { a: { was: { finalContent: undefined } } }, false],
  ["it is a link to an error that both saw", { id: "broken-link", about: B }, true],
  ["it is another link that both saw", { about: B }, false],
  [
    "it is a link to an error that one only asked for",
    { id: "broken-link", about: B, b: { was: { isCrawled: false } } },
    false,
  ],
  ["it is a link to no known page", { id: "broken-link", about: `${SITE}/c` }, false],
])("a finding across pages, where %s", (_, given, expected) => {
  expect(isNew({ id: "noindex-linked", scope: "site", before: SAMPLE, ...given })).toBe(expected);
});

const file = (url, entries = 1) => ({ url, entries });
const found = (id, count) => summary({ findings: [{ id, count }] });

test.each([
  ["were all read", {}, true],
  ["were not read", UNREAD, false],
  ["had more of it than are listed", found("bad-date", LISTED_OCCURRENCES + 1), false],
  ["had as many as are listed", found("bad-date", LISTED_OCCURRENCES), true],
  ["had many of another", found("other", LISTED_OCCURRENCES + 1), true],
  ["were unread or unchecked", summary({ unread: [{}], notChecked: [{}] }), false],
  ["had this file read", summary({ unread: [{}], files: [file(`${SITE}/other.xml`), file(MAP)] }), true],
  ["had only another read", summary({ unread: [{}], files: [file(`${SITE}/other.xml`)] }), false],
  ["had this file unreadable", summary({ unread: [{}], files: [file(MAP, null)] }), false],
  ["were none", listing({ summary: undefined }), true],
  ["were none in a folder", { ...listing({ summary: undefined }), source: { kind: "folder" } }, false],
  ["were none in an early snapshot", { ...summary({}), source: { saved: { isEarly: true } } }, false],
  [
    "were another in a folder",
    { ...summary({ files: [file(`${SITE}/other.xml`)] }), source: { kind: "folder" } },
    true,
  ],
])("a finding in a sitemap, where the earlier sitemaps %s", (_, before, expected) => {
  for (const where of [{ scope: "sitemap", a: { outcome: UNJUDGED } }, { url: "not a URL" }])
    expect(isNew({ id: "bad-date", file: MAP, before, ...where })).toBe(expected);
});

const UNKNOWN_RULES = {
  rules: { ...CRAWLED.rules, source: { ...CRAWLED.rules.source, state: "unreachable", status: 503 } },
};
const HTML_RULES = {
  rules: {
    robots: compile("<!doctype html><html><body>"),
    source: CRAWLED.rules.source,
  },
};

test.each([
  ["both were read", { line: 2 }, true],
  ["the earlier was not seen", { before: { seesRobots: false } }, false],
  ["the later was not seen", { after: { seesRobots: false } }, false],
  ["the earlier failed, and it is about a line", { line: 2, before: UNKNOWN_RULES }, false],
  ["the earlier failed, and it is about the file", { before: UNKNOWN_RULES }, true],
  ["it was on the same line", { line: 2, old: {} }, false],
  ["it was on another rule", { line: 2, old: { line: 3 } }, true],
  ["it was on the last line", { line: 4, old: { line: 3 } }, true],
  ["it was on a line past the end", { line: 2, old: { line: 9 } }, true],
  ["another finding was on that line", { line: 2, old: { id: "other" } }, true],
  [
    "a folder lacks what was a page",
    { id: "no-robots-txt", before: HTML_RULES, after: { source: { kind: "folder" } } },
    false,
  ],
  ["a server lacks what was a page", { id: "no-robots-txt", before: HTML_RULES }, true],
  ["a folder has another fault", { before: HTML_RULES, after: { source: { kind: "folder" } } }, true],
])("a finding in robots.txt, where %s", (_, given, expected) => {
  expect(isNew({ id: "tolerated-typo", scope: "robots", url: `${SITE}/robots.txt`, ...given })).toBe(expected);
});

test.each([
  [{ cause: "dropped", message: "The old one." }, false],
  [{ cause: "dropped", about: "other", message: "Another." }, true],
  [{ cause: "loop", message: "Another." }, true],
])("after a host's problem %j, one that names a file is new: %s", (old, expected) => {
  const [before, after] = [old, { cause: "dropped", about: "file" }].map((each) => ({ host: { problems: [each] } }));
  expect(isNew({ id: "host-rule", scope: "host", about: "file", before, after })).toBe(expected);
});

const [CSS, OLD_CSS] = [`${SITE}/new.css`, `${SITE}/old.css`];
const resources = (...list) => ({ resources: list });

test.each([
  ["it was asked for", { before: resources({ url: CSS, answer: 200 }) }, true],
  ["it was seen, and not asked for", { before: resources({ url: OLD_CSS, answer: 200 }, { url: CSS }) }, false],
  ["its page was crawled", { before: SAMPLE }, true],
  ["its page was only asked for", { before: SAMPLE, a: { was: { isCrawled: false } } }, false],
  ["its page is new", { a: { was: null } }, true],
  [
    "its page is unknown",
    { after: resources({ url: OLD_CSS, usedBy: [A] }, { url: CSS, usedBy: [`${SITE}/c`] }) },
    false,
  ],
  ["no page has it", { after: resources() }, false],
  ["the earlier crawl was stopped", { before: { wasInterrupted: true } }, false],
  [
    "the earlier crawl had too many",
    { before: resources(...numbered(CRAWL_LIMITS.resources, () => ({ url: OLD_CSS }))) },
    false,
  ],
])("a broken stylesheet, where %s", (_, given, expected) => {
  expect(isNew({ id: "broken-resource", url: CSS, after: resources({ url: CSS, usedBy: [A] }), ...given })).toBe(
    expected,
  );
});

const sample = (findings) => ({ sectionSamples: new Map([["/", { page: { findings } }]]) });
const files = (...urls) => ({ filesByName: urls.map((url) => ({ url })) });

test.each([
  [
    "the home page was asked for under each name",
    { url: `${SITE}/`, before: { refusals: { a: false, b: false } } },
    true,
  ],
  ["it was asked for under fewer", { url: `${SITE}/`, before: { refusals: { a: false } } }, false],
  ["the section's sample was let in", { before: sample([]) }, true],
  ["that was refused too", { before: sample([{ id: "differs-by-user-agent", uncertain: true }]) }, false],
  ["the section had no sample", {}, false],
  ["it is a file, which has a rule of its own", { before: sample([]), after: files(MAP, A) }, false],
  ["other files were asked for", { before: sample([]), after: files(MAP) }, true],
])("another answer to a crawler's name, where %s", (_, given, expected) => {
  expect(
    isNew({ id: "differs-by-user-agent", uncertain: true, after: { refusals: { a: true, b: true } }, ...given }),
  ).toBe(expected);
});

test.each([
  [{ page: { state: "http-error" } }, true],
  [{ page: { state: "unknown" } }, false],
  [undefined, false],
])("a finding on the made-up URL, which was %j before", (madeUp, expected) => {
  expect(isNew({ url: CRAWLED.madeUp.page.url, before: { madeUp, ...UNREAD } })).toBe(expected);
});

test("an alternate that only a sitemap names is new if all the earlier ones gave an answer", () => {
  const targets = (...states) => ({
    listedAlternates: states.map((state, at) => ({ target: { state, url: `${SITE}/${at}` } })),
  });
  const given = {
    id: "hreflang-target",
    about: `${SITE}/1`,
    a: { outcome: UNJUDGED },
    after: targets("indexable", "http-error"),
  };
  expect(isNew({ ...given, before: targets("indexable") })).toBe(true);
  expect(isNew({ ...given, before: targets("indexable", "unknown") })).toBe(false);
  expect([isNew({ ...given, about: B }), isNew({ ...given, id: "other" })]).toEqual([false, false]);
});

test("a finding that grew worse on a page is new, but across pages its severity depends on the sample", () => {
  const worse = { severity: "error", old: { severity: "note" } };
  expect([isNew(worse), isNew({ ...worse, scope: "site" }), isNew({ old: { severity: "error" } })]).toEqual([
    true,
    false,
    false,
  ]);
});

test("only a page that moved takes its findings along", () => {
  const given = (outcome) => ({ url: B, old: { url: A }, a: { outcome, is: { page: movedTo("/b") } } });
  expect([isNew(given("moved")), isNew(given("lost"))]).toEqual([false, true]);
});

test.each([
  [{ scope: "page" }, false],
  [{ scope: "site" }, false],
  [{ scope: "sitemap", file: MAP }, false],
  [{ scope: "sitemap", url: MAP, file: MAP }, true],
  [{ scope: "robots" }, true],
])("with every path accepted, a finding at %j stays: %s", (where, expected) => {
  expect(isNew({ ...where, accepts: () => true })).toBe(expected);
});

test("a finding that is partly new lists no more places than any other", () => {
  const { finding } = place({});
  const places = numbered(LISTED_OCCURRENCES + 2, (n) => ({ ...place({ about: `${SITE}/${n}` }), finding }));
  const sideOf = (some) => ({ crawled: CRAWLED, places: some });
  const [{ count, occurrences }] = newFindings(sideOf(places.slice(0, 1)), sideOf(places), [pair()], undefined);
  expect([count, occurrences.length]).toEqual([LISTED_OCCURRENCES + 1, LISTED_OCCURRENCES]);
});

test("the notes that restrict search", () => {
  const ids = ["nofollow", "no-snippet", "no-image-index", "unavailable-after", "missing-h1"];
  expect(ids.map((id) => isRestriction({ id }))).toEqual([true, true, true, true, false]);
});
