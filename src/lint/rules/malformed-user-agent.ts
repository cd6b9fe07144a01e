import { uniqueBy } from "../../core/collections.ts";
import { list } from "../../core/text.ts";
import { isSearch } from "../../crawlers/crawler.ts";
import { findCrawler, knownCrawler } from "../../crawlers/find.ts";
import { toText } from "../../robots/bytes.ts";
import { agentTokens, leadingToken, type RobotsFile } from "../../robots/file.ts";
import type { Line } from "../../robots/lines.ts";
import { fieldsOn, howToRemove, replaceWith, rewrite, shown } from "../helpers.ts";
import type { LintProblem, LintRule } from "../rule.ts";

const LIST = /^["']?[\w.-]+["']?(?: *[,;] *["']?[\w.-]+["']?)+ *[,;]?$/;

/** The crawlers that a value means: each item of a list, or else its own first word and those that the registry knows. */
function namesIn(file: RobotsFile, value: string): string[] {
  const words = value.replace(/https?:\/\/[^\s;)]*|\blike [^;)]*/g, "").match(/[\w.-]+/g) ?? [];
  if (LIST.test(value)) return words;
  const unnamed = words.filter((word) => knownCrawler(word) && !file.byToken.has(word.toLowerCase()));
  const isOwnName = leadingToken(value) !== "" && !/^mozilla/i.test(value);
  return unnamed.length > 0 ? [...words.slice(0, isOwnName ? 1 : 0), ...unnamed] : [];
}

function listIssue(file: RobotsFile, line: Line, value: string): Omit<LintProblem, "line"> | null {
  const names = uniqueBy(namesIn(file, value), (name) => name.toLowerCase());
  const missed = names.filter((name) => !agentTokens(line).includes(name.toLowerCase()));
  if (missed.length === 0) return null;
  const harmless = missed.filter((name) => !isSearch(findCrawler(name)));
  return {
    cause: "names",
    message: `${shown(line)} does not name ${list(missed, 3)}. Google reads one name, from the start of the value.`,
    fix: "Give each crawler a User-agent line with only its name.",
    edits: rewrite(line, ...names),
    ifHarmful:
      harmless.length > 0
        ? `A User-agent line of its own is safe for ${list(harmless, 3)}. The other names are search crawlers.`
        : undefined,
  };
}

function diagnose(file: RobotsFile, line: Line): Omit<LintProblem, "line"> | null {
  const value = toText(line.value);
  const fields = fieldsOn(line);
  if (fields.some((field) => /^(?:dis)?allow/i.test(field))) {
    return {
      cause: "rule",
      severity: "error",
      message: `${shown(line)} has a rule on the same line. Google reads one field a line, so the rule is lost.`,
      fix: "Start a new line for each field.",
      edits: replaceWith(line, fields),
      ifHarmful: "The lost rule may be left over from staging. If so, end the line after the crawler's name.",
    };
  }
  if (/^(?:["'“”‘’]\*["'“”‘’]|\*[,;\\].*)?$/.test(value)) {
    return {
      cause: "nobody",
      message: `${shown(line)} names no crawler, so Google applies its rules to nobody.`,
      fix: 'For all crawlers, write "User-agent: *".',
      edits: rewrite(line, "*"),
      ifHarmful: `The name of one unwanted crawler may be missing here. If nobody knows which, ${howToRemove(file, line)}.`,
    };
  }
  return /[\s,;("']/.test(value) && !knownCrawler(agentTokens(line)[0] ?? "") ? listIssue(file, line, value) : null;
}

export const malformedUserAgent: LintRule = {
  id: "malformed-user-agent",
  severity: "warning",
  explanation:
    "A User-agent line takes one bare name. A list, quotes or a whole User-Agent string leaves crawlers unnamed. It is an error where a rule has run on to the same line.",
  bad: "User-agent: GPTBot, CCBot\nDisallow: /\n",
  fixed: "User-agent: GPTBot\nUser-agent: CCBot\nDisallow: /\n",
  good: "User-agent: GPTBot/1.0\nDisallow: /\n",
  voidsLine: true,
  *check({ file }) {
    for (const line of file.groups.flatMap(({ agents }) => agents)) {
      const problem = diagnose(file, line);
      if (problem) yield { line: line.number, ...problem };
    }
  },
};
