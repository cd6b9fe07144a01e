import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { createGate, fetchRobots } from "canicrawl/node";
import { expect, test } from "vitest";
import { canicrawl, canicrawlJson, ENV } from "../support/command.js";
import { expectRefusal, site, star } from "../support/fixtures.js";

const BASIC = `Basic ${Buffer.from("me:sé cret%").toString("base64")}`;

test("a typed URL's credentials go to its origin, and no other", async () => {
  const other = await site({ "*": star("Disallow: /a") });
  const typed = await site({
    "*": ({ headers }, response) =>
      response.writeHead(headers.authorization === BASIC ? 302 : 401, { location: other.origin }).end(),
  });
  const url = typed.origin.replace("//", "//me:sé cret%@");
  for (const args of [[`${url}/a`], ["/a", "--origin", url], ["/a", "--robots", url]]) {
    const { code, stdout } = await canicrawl(args);
    expect([code, stdout.includes("cret")]).toEqual([1, false]);
  }
  expect((await fetchRobots(url, { allowPrivate: true })).state).toBe("rules");
  expect(other.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
});

test("through a proxy with no scheme, a request keeps its headers and the limit on theirs", async () => {
  const { origin } = await site();
  const proxy = await site({ "*": { headers: { "x-long": "x".repeat(40_000) }, body: star("Disallow: /") } });
  const env = { HTTP_PROXY: `127.0.0.1:${proxy.port}` };
  expect((await canicrawl([origin, "--header", "X-Key: 1", "--user-agent", "Tea/1"], { env })).code).toBe(1);
  expect(proxy.requests[0].headers).toMatchObject({ "x-key": "1", "user-agent": "Tea/1" });
  expectRefusal(await canicrawl([origin], { env: { HTTP_PROXY: "ftp://me:pw@a" } }), /HTTP_PROXY is not/);
});

test.each([
  ["Cloudflare", { status: 403, headers: { "cf-mitigated": "challenge" } }],
  ["AWS WAF", { status: 202, headers: { "x-amzn-waf-action": "challenge" } }],
  ["Anubis", '<!doctype html><script id="anubis_challenge" type="application/json">{}</script>'],
  ["202", { status: 202 }],
])("a challenge is not the site's robots.txt: %s", async (name, route) => {
  const { origin } = await site({ "*": route });
  expectRefusal(await canicrawl(["generate", "--from", origin]), new RegExp(name));
  expect(await canicrawlJson([origin])).toMatchObject({ code: 2, sources: [{ failure: { code: "challenged" } }] });
});

test("an endless compressed body that yields nothing runs out of time", async () => {
  const emptyBlocks = Buffer.concat(Array(10_000).fill(Buffer.from([0, 0, 0, 255, 255])));
  const { origin } = await site({
    "*": (_, response) => {
      response.writeHead(200, { "content-encoding": "gzip" }).write(Buffer.from("1f8b0800000000000003", "hex"));
      response.on("drain", () => response.write(emptyBlocks)).write(emptyBlocks);
    },
  });
  expectRefusal(await canicrawl(["lint", origin, "--timeout", "1"]), /timed out/);
});

test("time that we spend busy is not held against a site", async () => {
  const { origin } = await site({
    "*": (_, response) => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
      setTimeout(() => response.end(star()), 20);
    },
  });
  expect((await fetchRobots(origin, { allowPrivate: true, timeout: 1 })).state).toBe("rules");
});

test("with too few file handles, the gate waits for them, and blames no site", async () => {
  const slowly = (_, response) => setTimeout(() => response.end(star()), 50);
  const origins = (await Promise.all(Array.from({ length: 100 }, () => site({ "*": slowly })))).map(
    ({ origin }) => origin,
  );
  const program = `import { createGate } from "canicrawl/node";
    import { openSync } from "node:fs";
    const gate = createGate({ crawler: "a", allowPrivate: true, timeout: 2 });
    const [last, ...origins] = ${JSON.stringify(origins)};
    const { stdout } = process;
    for (let n = 0; n < 200; n++) openSync("/dev/null");
    const verdicts = await Promise.all(origins.map((origin) => gate.allows(origin)));
    await new Promise((resolve) => setTimeout(resolve, 100));
    try { for (;;) openSync("/dev/null"); } catch {}
    stdout.write([...new Set(verdicts), await gate.allows(last).catch(({ code }) => code)].join());`;
  const run = promisify(execFile)(
    "sh",
    ["-c", 'ulimit -n 256; exec "$@"', "sh", process.execPath, "--input-type=module", "-e", program],
    { env: ENV },
  );
  expect((await run).stdout).toBe("true,overloaded");
});

test("the gate leaves a site alone for as long as it asks", async () => {
  const target = await site({ "*": { status: 429, headers: { "retry-after": 3600 } } });
  let time = 0;
  const gate = createGate({ crawler: "a", allowPrivate: true, now: () => time });
  const fetches = [];
  for (time of [0, 3_599_000, 3_600_000]) {
    await gate.allows(target.origin);
    fetches.push(target.requests.length);
  }
  expect(fetches).toEqual([1, 1, 2]);
});

test("a 429 with no Retry-After slows us, and the pages are checked after all", async () => {
  let [refused, notBefore] = [0, 0];
  const target = await site({
    "/robots.txt": "",
    "*": ({ url }, response) => {
      if (url === "/5") notBefore ||= Date.now() + 900;
      const isLimited = Date.now() < notBefore;
      refused += isLimited;
      response.writeHead(isLimited ? 429 : 200).end("<p>Here</p>");
    },
  });
  const input = Array.from({ length: 30 }, (_, n) => `/${n}\n`).join("");
  const { results } = await canicrawlJson(["page", "--urls", "-", "--origin", target.origin], { input });
  expect([new Set(results.map(({ reason }) => reason)), refused <= 4]).toEqual([new Set(["ok"]), true]);
});

test.each([
  ["a burst meets a limit", (since) => since < 500, ["ok"]],
  ["they are down", () => true, ["ok", "http-error"]],
])("pages that answer a bare 503 because %s", async (_, fails, reasons) => {
  let [first, refused] = [0, 0];
  const target = await site({
    "/robots.txt": "",
    "*": ({ url }, response) => {
      const isLate = Number(url.slice(1)) >= 8;
      if (isLate) first ||= Date.now();
      const isRefused = isLate && fails(Date.now() - first);
      refused += isRefused;
      response.writeHead(isRefused ? 503 : 200, { "content-type": "text/html" }).end("<p>Here</p>");
    },
  });
  const input = Array.from({ length: 20 }, (_, n) => `/${n}\n`).join("");
  const { results } = await canicrawlJson(["page", "--urls", "-", "--origin", target.origin], { input });
  expect([...new Set(results.map(({ reason }) => reason))]).toEqual(reasons);
  expect(refused).toBeLessThan(12 * 3);
});

test("pages behind a limit of one request a second are not reported as failing", { timeout: 120_000 }, async () => {
  // As nginx's limit_req, with a burst of 5.
  let [excess, last] = [0, Date.now()];
  const target = await site({
    "/robots.txt": "",
    "*": (_, response) => {
      const level = Math.max(0, excess - (Date.now() - last) / 1000 + 1);
      if (level <= 6) [excess, last] = [level, Date.now()];
      response.writeHead(level <= 6 ? 200 : 503, { "content-type": "text/html" }).end("<p>Here</p>");
    },
  });
  const urls = Array.from({ length: 14 }, (_, n) => `${target.origin}/${n}`);
  const { results } = await canicrawlJson(["page", ...urls]);
  expect(results.filter(({ reason }) => reason !== "ok")).toEqual([]);
});
