import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { fetchRobots, testUrls } from "canicrawl/node";
import { expect, test } from "vitest";
import { typedUrl } from "../../src/core/site.ts";
import { deadOrigin, site, star } from "../support/fixtures.js";
import { redirect } from "../support/site.js";

const RULES = star("Disallow: /a");
const options = { allowPrivate: true, timeout: 1 };

async function judge(routes) {
  const { results, sources } = await testUrls([`${(await site(routes)).origin}/a`], options);
  return { ...results[0], ...sources[0] };
}

test.each([
  [200, "rules", "rule", null],
  [203, "rules", "rule", null],
  [404, "none", "no-file", /no robots.txt/],
  [403, "none", "no-file", /firewall/],
  [301, "none", "no-file", /allowed/],
  [429, "unreachable", "unreachable", /temporary/],
  [503, "unreachable", "unreachable", /12 hours/],
])("status %i", async (status, state, reason, meaning) => {
  expect(await judge({ "/robots.txt": { status, body: RULES } })).toMatchObject({
    status,
    state,
    reason,
    allowed: state === "none",
    meaning: meaning && expect.stringMatching(meaning),
  });
});

test.each([
  [5, "rules"],
  [6, "none"],
])("%i redirects give %s", async (count, state) => {
  const hops = Array.from({ length: count }, (_, n) => [n ? `/${n}` : "/robots.txt", redirect(`/${n + 1}`, 302)]);
  expect(await judge({ ...Object.fromEntries(hops), [`/${count}`]: RULES })).toMatchObject({
    state,
    redirects: { length: count },
  });
});

test("a redirect may cross origins and hold UTF-8, and a loop is named", async () => {
  const other = await site({ "/th%C3%A9": RULES });
  expect(await judge({ "/robots.txt": redirect(Buffer.from(`${other.origin}/thé`).toString("latin1")) })).toMatchObject(
    { line: 2 },
  );
  expect((await judge({ "/robots.txt": redirect("/robots.txt") })).meaning).toMatch(/loop/);
});

test.each([
  ["gzip", gzipSync(RULES)],
  ["gzip", Buffer.concat([gzipSync(RULES), Buffer.from("<!-- cached -->")])],
  ["br", brotliCompressSync(RULES)],
  ["deflate", deflateSync(RULES)],
  ["deflate", deflateRawSync(RULES)],
  ["identity", RULES],
])("Content-Encoding: %s", async (coding, body) => {
  expect(await judge({ "/robots.txt": { headers: { "content-encoding": coding }, body } })).toMatchObject({ line: 2 });
});

function cutShort(headers) {
  return (_, response) => response.writeHead(200, headers).write(RULES, () => response.destroy());
}

function every(ms, chunk) {
  return (_, response) => {
    const timer = setInterval(() => response.write(chunk), ms);
    response.on("close", () => clearInterval(timer));
  };
}

test.each([
  ["a body shorter than its length", cutShort({ "content-length": 999 }), /closed/],
  ["an unfinished chunked body", cutShort({}), /closed/],
  ["gzip cut short", { headers: { "content-encoding": "gzip" }, body: gzipSync(RULES).subarray(0, 25) }, /cut short/],
  [
    "brotli cut short",
    { headers: { "content-encoding": "br" }, body: brotliCompressSync(RULES).subarray(0, 15) },
    /cut short/,
  ],
  ["silence", () => {}, /timed out/],
  ["a drip", every(50, "#"), /timed out/],
])("%s is a failed fetch, not a short file", async (_, route, cause) => {
  expect(await judge({ "/robots.txt": route })).toMatchObject({
    allowed: false,
    reason: "unreachable",
    status: null,
    failure: { message: expect.stringMatching(cause) },
  });
});

test("reading stops at the size limit", async () => {
  expect(await judge({ "/robots.txt": every(1, RULES.repeat(4000)) })).toMatchObject({
    state: "rules",
    size: 512_001,
    line: 2,
  });
});

test("a refused connection, a failed handshake and an unknown name are told apart", async () => {
  const resolve = () => Promise.reject(Object.assign(new Error(), { code: "ENOTFOUND" }));
  const origins = [await deadOrigin(), (await site()).origin.replace("http", "https"), "nowhere.test"];
  const causes = await Promise.all(
    origins.map(async (origin) => (await fetchRobots(origin, { ...options, resolve })).failure.message),
  );
  expect(causes).toEqual([/refused/, /TLS/, /DNS/].map((cause) => expect.stringMatching(cause)));
});

test.each([
  ["example.test", "https://example.test"],
  [" EXAMPLE.test:8443/a?b ", "https://example.test:8443"],
  ["https://example.test:443/a", "https://example.test"],
  ["bücher.test", "https://xn--bcher-kva.test"],
  ["localhost:3000", "http://localhost:3000"],
  ["[::1]:3000/a", "http://[::1]:3000"],
])("%j means %s", (typed, origin) => {
  expect(typedUrl(typed).origin).toBe(origin);
});
