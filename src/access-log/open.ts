import { numberedLines } from "../core/decode.ts";
import { CanicrawlError } from "../core/errors.ts";
import { gunzip, isGzip } from "../core/gunzip.ts";
import { SAMPLE_BYTES, sampleOf } from "../core/sample.ts";
import { type Chunks, peek } from "../core/streams.ts";
import { type LogFormat, logFormatOf } from "./format.ts";

/** Skips leading zero bytes, which fill the old length of a log that was truncated while the server had it open. */
async function* withoutLeadingZeros(chunks: Chunks): Chunks {
  let isInZeros = true;
  for await (const chunk of chunks) {
    const start: number = isInZeros ? chunk.findIndex((byte) => byte !== 0) : 0;
    isInZeros = start < 0;
    if (!isInZeros) yield chunk.subarray(start);
  }
}

/** Opens a plain or gzipped log. Null for an empty file, which log rotation often leaves. */
export async function openLog(
  chunks: Chunks,
): Promise<{ format: LogFormat; lines: ReturnType<typeof numberedLines> } | null> {
  const packed = await peek(chunks, 2);
  // No ratio limit: a repetitive log compresses as well as a gzip bomb, and it is streamed, not held in memory.
  const plain = isGzip(packed.head) ? gunzip(packed.all, { ratio: Infinity }) : packed.all;
  const { head, all } = await peek(withoutLeadingZeros(plain), SAMPLE_BYTES);
  const sample = sampleOf(head);
  if (head.length < SAMPLE_BYTES && sample.trim() === "") return null;
  const format = logFormatOf(sample);
  if (format) return { format, lines: numberedLines(all, { overlong: "cut" }) };
  throw new CanicrawlError(
    "invalid-input",
    "its format is none of combined, W3C, JSON lines and AWS load balancer, plain or gzipped",
  );
}
