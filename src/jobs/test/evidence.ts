// The lines and lint errors of a robots.txt that help to explain its verdicts.

import { unique, uniqueBy } from "../../core/collections.ts";
import { clip } from "../../core/text.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import { type LintFinding, lintErrors } from "../../lint/lint.ts";
import { isOutsideGroups, lineText, type RobotsFile } from "../../robots/file.ts";
import { foreignFormat } from "../../robots/foreign.ts";
import type { SiteRules } from "../../site/rules.ts";
import { explain, type MatchingRule } from "../explain.ts";

export interface ShownLine {
  number: number;
  text: string;
  decides?: boolean;
}

export interface Ignored {
  /** The first of `ignoredCount` lines that Google ignores. */
  ignored: ShownLine[];
  ignoredCount: number;
}

export interface Evidence extends Ignored {
  errors: LintFinding[];
  /** The deciding lines, each with a neighbour on either side and the User-agent line that it stands under. */
  excerpt: ShownLine[];
  /** Rules that would change a verdict if matching ignored case. */
  caseMisses: MatchingRule[];
}

const DECIDING_LINES = 12;
const LISTED_IGNORED = 1000;

export function ignoredIn(file: RobotsFile): Ignored {
  const lines = foreignFormat(file)
    ? []
    : file.lines.filter((line) => line.kind === "unknown" || line.kind === "unreadable" || isOutsideGroups(file, line));
  return {
    ignored: lines.slice(0, LISTED_IGNORED).map((line) => ({ number: line.number, text: clip(lineText(file, line)) })),
    ignoredCount: lines.length,
  };
}

function inContext(file: RobotsFile, deciding: number[], agents: number[]): ShownLine[] {
  const heads = deciding.flatMap((line) => agents.findLast((agent) => agent < line) ?? []);
  return unique([...heads, ...deciding.flatMap((line) => [line - 1, line, line + 1])])
    .sort((a, b) => a - b)
    .flatMap((number) => file.lines[number - 1] ?? [])
    .map((line) => ({
      number: line.number,
      text: clip(lineText(file, line)),
      decides: deciding.includes(line.number),
    }));
}

export function evidenceOf(rules: SiteRules, paths: readonly string[], crawlers: readonly Crawler[]): Evidence {
  const { file } = rules.robots;
  const asked = uniqueBy(crawlers, (crawler) => rules.bot(crawler).group).flatMap((crawler) =>
    paths.map((path) => ({ crawler, path })),
  );
  const reasons = asked.map(({ crawler, path }) => explain(rules, crawler, path));
  const deciding = unique(asked.flatMap(({ crawler, path }) => rules.check(crawler, path).line ?? [])).slice(
    0,
    DECIDING_LINES,
  );
  const agents = unique(reasons.flatMap(({ groupLines }) => groupLines)).sort((a, b) => a - b);
  return {
    errors: lintErrors(rules.robots, rules.source),
    excerpt: inContext(file, deciding, agents),
    caseMisses: uniqueBy(
      reasons.flatMap(({ caseMiss }) => caseMiss ?? []),
      ({ line }) => line,
    ),
    ...ignoredIn(file),
  };
}
