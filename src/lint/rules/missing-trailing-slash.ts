import { googlebotView, shown } from "../helpers.ts";
import type { LintRule } from "../rule.ts";

export const missingTrailingSlash: LintRule = {
  id: "missing-trailing-slash",
  severity: "note",
  explanation:
    "A pattern is a prefix. One that looks like a top-level folder also blocks every page whose name starts the same way.",
  bad: "User-agent: *\nDisallow: /shop\n",
  good: "User-agent: *\nDisallow: /shop/\n",
  *check(context) {
    const { disallows, blockingLine } = googlebotView(context);
    for (const { pattern, line } of disallows) {
      const example = `${pattern}-guide`;
      if (!/^\/[a-z]{1,12}$/i.test(pattern) || blockingLine(example) !== line) continue;
      yield {
        line: line.number,
        message: `${shown(line)} blocks more than that folder: Google blocks every path that starts with ${pattern}.`,
        fix: `For the folder alone, write ${pattern}/ and, for the page itself, ${pattern}$`,
        example,
        edits: [
          { action: "replace", line: line.number, text: `Disallow: ${pattern}/` },
          { action: "insert-after", line: line.number, text: `Disallow: ${pattern}$` },
          { action: "insert-after", line: line.number, text: `Disallow: ${pattern}?` },
        ],
      };
    }
  },
};
