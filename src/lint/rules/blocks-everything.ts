import { groupBy } from "../../core/collections.ts";
import { list } from "../../core/text.ts";
import { findCrawler } from "../../crawlers/find.ts";
import { isClosed } from "../../proof/access.ts";
import { shown } from "../helpers.ts";
import type { LintRule } from "../rule.ts";

export const blocksEverything: LintRule = {
  id: "blocks-everything",
  severity: "error",
  explanation:
    "Googlebot or Bingbot can fetch no URL at all, however the rules spell it. This is often a staging file that went live. A block on AI crawlers alone is never reported.",
  bad: "User-agent: *\nDisallow: /\n",
  good: "User-agent: GPTBot\nDisallow: /\n",
  *check({ robots, prover }) {
    const closed = ["Googlebot", "Bingbot"].flatMap((name) => {
      const set = prover.ruleSet(robots, findCrawler(name));
      const line = isClosed(prover, set) ? prover.winner(set, "/")?.line : undefined;
      return line ? [{ name, line }] : [];
    });
    for (const [line, shutOut] of groupBy(closed, (each) => each.line)) {
      const names = list(shutOut.map(({ name }) => name));
      yield {
        line: line.number,
        cause: names,
        message: `${shown(line)} closes the whole site to ${names}. Its pages will drop out of search, or show with no description.`,
        fix: 'If the site should be found, change it to "Disallow:", or list only the paths to block.',
        example: "/",
        edits: [{ action: "replace", line: line.number, text: "Disallow:" }],
      };
    }
  },
};
