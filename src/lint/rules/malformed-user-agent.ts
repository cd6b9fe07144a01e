import { list } from "../../core/text.ts";
import { knownCrawler } from "../../crawlers/find.ts";
import { toText } from "../../robots/bytes.ts";
import { agentTokens, type RobotsFile } from "../../robots/file.ts";
import type { Line } from "../../robots/lines.ts";
import { insertAfter } from "../../robots/splice.ts";
import { rewrite, shown } from "../helpers.ts";
import type { Issue, LintRule } from "../rule.ts";

function diagnose(file: RobotsFile, line: Line): Omit<Issue, "line"> | null {
  const value = toText(line.value);
  if (/(?:\s|\\n)(?:dis)?allow\s*:/i.test(value)) {
    return {
      cause: "rule",
      severity: "error",
      message: `${shown(line)} has a rule on the same line. Google reads one field a line, so the rule is lost.`,
      fix: "Start a new line for each field.",
    };
  }
  if (/^(?:["'“”‘’]\*["'“”‘’]|\*[,;\\].*)?$/.test(value)) {
    const message = `${shown(line)} names no crawler, so Google applies its rules to nobody.`;
    return { cause: "nobody", message, fix: 'For all crawlers, write "User-agent: *".', edits: rewrite(line, "*") };
  }
  if (!/[\s,;("']/.test(value)) return null;
  const words = value.replace(/https?:\/\/[^\s;)]*|\blike [^;)]*/g, "").match(/[\w.-]+/g) ?? [];
  const [first, ...others] = words
    .flatMap((word) => knownCrawler(word)?.name ?? [])
    .filter((name) => !file.byToken.has(name.toLowerCase()));
  if (!first || knownCrawler(agentTokens(line)[0] ?? "")) return null;
  return {
    cause: "names",
    message: `${shown(line)} does not name ${list([first, ...others], 3)}. Google reads one name, from the start of the value.`,
    fix: "Give each crawler a User-agent line with only its name.",
    edits: insertAfter(
      line,
      [first, ...others].map((name) => `User-agent: ${name}`),
    ),
  };
}

export const malformedUserAgent: LintRule = {
  id: "malformed-user-agent",
  severity: "warning",
  explanation:
    "A User-agent line takes one bare name. A list, quotes or a whole User-Agent string leaves crawlers unnamed. It is an error where a rule has run on to the same line.",
  bad: "User-agent: GPTBot, ClaudeBot\nDisallow: /\n",
  good: "User-agent: GPTBot\nUser-agent: ClaudeBot\nDisallow: /\n",
  voidsLine: true,
  *check({ file }) {
    for (const line of file.groups.flatMap(({ agents }) => agents)) {
      const issue = diagnose(file, line);
      if (issue) yield { line: line.number, ...issue };
    }
  },
};
