import fc from "fast-check";
import { expect, test } from "vitest";
import { chunksOf } from "../../src/core/streams.ts";
import { diffRobots } from "../../src/index.ts";
import { ObedientFetcher } from "../../src/site/own-rules.ts";

const LINES = [
  ...["*", "canicrawl", "Googlebot", "GPTBot"].map((name) => `User-agent: ${name}`),
  ...["/", "/a", "/*b$"].flatMap((path) => [`Disallow: ${path}`, `Allow: ${path}`]),
  "Crawl-delay: 10",
  "Crawl-delay: 9999",
  "",
];

/** Null where the request is sent. */
function refusalOf(robots) {
  const fetcher = async (_, read) => read({ status: 200, headers: [], body: chunksOf(Buffer.from(robots)) });
  return new ObedientFetcher(fetcher, {})
    .fetcher(new URL("https://example.com/ab"), async () => null)
    .catch(({ message }) => message);
}

test("following the advice lets us in, and changes nothing for any other crawler", async () => {
  const files = fc.array(fc.constantFrom(...LINES), { minLength: 6, maxLength: 12 }).map((lines) => lines.join("\n"));
  let advised = 0;
  await fc.assert(
    fc.asyncProperty(files, async (before) => {
      let after = before;
      // The rule and the Crawl-delay are told of one after the other, as is a rule that the first lines adopt.
      for (let tries = 0; tries < 3; tries++) {
        const advice = /adding the lines (.*) at the top of the file/.exec((await refusalOf(after)) ?? "")?.[1];
        if (!advice) break;
        advised++;
        after = [...[...advice.matchAll(/"(.*?)"/g)].map(([, line]) => line), after].join("\n");
      }
      expect(await refusalOf(after)).toBeNull();
      expect(diffRobots(before, after, { crawlers: ["Googlebot", "GPTBot", "*"] }).equivalent).toBe(true);
    }),
  );
  expect(advised).toBeGreaterThan(10);
});
