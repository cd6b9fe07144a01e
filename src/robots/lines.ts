// Splits a file into lines as Google does. This never fails: what was tolerated or ignored is a fact about its line.

import { ROBOTS_LIMITS } from "../core/limits.ts";

export type Field = "user-agent" | "allow" | "disallow" | "sitemap";

export interface Line {
  number: number;
  /** `blank` includes comments. `unknown` has a field that Google does not use, and `unreadable` has none. */
  kind: Field | "blank" | "unknown" | "unreadable";
  /** Byte offsets of the line, without its line end. */
  start: number;
  end: number;
  /** What Google reads of it, trimmed and without the comment. This, `key` and `value` are byte strings. */
  text: string;
  key: string;
  value: string;
  /** False where white space stood in for the colon. */
  colon: boolean;
}

export const FIELD_NAMES: Record<Field, string> = {
  "user-agent": "User-agent",
  allow: "Allow",
  disallow: "Disallow",
  sitemap: "Sitemap",
};

/** A field is known by how it starts, common slips included. */
const SPELLINGS: [Field, RegExp][] = [
  ["disallow", /^(?:disallow|dissallow|dissalow|disalow|diasllow|disallaw)/i],
  ["user-agent", /^user[- ]?agent/i],
  ["allow", /^allow/i],
  ["sitemap", /^site-?map/i],
];

function fieldOf(key: string): Field | "unknown" {
  if (key === "Disallow") return "disallow";
  for (const [field, spelling] of SPELLINGS) if (spelling.test(key)) return field;
  return "unknown";
}

export function isRuleLine({ kind }: Line): boolean {
  return kind === "disallow" || kind === "allow";
}

export function isFieldLine(line: Line): line is Line & { kind: Field } {
  return line.kind in FIELD_NAMES;
}

function isSpace(code: number): boolean {
  return code === 32 || (code >= 9 && code <= 13);
}

/** Slices and trims ASCII white space only: a no-break space is an ordinary character. */
export function trimmed(text: string, from = 0, to = text.length): string {
  let start = from;
  let end = to;
  while (start < end && isSpace(text.charCodeAt(start))) start++;
  while (end > start && isSpace(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

const TWO_WORDS = /^[^ \t]+(?=[ \t]+[^ \t]+$)/;

function readLine(number: number, start: number, end: number, text: string): Line {
  const colonAt = text.indexOf(":");
  const colon = colonAt >= 0;
  const separator = colon ? colonAt : (TWO_WORDS.exec(text)?.[0].length ?? 0);
  if (separator === 0)
    return { number, kind: text ? "unreadable" : "blank", start, end, text, key: "", value: "", colon };
  const key = trimmed(text, 0, separator);
  return { number, kind: fieldOf(key), start, end, text, key, value: trimmed(text, separator + 1), colon };
}

/** The length of a UTF-8 byte order mark, or of as much of one as the file starts with. */
function markLength(bytes: string): number {
  let length = 0;
  while (length < 3 && bytes[length] === "\xef\xbb\xbf"[length]) length++;
  return length;
}

function find(bytes: string, character: string, from: number): number {
  const at = bytes.indexOf(character, from);
  return at < 0 ? bytes.length : at;
}

export function readLines(bytes: string): Line[] {
  const lines: Line[] = [];
  // The next of each special byte is found once and kept until passed, so the whole read is linear.
  let lf = -1;
  let cr = -1;
  let hash = -1;
  let nul = -1;
  for (let start = markLength(bytes); start < bytes.length; ) {
    if (lf < start) lf = find(bytes, "\n", start);
    if (cr < start) cr = find(bytes, "\r", start);
    if (hash < start) hash = find(bytes, "#", start);
    if (nul < start) nul = find(bytes, "\0", start);
    const end = Math.min(lf, cr);
    const text = trimmed(bytes, start, Math.min(end, hash, nul, start + ROBOTS_LIMITS.lineBytes));
    lines.push(readLine(lines.length + 1, start, end, text));
    start = end + (cr === end && lf === end + 1 ? 2 : 1);
  }
  return lines;
}
