import { expect, test } from "vitest";
import { placeholderOf } from "../../src/page/placeholder.ts";

test.each([
  ["Hello, {{ user.name }}!", "loading"],
  ["Write {{ name }} to print a variable, and {{ page.title }} for the title. Filters follow a pipe.", undefined],
])("a rendered page that says %j is %s", (text, kind) => {
  const { length } = text;
  const outline = {
    textLength: length,
    mainLength: length,
    shownLength: length,
    texts: [text],
    headings: [],
    subheadings: [],
  };
  expect(placeholderOf(outline)?.kind).toBe(kind);
});
