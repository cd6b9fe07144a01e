import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { gunzip } from "../../src/core/gunzip.ts";

async function unpack(bytes, chunkSize) {
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
  }
  const parts = [];
  let strayed = false;
  for await (const part of gunzip(chunks(), { onStrayBytes: () => (strayed = true) })) parts.push(part);
  return { text: Buffer.concat(parts).toString(), strayed };
}

const member = fc.tuple(fc.lorem({ maxCount: 80 }), fc.constantFrom(0, 1, 9));
const chunkSize = fc.integer({ min: 1, max: 400 });

test("every member is read, and stray bytes are noticed, however the data arrives", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.oneof(member, fc.constant(["", 6])), { minLength: 1, maxLength: 3 }),
      fc.string({ maxLength: 12 }),
      chunkSize,
      async (members, stray, size) => {
        const bytes = Buffer.concat([...members.map(([text, level]) => gzipSync(text, { level })), Buffer.from(stray)]);
        expect(await unpack(bytes, size)).toEqual({
          text: members.map(([text]) => text).join(""),
          strayed: stray !== "",
        });
      },
    ),
  );
});

test("data that is cut short anywhere is an error, never a shorter file", async () => {
  await fc.assert(
    fc.asyncProperty(member, fc.nat(), chunkSize, async ([text, level], cut, size) => {
      const bytes = gzipSync(text, { level });
      await expect(unpack(bytes.subarray(0, 1 + (cut % (bytes.length - 1))), size)).rejects.toThrow(/cut short/);
    }),
  );
});

test("one flipped bit, anywhere, is an error or changes nothing", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(member, { minLength: 1, maxLength: 3 }),
      fc.nat(),
      chunkSize,
      async (members, bit, size) => {
        const bytes = Buffer.concat(members.map(([text, level]) => gzipSync(text, { level })));
        bytes[(bit >> 3) % bytes.length] ^= 1 << (bit % 8);
        const { text } = await unpack(bytes, size).catch((error) => ({ text: error.message }));
        expect([members.map(([each]) => each).join(""), "the gzip data is damaged or cut short"]).toContain(text);
      },
    ),
    { numRuns: 2000 },
  );
});
