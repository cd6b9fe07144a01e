import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { CanicrawlError } from "./errors.ts";
import { LIST_LIMITS } from "./limits.ts";
import { type Chunks, peek } from "./streams.ts";
import { byteSize } from "./text.ts";

/** Text from UTF-8, or from UTF-16 with a byte order mark. */
export async function* decode(chunks: Chunks): AsyncIterable<string> {
  const { head, all } = await peek(chunks, 3);
  const decoder = new TextDecoder(getBOMEncoding(head) ?? "utf-8");
  for await (const chunk of all) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

/** The same for bytes in memory. */
export function decodeBytes(bytes: Uint8Array): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8").decode(bytes);
}

/** Text in blocks of whole lines. Every line, however it ended, ends in one line feed. */
export async function* lineBlocks(chunks: Chunks, longest: number = LIST_LIMITS.rowChars): AsyncIterable<string> {
  let rest = "";
  for await (const text of decode(chunks)) {
    const all = rest + text;
    // A last CR may be half of a CRLF.
    const settled = all.endsWith("\r") ? all.slice(0, -1) : all;
    const end = Math.max(settled.lastIndexOf("\n"), settled.lastIndexOf("\r")) + 1;
    rest = all.slice(end);
    if (end > 0) yield all.slice(0, end).replace(/\r\n?/g, "\n");
    if (rest.length > longest) {
      throw new CanicrawlError("too-large", `a line is past the limit of ${byteSize(longest)}`);
    }
  }
  if (rest) yield `${rest.replace(/\r$/, "")}\n`;
}

/** The lines of a text that are not empty, with their numbers, a batch at a time. */
export async function* numberedLines(
  chunks: Chunks,
  longest?: number,
): AsyncIterable<{ number: number; text: string }[]> {
  let number = 0;
  for await (const block of lineBlocks(chunks, longest)) {
    const batch = [];
    for (let start = 0, end = block.indexOf("\n"); end >= 0; start = end + 1, end = block.indexOf("\n", start)) {
      number++;
      const text = end > start ? block.slice(start, end).trim() : "";
      if (text) batch.push({ number, text });
    }
    yield batch;
  }
}
