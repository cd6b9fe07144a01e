// Tells what a wrong charset leaves of letters.

import { detached } from "../core/text.ts";

/** Question marks, replacement characters, or UTF-8's sequences of bytes read as Windows-1252. */
const GARBLED = /[?\ufffd]{2,}|[\xc2-\xef][\x80-\xbf\u0152-\u0192\u02c6\u02dc\u2013-\u2122]{1,2}/g;
const FEWEST_GARBLED = 6;
const SAMPLED_CHARS = 300;
const QUOTED_CHARS = 40;

export function isGarbled(text: string): boolean {
  const garbled = text.match(GARBLED)?.join("").length ?? 0;
  return garbled >= FEWEST_GARBLED && garbled * 2 > text.replace(/\s/g, "").length;
}

/** A few words of a text that comes in pieces, if its start is garbled. */
export function garbledWordsIn(pieces: readonly string[]): string | undefined {
  const sample = pieces.slice(0, SAMPLED_CHARS).join("").trimStart().slice(0, SAMPLED_CHARS);
  if (!isGarbled(sample)) return undefined;
  return detached(sample.slice(sample.search(GARBLED)).slice(0, QUOTED_CHARS).replace(/\s+/g, " "));
}
