import { expect, test } from "vitest";
import { comparePage } from "../../src/compare/page.ts";
import { CRAWLED, crawledWith, GONE, inState, movedTo, version } from "../support/sides.js";

const shell = (rendering) => ({ page: { rendering: { ran: false, ...rendering }, findings: [{ id: "app-shell" }] } });
const stopped = (stoppedBy) => ({ extent: { complete: false, stoppedBy } });
const compare = ({ was, is, before, after, acceptsShells = false }) =>
  comparePage([version(was), crawledWith(before)], [version(is), crawledWith(after)], acceptsShells);

test.each([
  [{ is: null, after: { wasInterrupted: true } }, "unjudged", "interrupted", /ended early/],
  [{ is: null, after: stopped("endless") }, "setAside", "not-in-sample", /only a part/],
  [{ is: null, was: { page: movedTo("/b") } }, "setAside", "old-url", /still redirects/],
  [{ is: null, was: GONE }, "setAside", "gone", /may lose its links/],
  [
    { is: null, after: { pages: [...CRAWLED.pages, version(shell()).page] } },
    "unjudged",
    "unlinked",
    /give audit the earlier one/,
  ],
  [{ was: null, is: { isOnlyFile: true } }, "setAside", "only-file", /Nothing links to this file/],
  [{ is: inState("unknown", "leaves-site"), after: { leaves: () => true } }, "setAside", "action", /not followed/],
  [{ is: shell({ why: "No browser was found." }) }, "unjudged", "shell", /are run. No browser was found.$/],
  [{ is: shell(), acceptsShells: true }, "unjudged", "shell", /Rendering was not asked for$/],
  [{ was: shell(), is: shell() }, "unjudged", "shell", /application shell/],
  [
    { was: { isFolder: true, shows: "files" }, is: { page: movedTo("/b", ["temporary"]) } },
    "unjudged",
    "kept-out",
    /a folder cannot show/,
  ],
  [{ was: { isFolder: true, shows: "files" }, is: { page: movedTo("/b") } }, "setAside", "hidden", /host's redirects/],
  [
    { was: { page: { rendering: { ran: false } } }, is: { page: { ...inState("noindex").page, basis: "rendered" } } },
    "unjudged",
    "half-rendered",
    /one side only/,
  ],
])("a page that cannot be compared says why (%#)", (given, kind, cause, reason) => {
  expect(compare(given)).toMatchObject({ kind, cause, reason: expect.stringMatching(reason) });
});

test.each([
  [{ was: null, is: { isOnlyFile: true }, before: { source: { kind: "folder" } } }, "gained"],
  [{ was: shell(), is: shell(), acceptsShells: true }, "same"],
  [{ was: { page: { basis: "rendered" } }, is: shell(), acceptsShells: true }, "same"],
  [{ is: null }, "lost"],
])("and one that can has an outcome (%#)", (given, outcome) => {
  expect(compare(given)).toBe(outcome);
});
