import { once } from "node:events";
import { get } from "node:http";
import { expect, test } from "vitest";
import { canicrawl, LOOPBACK_NAMES } from "../support/command.js";
import { expectRefusal, server, site, star } from "../support/fixtures.js";
import { shop } from "../support/shop.js";
import { html, redirect, sitemapIndex } from "../support/site.js";

const ROUTES = ["robots", "page", "sitemap", "audit"];

/** A site that never answers, and the responses that it holds open. */
async function hangingSite() {
  const open = [];
  return { ...(await site({ "*": (_, response) => open.push(response) })), open };
}

test("the key lets a request reach the typed private host, and nothing else does", async () => {
  const [app, target] = [await server(), await site(shop())];
  expect(app.link).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#key=[\w-]{32}$/);
  for (const job of ROUTES) {
    expect((await app.post(job, { url: target.origin }, { keyed: true })).status).toBe(200);
    const before = target.requests.length;
    for (const headers of [{}, { authorization: "Bearer wrong" }])
      expect((await app.post(job, { url: target.origin }, { headers })).status).toBe(403);
    expect(target.requests.length).toBe(before);
  }
  target.routes["/robots.txt"] = redirect(`http://localhost:${target.port}/`);
  expect((await app.post("robots", { url: target.origin }, { keyed: true })).status).toBe(403);
});

test("a name that resolves to a private address is refused on every route", async () => {
  const target = await site();
  const app = await server([], { env: LOOPBACK_NAMES });
  for (const job of ROUTES)
    expect((await app.post(job, { url: `http://inside.test:${target.port}` })).status).toBe(403);
  expect(target.requests).toEqual([]);
});

test("keyless requests never use a proxy", async () => {
  const [proxy, target] = [await site(), await site()];
  await (await server(["--allow-private"], { env: { HTTP_PROXY: proxy.origin } })).post("robots", {
    url: target.origin,
  });
  expect([proxy.requests.length, target.requests.length]).toEqual([0, 1]);
});

test("on any other address there is no key", async () => {
  const app = await server(["--host", "0.0.0.0"]);
  expect(app.link).not.toMatch(/key/);
  expect(
    (await app.post("robots", { url: (await site()).origin }, { headers: { authorization: "Bearer null" } })).status,
  ).toBe(403);
});

test("Host and Origin are checked, and --public-url adds one of each", async () => {
  const app = await server(["--public-url", "https://robots.test"]);
  const withHost = async (host) =>
    (await once(get(app.origin, { headers: { host }, agent: false }), "response"))[0].resume().statusCode;
  const withOrigin = async (origin) => (await app.post("robots", {}, { headers: { origin } })).status;
  expect(await Promise.all(["evil.test", "robots.test", `localhost:${app.port}`].map(withHost))).toEqual([
    403, 200, 200,
  ]);
  expect(await Promise.all(["https://evil.test", "null", "https://robots.test", app.origin].map(withOrigin))).toEqual([
    403, 403, 400, 400,
  ]);
});

test("the page has a strict policy and sends no Referer, and there is a health route", async () => {
  const app = await server();
  const { headers } = await fetch(app.origin);
  expect(headers.get("content-security-policy")).toMatch(
    /^default-src 'none'; script-src 'self'; style-src 'self' 'nonce-/,
  );
  expect(headers.get("referrer-policy")).toBe("no-referrer");
  expect(
    await Promise.all(["/health", "/..%2fcli.cjs"].map(async (path) => (await fetch(app.origin + path)).status)),
  ).toEqual([200, 404]);
});

test("bad requests get a status and a message", async () => {
  const app = await server();
  const answers = ["{", { url: "ftp://a.test" }, { url: 5 }, { url: "a".repeat(70_000) }].map(async (body) => {
    const response = await app.post("robots", body);
    return [response.status, typeof (await response.json()).error];
  });
  expect(await Promise.all(answers)).toEqual([400, 400, 400, 413].map((status) => [status, "string"]));
});

