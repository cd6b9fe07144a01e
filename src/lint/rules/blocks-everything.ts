import { groupBy, unique } from "../../core/collections.ts";
import type { Severity } from "../../core/finding.ts";
import { clip, list } from "../../core/text.ts";
import { findCrawler } from "../../crawlers/find.ts";
import { exceptionsOf } from "../../proof/access.ts";
import { ANY_PATH } from "../../proof/general-paths.ts";
import type { Line } from "../../robots/lines.ts";
import { ROBOTS_PATH } from "../../robots/robots.ts";
import { blocks, type Rule } from "../../robots/rule.ts";
import { groupOf, shown } from "../helpers.ts";
import type { Context, LintProblem, LintRule } from "../rule.ts";

interface BlockedCrawler {
  name: string;
  line: Line;
  /** Every line that would keep the site closed. */
  closing: Line[];
  exceptions: Rule[];
}

/** True unless the Allow rule opens only one page, one file, or files of one type, such as stylesheets. */
function opensASection({ pattern, pieces, anchored }: Rule): boolean {
  return !(anchored && pieces.length === 0) && !/\.[a-z]{2,5}[$*?]?$/i.test(pattern);
}

function severityOf({ exceptions }: BlockedCrawler): Severity {
  if (exceptions.length === 0) return "error";
  return exceptions.some(opensASection) ? "note" : "warning";
}

function shutOut({ robots, prover }: Context, name: string): BlockedCrawler[] {
  const set = prover.ruleSet(robots, findCrawler(name));
  const exceptions = exceptionsOf(prover, set)?.filter(({ prefix }) => prefix !== ROBOTS_PATH);
  const line = prover.winner(set, ANY_PATH)?.line;
  if (!exceptions || !line) return [];
  const closing = set.matching(ANY_PATH).filter(blocks);
  return [{ name, line, closing: closing.map((rule) => rule.line), exceptions }];
}

function issueFor({ file }: Context, alike: [BlockedCrawler, ...BlockedCrawler[]]): LintProblem {
  const [{ line, exceptions }] = alike;
  const names = list(alike.map(({ name }) => name));
  const open = unique(exceptions.map(({ pattern }) => (pattern === "/$" ? "the home page" : clip(pattern, 60))));
  const closing = unique(alike.flatMap((each) => each.closing));
  const severity = severityOf(alike[0]);
  // No edit if the block looks deliberate: the group is shared with other crawlers, or a section is left open.
  const isMeant = severity === "note" || closing.some((each) => (groupOf(file, each)?.agents.length ?? 0) > 1);
  return {
    severity,
    line: line.number,
    cause: names,
    message:
      open.length === 0
        ? `${shown(line)} closes the whole site to ${names}. Its pages will drop out of search, or show with no description.`
        : `${shown(line)} leaves the site closed, except ${list(open, 3)}, to ${names}. Every other page will drop out of search, or show with no description.`,
    fix: 'If the site should be found, change it to "Disallow:", or list only the paths to block.',
    example: open.length === 0 ? "/" : undefined,
    edits: isMeant ? undefined : closing.map(({ number }) => ({ action: "replace", line: number, text: "Disallow:" })),
  };
}

export const blocksEverything: LintRule = {
  id: "blocks-everything",
  severity: "error",
  explanation:
    "Googlebot or Bingbot can fetch no URL at all, however the rules spell it. This is often a staging file that went live. A block on AI crawlers alone is never reported. It is a warning where only single pages or files are left open, such as the home page or /ads.txt, and a note where whole sections are.",
  bad: "User-agent: *\nDisallow: /\n",
  fixed: "User-agent: *\nDisallow:\n",
  good: "User-agent: GPTBot\nDisallow: /\n",
  *check(context) {
    const closed = ["Googlebot", "Bingbot"].flatMap((name) => shutOut(context, name));
    const groupKey = ({ line, exceptions }: BlockedCrawler): string =>
      `${line.number} ${exceptions.map(({ pattern }) => pattern)}`;
    for (const alike of groupBy(closed, groupKey).values()) yield issueFor(context, alike);
  },
};
