export type Chunks = AsyncIterable<Uint8Array>;

const CHUNK_BYTES = 65_536;

export async function* chunksOf(bytes: Uint8Array): Chunks {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

/** A web stream as chunks. Safari cannot iterate over one directly. */
export async function* chunksOfStream(stream: ReadableStream<Uint8Array>): Chunks {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield* chunksOf(next.value);
  } finally {
    await reader.cancel().catch(() => {});
  }
}

export function concat(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Reads until the end or until past `limit`. When `more` is true, `bytes` holds one byte past the limit. */
export async function readUpTo(chunks: Chunks, limit: number): Promise<{ bytes: Uint8Array; more: boolean }> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    parts.push(chunk.subarray(0, limit + 1 - size));
    size += chunk.length;
    if (size > limit) break;
  }
  return { bytes: (parts.length === 1 && parts[0]) || concat(parts), more: size > limit };
}

/** Returns at least the first `count` bytes as `head`, and the whole stream, `head` included, as `all`. */
export async function peek(chunks: Chunks, count: number): Promise<{ head: Uint8Array; all: Chunks }> {
  const iterator = chunks[Symbol.asyncIterator]();
  const parts: Uint8Array[] = [];
  for (let size = 0; size < count; ) {
    const next = await iterator.next();
    if (next.done) break;
    parts.push(next.value);
    size += next.value.length;
  }
  const head = concat(parts);
  async function* all(): Chunks {
    try {
      yield head;
      for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
    } finally {
      await iterator.return?.();
    }
  }
  return { head, all: all() };
}

export function startsWith(bytes: Uint8Array, ...prefix: number[]): boolean {
  return prefix.every((byte, at) => bytes[at] === byte);
}

export async function* mapBatches<A, B>(batches: AsyncIterable<A[]>, convert: (batch: A[]) => B[]): AsyncIterable<B[]> {
  for await (const batch of batches) yield convert(batch);
}
