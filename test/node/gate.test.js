import { createGate } from "canicrawl/node";
import { expect, test } from "vitest";
import { deadOrigin, site, star } from "../support/fixtures.js";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

async function gateFor(route, options) {
  const target = await site({ "/robots.txt": route });
  const clock = { time: 0 };
  const gate = createGate({ crawler: "TeaBot", allowPrivate: true, now: () => clock.time, ...options });
  /** At this time: may it fetch /b, and how many fetches has that taken so far? */
  const at = async (time) => {
    clock.time = time;
    return [await gate.allows(`${target.origin}/b`), target.requests.length];
  };
  return { target, gate, at };
}

test("one fetch serves every waiting call, and names the crawler", async () => {
  const { target, gate } = await gateFor(
    "User-agent: teabot\nDisallow: /1\nCrawl-delay: 2\nSitemap: https://a.test/s.xml",
  );
  const verdicts = await Promise.all(Array.from({ length: 50 }, (_, n) => gate.allows(`${target.origin}/${n % 2}`)));
  expect(verdicts).toEqual(verdicts.map((_, n) => n % 2 === 0));
  expect([await gate.crawlDelay(target.origin), await gate.sitemaps(new URL(target.origin))]).toEqual([
    2,
    ["https://a.test/s.xml"],
  ]);
  expect(target.requests.map(({ headers }) => headers["user-agent"])).toEqual(["TeaBot"]);
});

test.each([
  ["public", DAY],
  ["max-age=31536000", DAY],
  ["s-maxage=5, max-age=600", 10 * MINUTE],
  ["no-store", MINUTE],
])("Cache-Control: %s keeps a file for %i ms", async (control, ms) => {
  const { at } = await gateFor({ headers: { "cache-control": control }, body: "" });
  expect([await at(0), await at(ms - 1), await at(ms)].map(([, fetches]) => fetches)).toEqual([1, 1, 2]);
});

test("on a server error the last good copy holds for 30 days", async () => {
  const { target, at } = await gateFor(star("Disallow: /a"));
  await at(0);
  target.routes["/robots.txt"] = { status: 503 };
  expect([await at(DAY), await at(30 * DAY - 1), await at(30 * DAY)]).toEqual([
    [true, 2],
    [true, 3],
    [false, 4],
  ]);
  target.routes["/robots.txt"] = { status: 404 };
  expect(await at(30 * DAY + HOUR)).toEqual([true, 5]);
});

test("with no good copy it is blocked, and retries back off", async () => {
  const { at } = await gateFor({ status: 429 });
  expect([await at(0), await at(MINUTE - 1), await at(MINUTE), await at(3 * MINUTE - 1), await at(3 * MINUTE)]).toEqual(
    [1, 1, 2, 2, 3].map((fetches) => [false, fetches]),
  );
  expect(await createGate({ crawler: "a", allowPrivate: true }).check(await deadOrigin())).toMatchObject({
    allowed: false,
    reason: "unreachable",
  });
});

test("the least recently used origin goes first", async () => {
  const sites = await Promise.all([site(), site(), site()]);
  const gate = createGate({ crawler: "a", allowPrivate: true, maxOrigins: 2 });
  for (const at of [0, 1, 0, 2, 0, 1]) await gate.allows(sites[at].origin);
  expect(sites.map(({ requests }) => requests.length)).toEqual([1, 2, 1]);
});

test("an abort rejects its own call, and ends the fetch only when nobody else waits", async () => {
  const open = [];
  const { target, gate } = await gateFor((_, response) => open.push(response));
  const alone = new AbortController();
  const first = gate.allows(target.origin, { signal: alone.signal });
  await expect.poll(() => open.length).toBe(1);
  alone.abort();
  await expect(first).rejects.toMatchObject({ name: "AbortError" });
  await expect.poll(() => open[0].destroyed).toBe(true);

  const shared = new AbortController();
  const [leaving, staying] = [gate.allows(target.origin, { signal: shared.signal }), gate.allows(target.origin)];
  await expect.poll(() => open.length).toBe(2);
  shared.abort();
  await expect(leaving).rejects.toMatchObject({ name: "AbortError" });
  open[1].end("");
  expect(await staying).toBe(true);
});

test("private addresses and anything but a full URL are typed errors", async () => {
  const { target, gate } = await gateFor("", {
    allowPrivate: false,
    resolve: async () => [{ address: "127.0.0.1", family: 4 }],
  });
  for (const host of ["127.0.0.1", "localhost", "inside.test"]) {
    await expect(gate.allows(`http://${host}:${target.port}/`)).rejects.toMatchObject({ code: "private-address" });
  }
  await expect(gate.allows("/a")).rejects.toMatchObject({ code: "invalid-url" });
  expect(target.requests).toEqual([]);
});
