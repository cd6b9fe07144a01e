import { expect, test } from "vitest";
import { hasLostText, textSizeOf } from "../../src/compare/text.ts";
import { version } from "../support/sides.js";

const sized = ({ isPaged = false, ...size }) =>
  version({ isPaged, fullText: { isRendered: false, hasText: true, all: 1000, own: size.all ?? 1000, ...size } });
const [LEAD, BYLINE] = ["h1 lead", "byline"];

test.each([
  ["half of it goes", {}, { all: 300 }, true],
  ["a little goes", {}, { all: 900 }, false],
  ["the text is gone", { all: 50 }, { all: 50, hasText: false }, true],
  ["the main part is cut", { main: 600 }, { all: 500, own: 990, main: 100 }, true],
  ["only the estimate is cut", { main: 600 }, { main: 100 }, false],
  ["only the earlier had a main part", { main: 600 }, { all: 100 }, true],
  ["only the later has one", {}, { all: 100, main: 900 }, true],
  ["the drawn part is cut", { drawn: 900 }, { drawn: 100 }, true],
  ["the drawn part is kept", { drawn: 900 }, { drawn: 900, all: 100 }, false],
  ["only the earlier was measured as drawn", { drawn: 900 }, { all: 100 }, true],
  ["only the later was", {}, { drawn: 900, all: 100 }, true],
  ["scripts now draw what was served", { served: 1000 }, { isRendered: true, served: 0 }, false],
  ["scripts draw little of it", { served: 1000 }, { isRendered: true, served: 0, all: 100 }, true],
  ["scripts hide what is still served", { served: 1000 }, { isRendered: true, served: 1000, all: 100 }, false],
  ["a page of a list keeps some entries", {}, { isPaged: true, all: 200 }, false],
  ["its main part does", {}, { isPaged: true, all: 100, main: 200 }, false],
  ["it keeps none", {}, { isPaged: true, all: 199 }, true],
  ["a short page loses its menu", { own: 100, ownParts: [BYLINE] }, { all: 200, ownParts: [BYLINE] }, false],
  ["it loses a paragraph too", { own: 100, ownParts: [BYLINE, "more"] }, { all: 200, ownParts: [BYLINE] }, true],
  ["it had no paragraph", { own: 100 }, { all: 200 }, true],
  ["it now has none", { own: 100, ownParts: [BYLINE] }, { all: 200 }, true],
  ["its one sentence goes", { all: 100, ownParts: [LEAD] }, { all: 40, main: 29, ownParts: [] }, true],
  ["a few words go", { all: 100, ownParts: [LEAD] }, { all: 41, main: 0, ownParts: [] }, false],
  ["as much is left", { all: 100, ownParts: [LEAD] }, { all: 40, main: 30, ownParts: [] }, false],
])("when %s", (_, was, is, isLost) => {
  expect(hasLostText(sized(was), sized(is))).toBe(isLost);
});

test("a page that one side did not read has lost nothing", () => {
  const unread = version({ finalContent: undefined });
  expect([hasLostText(unread, sized({ all: 0 })), hasLostText(sized({}), unread)]).toEqual([false, false]);
});

test("a size says how the page was seen", () => {
  const drawn = version({ page: { basis: "rendered" }, finalContent: { textHash: null } });
  expect([version(), drawn].map(textSizeOf)).toMatchObject([
    { isRendered: false, hasText: true },
    { isRendered: true, hasText: false },
  ]);
});
