import { quote } from "../core/text.ts";
import { GOOGLEBOT } from "../crawlers/select.ts";
import { castOf } from "../proof/cast.ts";
import { alike } from "../proof/diff.ts";
import { toByteString, toText } from "../robots/bytes.ts";
import { FIELD_NAMES, type Field, isRuleLine, type Line } from "../robots/lines.ts";
import { blocks, type Rule } from "../robots/rule.ts";
import type { RuleSet } from "../robots/rule-set.ts";
import type { LineEdit } from "../robots/splice.ts";
import type { Context } from "./rule.ts";

export function shown(line: Line): string {
  return quote(toText(line.text));
}

/** An edit that rewrites a line as `Field: value`. */
export function rewrite(line: Line, value: string, field: Field = line.kind as Field): LineEdit[] {
  return [{ action: "replace", line: line.number, text: `${FIELD_NAMES[field]}: ${toByteString(value)}`.trimEnd() }];
}

/** Allow and Disallow lines with a pattern. */
export function patternLines({ file }: Context): Line[] {
  return file.lines.filter((line) => isRuleLine(line) && line.value !== "");
}

/** Every distinct set of rules that some crawler obeys. */
export function* ruleSetsInUse({ robots, file, prover }: Context): Iterable<RuleSet> {
  for (const [crawler] of alike(castOf(file), robots)) yield prover.ruleSet(robots, crawler);
}

/** Googlebot's Disallow rules, and a way to ask which line blocks a path for it. */
export function googlebotView({ robots, prover }: Context): {
  disallows: Rule[];
  blockingLine(path: string): Line | undefined;
} {
  const set = prover.ruleSet(robots, GOOGLEBOT);
  return {
    disallows: set.rules.filter(blocks),
    blockingLine(path) {
      const winner = prover.winner(set, path);
      return blocks(winner) ? winner?.line : undefined;
    },
  };
}

/** `Sitemap https://…` is split at the colon in its value. This is the value that its author meant. */
export function valueAfterMissingColon(line: Line): string | undefined {
  if (!line.colon) return undefined;
  const rest = /^(?:user agent|[a-z-]+)[ \t]+(?=[/*]|https?:)(.*)$/i.exec(line.text)?.[1];
  return rest && toText(rest);
}
