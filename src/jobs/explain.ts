// Explains a robots.txt verdict: the group used, the matching rules and near misses.

import { clip } from "../core/text.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { agentTokens } from "../robots/file.ts";
import { deciderOf } from "../robots/robots.ts";
import { beats, blocks, escapePattern, matches, type Rule } from "../robots/rule.ts";
import type { SiteRules } from "../site/rules.ts";

export interface MatchingRule {
  line: number;
  rule: string;
  allow: boolean;
  /** What decides between rules: the pattern's length in bytes, once escaped. */
  length: number;
  /** The folder pattern that matched, where an Allow rule for index.htm also allows its folder. */
  alias: string | null;
}

export interface Explanation {
  /** The User-agent lines of the groups that were used. */
  groupLines: number[];
  /** The winner first. */
  matching: MatchingRule[];
  /** A rule that would change the verdict if matching ignored case. */
  caseMiss: MatchingRule | null;
}

function describe(rule: Rule): MatchingRule {
  const { line, allow, pattern } = rule;
  const alias = pattern === escapePattern(line.value) ? null : pattern;
  return { line: line.number, rule: deciderOf(rule).rule ?? "", allow, length: pattern.length, alias };
}

function matchesInAnyCase({ prefix, pieces, anchored }: Rule, lowerPath: string): boolean {
  return matches(
    { prefix: prefix.toLowerCase(), pieces: pieces.map((piece) => piece.toLowerCase()), anchored },
    lowerPath,
  );
}

export function explain(rules: SiteRules, crawler: Crawler, path: string): Explanation {
  const { ruleSet, group } = rules.bot(crawler);
  const token = group?.toLowerCase() ?? "";
  const groupLines = ruleSet.groups.flatMap(({ agents }) =>
    agents.filter((agent) => agentTokens(agent).includes(token)).map(({ number }) => number),
  );
  if (rules.check(crawler, path).reason === "robots-txt") return { groupLines, matching: [], caseMiss: null };

  const matching = ruleSet.matching(path);
  const winner = matching[0] ?? null;
  const lowerPath = path.toLowerCase();
  const inAnyCase = ruleSet.rules.reduce(
    (best, rule) => (beats(rule, best) && matchesInAnyCase(rule, lowerPath) ? rule : best),
    winner,
  );
  const caseMiss = inAnyCase && blocks(inAnyCase) !== blocks(winner) ? describe(inAnyCase) : null;
  return { groupLines, matching: matching.map(describe), caseMiss };
}

/** A warning for a robots.txt URL in a subfolder, which crawlers ignore. */
export function subfolderNote(url: string): string[] {
  const path = URL.parse(url, "https://host")?.pathname ?? "";
  return /.\/robots\.txt$/i.test(path)
    ? [`Crawlers ignore a robots.txt in a subfolder, such as ${clip(path)}. Only /robots.txt counts.`]
    : [];
}
