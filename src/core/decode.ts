import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { CanicrawlError } from "./errors.ts";
import { LIST_LIMITS } from "./limits.ts";
import { type Chunks, peek } from "./streams.ts";
import { byteSize } from "./text.ts";

const CUT_LINE_CHARS = 1024;

/** Text from UTF-8, or from UTF-16 with a byte order mark. */
export async function* decode(chunks: Chunks): AsyncIterable<string> {
  const { head, all } = await peek(chunks, 3);
  const decoder = new TextDecoder(getBOMEncoding(head) ?? "utf-8");
  for await (const chunk of all) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

/** Like `decode`, for bytes in memory. */
export function decodeBytes(bytes: Uint8Array): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8").decode(bytes);
}

export interface LineOptions {
  /** What to do with a line past the length limit. `cut` lets a log survive a run of binary data. */
  overlong?: "refuse" | "cut" | "keep";
}

/** Text in blocks of whole lines. Every line, however it ended, ends in one line feed. */
export async function* lineBlocks(chunks: Chunks, { overlong = "refuse" }: LineOptions = {}): AsyncIterable<string> {
  let rest = "";
  for await (const text of decode(chunks)) {
    const all = rest + text;
    // A trailing CR may be the first half of a CRLF.
    const settled = all.endsWith("\r") ? all.slice(0, -1) : all;
    const end = Math.max(settled.lastIndexOf("\n"), settled.lastIndexOf("\r")) + 1;
    rest = all.slice(end);
    if (end > 0) yield all.slice(0, end).replace(/\r\n?/g, "\n");
    if (rest.length <= LIST_LIMITS.rowChars || overlong === "keep") continue;
    if (overlong === "refuse")
      throw new CanicrawlError("too-large", `a line is past the limit of ${byteSize(LIST_LIMITS.rowChars)}`);
    rest = rest.slice(0, CUT_LINE_CHARS) + (rest.endsWith("\r") ? "\r" : "");
  }
  if (rest) yield `${rest.replace(/\r$/, "")}\n`;
}

/** The lines of a text that are not empty, with their numbers, a batch at a time. */
export async function* numberedLines(
  chunks: Chunks,
  options?: LineOptions,
): AsyncIterable<{ number: number; text: string }[]> {
  let number = 0;
  for await (const block of lineBlocks(chunks, options)) {
    const batch = [];
    for (let start = 0, end = block.indexOf("\n"); end >= 0; start = end + 1, end = block.indexOf("\n", start)) {
      number++;
      const text = end > start ? block.slice(start, end).trim() : "";
      if (text) batch.push({ number, text });
    }
    yield batch;
  }
}
