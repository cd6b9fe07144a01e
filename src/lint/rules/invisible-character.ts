import { clip, codePoint } from "../../core/text.ts";
import { isUtf8, toByteString, toText } from "../../robots/bytes.ts";
import { agentTokens } from "../../robots/file.ts";
import { isFieldLine, type Line, readLines } from "../../robots/lines.ts";
import { replaceWith } from "../helpers.ts";
import type { LintRule } from "../rule.ts";

const ODD_SPACE = /[\u00a0\u2000-\u200a\u202f\u205f]|(?<![^\s:])\u3000|\u3000$/gu;
/** Joiners are legitimate in Persian and in emoji, so they are flagged only after an ASCII character. */
const NO_WIDTH = /[^\P{Cc}\t]|[\u00ad\u200b\u200e\u200f\u2028-\u202e\u2060\ufeff]|(?<!\P{ASCII})\p{Join_Control}/gu;

function readsTheSame(line: Line, clean: Line): boolean {
  if (line.kind !== clean.kind) return false;
  if (line.kind !== "user-agent") return line.value === clean.value;
  return agentTokens(clean).every((token) => agentTokens(line).includes(token));
}

export const invisibleCharacter: LintRule = {
  id: "invisible-character",
  severity: "error",
  explanation:
    "A no-break space, a zero-width character or a second byte order mark, usually pasted from a web page or a document. Google takes it as an ordinary character, so the line is ignored or matches nothing.",
  bad: "User-agent: *\nDisallow:\u00a0/cart/\n",
  fixed: "User-agent: *\nDisallow: /cart/\n",
  good: "User-agent: *\nDisallow: /café/\n",
  voidsLine: true,
  *check({ file }) {
    for (const line of file.lines) {
      const written = file.bytes.slice(line.start, line.end).split("#", 1)[0] ?? "";
      if (!/[^\t -~]/.test(written)) continue;
      const text = toText(written);
      const culprit = text.match(ODD_SPACE)?.[0] ?? text.match(NO_WIDTH)?.[0];
      const [clean] = readLines(toByteString(text.replace(ODD_SPACE, " ").replace(NO_WIDTH, "")));
      if (!culprit || !clean || !isFieldLine(clean) || readsTheSame(line, clean)) continue;
      const outcome = isFieldLine(line)
        ? "takes it as part of the value, so the line misses its target"
        : "ignores the line";
      yield {
        line: line.number,
        cause: culprit,
        message: `This line holds an invisible character, ${codePoint(culprit)}. Google ${outcome}.`,
        fix: `Retype it as "${clip(toText(clean.text))}".`,
        // Not offered as an edit if that would lose bytes: those after a NUL, or those that are not UTF-8.
        [written.includes("\0") || !isUtf8(written) ? "trial" : "edits"]: replaceWith(line, [clean.text]),
      };
    }
  },
};
