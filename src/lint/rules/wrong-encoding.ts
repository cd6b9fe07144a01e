import { clip } from "../../core/text.ts";
import { shutsSearchOut } from "../../proof/closures.ts";
import { isUtf8 } from "../../robots/bytes.ts";
import { foreignFormat } from "../../robots/foreign.ts";
import { escapePattern } from "../../robots/rule.ts";
import { patternLines, shown } from "../helpers.ts";
import type { Context, LintRule } from "../rule.ts";

const fix = "Save the file as UTF-8.";
const CLOSED_IF_READ =
  "Do not just convert it: its rules would then shut search crawlers out, and may be left over from staging. Write a new file.";

/** Whether the file would block search once converted. Fields are ASCII, so dropping NULs and the BOM converts it. */
function wouldClose({ robots, file, prover }: Context): boolean {
  const converted = prover.read(file.bytes.replace(/^(?:\xff\xfe|\xfe\xff)/, "").replaceAll("\0", ""));
  return shutsSearchOut(prover, robots, converted);
}

export const wrongEncoding: LintRule = {
  id: "wrong-encoding",
  severity: "error",
  explanation:
    "Google reads bytes and never converts them. A UTF-16 file has no rules at all, and a rule saved as Latin-1 or Windows-1252 misses the UTF-8 URL that it was meant for.",
  bad: "U\0s\0e\0r\0-\0a\0g\0e\0n\0t\0:\0 \0*\0",
  good: "User-agent: *\nDisallow: /café/\n",
  voidsLine: true,
  *check(context) {
    if (foreignFormat(context.file) === "UTF-16") {
      const message = "The file is saved as UTF-16. Google finds no rules in it, so nothing is blocked.";
      yield { line: 1, message, fix: wouldClose(context) ? CLOSED_IF_READ : fix, voidsFile: true };
    }
    for (const line of patternLines(context)) {
      if (isUtf8(line.value)) continue;
      const pattern = escapePattern(line.value);
      yield {
        line: line.number,
        message: `${shown(line)} is not UTF-8. Google matches it as ${clip(pattern)}, which a UTF-8 URL is not.`,
        fix,
      };
    }
  },
};
