import { groupBy, unique } from "../../core/collections.ts";
import { list } from "../../core/text.ts";
import { findCrawler } from "../../crawlers/find.ts";
import { housekeepingOnly } from "../../proof/access.ts";
import { ROBOTS_PATH } from "../../robots/robots.ts";
import { shown } from "../helpers.ts";
import type { LintRule } from "../rule.ts";

export const blocksEverything: LintRule = {
  id: "blocks-everything",
  severity: "error",
  explanation:
    "Googlebot or Bingbot can fetch no URL at all, however the rules spell it. This is often a staging file that went live. A block on AI crawlers alone is never reported. It is a warning where only files such as /ads.txt are left open.",
  bad: "User-agent: *\nDisallow: /\n",
  good: "User-agent: GPTBot\nDisallow: /\n",
  *check({ robots, file, prover }) {
    const closed = ["Googlebot", "Bingbot"].flatMap((name) => {
      const set = prover.ruleSet(robots, findCrawler(name));
      const files = housekeepingOnly(prover, set)?.filter(({ prefix }) => prefix !== ROBOTS_PATH);
      const line = files && prover.winner(set, "/")?.line;
      return line ? [{ name, line, files: files.map(({ prefix }) => prefix) }] : [];
    });
    for (const [line, shutOut] of groupBy(closed, (each) => each.line)) {
      const names = list(shutOut.map(({ name }) => name));
      const files = unique(shutOut.flatMap((each) => each.files));
      yield {
        severity: shutOut.some((each) => each.files.length === 0) ? "error" : "warning",
        line: line.number,
        cause: names,
        message: `${shown(line)} closes the whole site to ${names}${files.length > 0 ? `, but for ${list(files, 3)}` : ""}. Its pages will drop out of search, or show with no description.`,
        fix: 'If the site should be found, change it to "Disallow:", or list only the paths to block.',
        example: "/",
        // In a shared group the block may well be meant for the others.
        edits: file.groups.some(({ agents, rules }) => agents.length > 1 && rules.includes(line))
          ? undefined
          : [{ action: "replace", line: line.number, text: "Disallow:" }],
      };
    }
  },
};
