// An editor holds text, but a robots.txt is bytes. Encoding restores what the editor cannot show: the byte order
// mark, the kind of line end, and the bytes of each unedited line that is not UTF-8.

import { groupBy } from "../../core/collections.ts";
import { toByteString, toText } from "../../robots/bytes.ts";
import { lineEndOf } from "../../robots/splice.ts";

const MARK = "\xef\xbb\xbf";

export interface Codec {
  text: string;
  encode(lines: readonly string[]): string;
}

/** `whole` is a byte string, as is what `encode` gives. */
export function codecFor(whole: string): Codec {
  const mark = whole.startsWith(MARK) ? MARK : "";
  const lineEnd = lineEndOf(whole);
  const rawLines = whole.slice(mark.length).split(/\r\n|\r|\n/);
  const textLines = rawLines.map(toText);
  // Different bytes can show as the same text, so each such text keeps its originals in order.
  const originals = groupBy(
    rawLines.filter((_, at) => textLines[at]?.includes("\ufffd")),
    toText,
  );
  return {
    text: textLines.join("\n"),
    encode(lines) {
      const used = new Map<string, number>();
      const restore = (line: string): string => {
        const known = originals.size > 0 ? originals.get(line) : undefined;
        if (!known) return toByteString(line);
        const turn = used.get(line) ?? 0;
        used.set(line, turn + 1);
        return known[turn] ?? known[0];
      };
      return mark + lines.map(restore).join(lineEnd);
    },
  };
}
