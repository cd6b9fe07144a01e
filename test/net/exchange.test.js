import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { readUpTo } from "../../src/core/streams.ts";
import { withClient } from "../../src/net/client.ts";
import { site } from "../support/fixtures.js";

async function fetched(route, read) {
  const { origin } = await site({ "/": route });
  return withClient({ allowPrivate: true }, ({ fetcher }) => fetcher(new URL(origin), read));
}

const whole = async ({ status, body }) => [status, (await readUpTo(body, Infinity)).bytes.length];

test("early hints are not taken for the answer", async () => {
  const hinting = async (_, response) => {
    response.writeEarlyHints({ link: "</a.css>; rel=preload; as=style" });
    await sleep(20);
    response.writeHead(404).end("gone");
  };
  expect(await fetched(hinting, whole)).toEqual([404, 4]);
});

test("a body that is not being read is not downloaded, and then arrives whole", async () => {
  const bytes = 64 * 1024 * 1024;
  let isSent = false;
  const large = (_, response) => response.end(Buffer.alloc(bytes), () => (isSent = true));
  const lateReader = async (reply) => {
    await sleep(200);
    return [isSent, ...(await whole(reply))];
  };
  expect(await fetched(large, lateReader)).toEqual([false, 200, bytes]);
});

test("a body that is cut short is a failure, even if the cut came before it was read", async () => {
  const cut = (request, response) =>
    response.writeHead(200, { "content-length": 100 }).write("half", () => request.destroy());
  await expect(fetched(cut, (reply) => sleep(50).then(() => whole(reply)))).rejects.toMatchObject({
    code: "unreachable",
  });
});

test("a connection that closes before any answer, as at a server's reload, is tried once more", async () => {
  const closing = (times) => (request, response) => (times-- > 0 ? request.socket.destroy() : response.end("here"));
  expect(await fetched(closing(1), whole)).toEqual([200, 4]);
  await expect(fetched(closing(2), whole)).rejects.toThrow(/the connection closed/);
});
