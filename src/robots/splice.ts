// Changes lines of a file and leaves every other byte as it was.

import { groupBy } from "../core/collections.ts";
import { toByteString } from "./bytes.ts";
import type { RobotsFile } from "./file.ts";
import type { Line } from "./lines.ts";

/** `text` is what Google should read on a line, as a byte string. A comment on the line always stays. */
export type LineEdit =
  | { action: "replace"; line: number; text: string }
  | { action: "remove"; line: number }
  | { action: "insert-before" | "insert-after"; line: number; text: string };

export function insertAfter(line: Line, texts: readonly string[]): LineEdit[] {
  return texts.map((text) => ({ action: "insert-after", line: line.number, text }));
}

export function removeLines(lines: readonly Line[]): LineEdit[] {
  return lines.map(({ number }) => ({ action: "remove", line: number }));
}

export function lineEndOf(bytes: string): string {
  return /\r\n|\r|\n/.exec(bytes)?.[0] ?? "\n";
}

function spliceLine(file: RobotsFile, line: Line, edits: LineEdit[], lineEnd: string): string {
  const whole = file.bytes.slice(line.start, line.end);
  const ending = file.bytes.slice(line.end, file.lines[line.number]?.start);
  const textAt = whole.indexOf(line.text);
  const [indent, rest] = [whole.slice(0, textAt), whole.slice(textAt + line.text.length)];
  const before: string[] = [];
  const after: string[] = [];
  let own = [whole];
  for (const edit of edits) {
    if (edit.action === "replace") own = [indent + edit.text + rest];
    else if (edit.action === "remove") own = rest.includes("#") ? [indent + rest.slice(rest.indexOf("#"))] : [];
    else (edit.action === "insert-before" ? before : after).push(edit.text && indent + edit.text);
  }
  const lines = [...before, ...own, ...after];
  return lines.length === 0 ? "" : lines.join(ending || lineEnd) + (ending || (after.length > 0 ? lineEnd : ""));
}

/** The file's bytes with the edits made, as a byte string. */
export function applyEdits(file: RobotsFile, edits: readonly LineEdit[]): string {
  const lineEnd = lineEndOf(file.bytes);
  let result = "";
  let copied = 0;
  for (const [number, forLine] of [...groupBy(edits, ({ line }) => line)].sort(([a], [b]) => a - b)) {
    const line = file.lines[number - 1];
    if (!line) continue;
    result += file.bytes.slice(copied, line.start) + spliceLine(file, line, forLine, lineEnd);
    copied = file.lines[number]?.start ?? file.bytes.length;
  }
  return result + file.bytes.slice(copied);
}

/** Adds a paragraph of byte-string lines at the end of a file, after a blank line. */
export function appendLines(bytes: string, lines: readonly string[]): string {
  const lineEnd = lineEndOf(bytes);
  const tail = bytes.slice(-4).replace(/\r\n?/g, "\n");
  const isEmpty = bytes === "" || bytes === toByteString("\ufeff");
  const gap = isEmpty || tail.endsWith("\n\n") ? 0 : tail.endsWith("\n") ? 1 : 2;
  return bytes + lineEnd.repeat(gap) + lines.join(lineEnd) + lineEnd;
}
