import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { type Chunks, peek } from "./streams.ts";

/** Text from UTF-8, or from UTF-16 with a byte order mark. */
export async function* decode(chunks: Chunks): AsyncIterable<string> {
  const { head, all } = await peek(chunks, 3);
  const decoder = new TextDecoder(getBOMEncoding(head) ?? "utf-8");
  for await (const chunk of all) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

/** The start of a file as text, to tell what kind of file it is. */
export function decodeHead(head: Uint8Array): string {
  return new TextDecoder(getBOMEncoding(head) ?? "utf-8").decode(head);
}