test.each([
  [[], [400, 400, 429, 429]],
  [
    ["--trust-proxy", "1"],
    [400, 400, 429, 400],
  ],
])("the rate limit believes a forwarded address only when told to (%j)", async (args, wanted) => {
  const app = await server(["--rate-limit", "2", ...args]);
  const answers = [];
  for (const chain of ["192.0.2.1", "192.0.2.8, 192.0.2.1", "192.0.2.9, 192.0.2.1", "192.0.2.2"])
    answers.push(await app.post("robots", {}, { headers: { "x-forwarded-for": chain } }));
  expect(answers.map(({ status }) => status)).toEqual(wanted);
  expect(Number(answers[2].headers.get("retry-after"))).toBeGreaterThan(0);
});

test.each([{}, { accept: "application/x-ndjson" }])(
  "a full server says 503, and a client that leaves cancels its work (%j)",
  async (headers) => {
    const [app, target] = [await server(["--max-jobs", "1", "--timeout", "100"]), await hangingSite()];
    const leaving = new AbortController();
    const first = app
      .post("audit", { url: target.origin }, { keyed: true, headers, signal: leaving.signal })
      .catch(() => {});
    await expect.poll(() => target.open.length, { timeout: 10_000 }).toBe(1);
    expect((await app.post("robots", { url: target.origin }, { keyed: true })).status).toBe(503);
    leaving.abort();
    await first;
    await expect
      .poll(async () => [target.open[0].destroyed, (await (await fetch(`${app.origin}/health`)).json()).jobs], {
        timeout: 10_000,
      })
      .toEqual([true, 0]);
  },
);

test("a job has a limit of time, and one of fetches", async () => {
  const late = await (await server(["--allow-private", "--job-timeout", "0.1"])).post("page", {
    url: (await hangingSite()).origin,
  });
  expect([late.status, (await late.json()).error]).toEqual([503, expect.stringMatching(/limit of 0.1 s/)]);
  const target = await site({
    "/sitemap.xml": sitemapIndex(Array.from({ length: 400 }, (_, n) => `{origin}/${n}.xml`)),
  });
  const report = await (await (await server(["--allow-private"])).post("sitemap", { url: target.origin })).json();
  expect([target.requests.length, report.complete, report.findings.at(-1).message]).toEqual([
    300,
    false,
    expect.stringMatching(/limit of 300 fetches/),
  ]);
});

test("a job that never yields holds up nobody else, and the time limit ends it", async () => {
  const images = Array.from({ length: 20_000 }, (_, n) => `<img src="/${"ab".repeat(30)}${n}">`).join("");
  const slow = await site({
    "/robots.txt": star(
      ...Array.from({ length: 15_000 }, (_, n) => `Disallow: /*a*b*a*b*${[...String(n)].join("*")}*z`),
    ),
    "/": html("", images),
  });
  const [app, healthy] = [await server(["--allow-private", "--job-timeout", "12"]), await site(shop())];
  const order = [];
  const first = app.post("page", { url: slow.origin }).then(({ status }) => order.push(`slow ${status}`));
  await expect.poll(() => slow.hits("/"), { timeout: 10_000 }).toBe(1);
  order.push((await (await app.post("page", { url: `${healthy.origin}/about` })).json()).reason);
  order.push((await (await fetch(`${app.origin}/health`)).json()).status);
  await first;
  expect(order).toEqual(["ok", "ok", "slow 503"]);
});

test("one client gets only its share of the slots for heavy jobs", async () => {
  const [app, target] = [
    await server(["--allow-private", "--trust-proxy", "1", "--max-jobs", "64", "--timeout", "100"]),
    await hangingSite(),
  ];
  const post = (client, url) => app.post("page", { url }, { headers: { "x-forwarded-for": client } });
  post("192.0.2.1", target.origin).catch(() => {});
  await expect.poll(() => target.open.length, { timeout: 10_000 }).toBe(1);
  const { origin } = await site(shop());
  expect([(await post("192.0.2.1", origin)).status, (await post("192.0.2.2", origin)).status]).toEqual([429, 200]);
});

test("SIGTERM answers the jobs under way, and exits 0", async () => {
  const [app, target] = [await server(["--timeout", "100"]), await hangingSite()];
  const pending = app.post("robots", { url: target.origin }, { keyed: true });
  await expect.poll(() => target.open.length, { timeout: 10_000 }).toBe(1);
  expect([await app.stop(), (await pending).status]).toEqual([0, 503]);
});

test("a port in use is one line and exit 2", async () => {
  expectRefusal(await canicrawl(["serve", "--port", String((await site()).port)]), /already in use/);
});
