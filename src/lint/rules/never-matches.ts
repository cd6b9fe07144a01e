import { clip } from "../../core/text.ts";
import { toTarget } from "../../core/url.ts";
import { canMatch } from "../../proof/effect.ts";
import { toText } from "../../robots/bytes.ts";
import type { Line } from "../../robots/lines.ts";
import { toRules } from "../../robots/rule.ts";
import { patternLines, rewrite, shown, valueAfterMissingColon } from "../helpers.ts";
import type { Issue, LintRule } from "../rule.ts";

function diagnose(line: Line): { cause: string; pattern?: string; fix?: string } {
  const value = toText(line.value);
  const whole = valueAfterMissingColon(line);
  if (whole) return { cause: "the colon after its field is missing", pattern: whole };
  if (/^https?:\/\//i.test(value)) {
    return { cause: "rules match the path, not the full URL", pattern: value.replace(/^https?:\/\/[^/]*\/?/i, "/") };
  }
  if (/\s(?:\/|(?:dis)?allow:|user-agent:)/i.test(value)) {
    return {
      cause: "a line holds one path, and this is read as one path with a space in it",
      fix: "Give each path a line of its own.",
    };
  }
  const bare = value.replace(/^["'“”‘’^]+|["'“”‘’]+$|^\.(?=\/)/g, "");
  const rooted = /^[/*]/.test(bare) ? bare : /^[?&.]/.test(bare) ? `/*${bare}` : `/${bare}`;
  const pattern = toTarget(rooted.startsWith("*") ? `/${rooted}` : rooted)?.path;
  if (!/^[/*]/.test(value)) return { cause: "every path starts with /", pattern };
  if (/\s/.test(value)) return { cause: "a space in a URL is always %20", pattern };
  return {
    cause: "a URL holds these characters only in another spelling",
    pattern: /\\[.?]/.test(value) ? value.replaceAll("\\", "") : pattern,
  };
}

function issueFor(line: Line): Issue {
  const { cause, pattern, fix } = diagnose(line);
  return {
    line: line.number,
    cause,
    message: `${shown(line)} matches no URL, because ${cause}. Google ${line.kind === "allow" ? "allows" : "blocks"} nothing by it.`,
    fix: fix ?? `Write the path as ${clip(pattern ?? "a browser sends it")}`,
    edits: pattern ? rewrite(line, pattern) : undefined,
  };
}

export const neverMatches: LintRule = {
  id: "never-matches",
  severity: "error",
  explanation:
    "No URL can match the rule: it lacks the leading slash, is a full URL, or holds a raw space or another character that URLs always escape.",
  bad: "User-agent: *\nDisallow: https://example.com/cart/\n",
  good: "User-agent: *\nDisallow: /cart/\n",
  voidsLine: true,
  *check(context) {
    for (const line of patternLines(context)) {
      // A rule for /robots.txt alone matches a URL, though proofs leave that one out.
      if (line.value === "/robots.txt$" || context.broken.has(line.number)) continue;
      if (!toRules([line]).some((rule) => canMatch(context.prover, rule))) yield issueFor(line);
    }
  },
};
