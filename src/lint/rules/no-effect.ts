import { hasEffect } from "../../proof/effect.ts";
import type { Group } from "../../robots/file.ts";
import type { Line } from "../../robots/lines.ts";
import type { LineEdit } from "../../robots/splice.ts";
import { ruleSetsInUse, shown } from "../helpers.ts";
import type { LintRule } from "../rule.ts";

/** A group's last rule is emptied, not removed: without it the group would join the next. */
function removal(line: Line, { rules }: Group): LineEdit {
  return rules.length > 1
    ? { action: "remove", line: line.number }
    : { action: "replace", line: line.number, text: "Disallow:" };
}

/** `Allow: /` and an empty rule are how people say "everything else is open". */
function statesTheDefault({ kind, value }: Line): boolean {
  return value === "" || (kind === "allow" && /^\/?\*?$/.test(value));
}

export const noEffect: LintRule = {
  id: "no-effect",
  severity: "note",
  explanation:
    "Taking the rule out is proved to change no verdict, for any URL or crawler. Take out one at a time: of two duplicates, each has no effect while the other stands.",
  bad: "User-agent: *\nDisallow: /cart/\nDisallow: /cart/items/\n",
  good: "User-agent: *\nDisallow: /cart/\n",
  *check(context) {
    const { prover, file, broken } = context;
    const needed = new Set<Line>();
    const tested = new Set<Line>();
    for (const set of ruleSetsInUse(context)) {
      for (const rule of set.rules) {
        const { line } = rule;
        if (needed.has(line) || statesTheDefault(line) || broken.has(line.number)) continue;
        tested.add(line);
        if (hasEffect(prover, set, rule)) needed.add(line);
      }
    }
    for (const group of file.groups) {
      for (const line of group.rules) {
        if (!tested.has(line) || needed.has(line)) continue;
        const why =
          line.kind === "allow"
            ? "allowed without it, or blocked in spite of it"
            : "blocked without it, or allowed in spite of it";
        yield {
          line: line.number,
          cause: line.kind,
          message: `${shown(line)} changes nothing for Google: every URL that it matches is ${why}.`,
          fix: "It can go. Remove one such rule at a time, since two duplicates each look needless.",
          edits: [removal(line, group)],
        };
      }
    }
  },
};
