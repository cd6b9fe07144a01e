import { createSocket } from "node:dgram";
import { once } from "node:events";
import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { withoutAddresses } from "../../../src/access-log/mask.ts";
import { loggedTime } from "../../../src/access-log/time.ts";
import { Counter } from "../../../src/core/counter.ts";
import { chunksOf } from "../../../src/core/streams.ts";
import { claimedCrawler } from "../../../src/crawlers/claim.ts";
import { runJob } from "../../../src/jobs/job.ts";
import { logsJob } from "../../../src/jobs/logs/job.ts";
import { createClient } from "../../../src/net/client.ts";
import { createResolver } from "../../../src/net/resolver.ts";
import { checkLogs } from "../../../src/node.ts";
import { Web } from "../../../src/site/web.ts";
import { addressList, combined, from } from "../../support/logs.js";
import { startSite } from "../../support/site.js";

const GOOGLE = "/static/crawling/ipranges/";
const LISTS = {
  [`${GOOGLE}common-crawlers.json`]: addressList("198.51.100.0/28", "2001:db8:1::/48"),
  [`${GOOGLE}user-triggered-fetchers.json`]: addressList("198.51.100.128/25"),
  "/chatgpt-user.json": addressList("198.51.100.16/28"),
  "/searchbot.json": addressList("198.51.100.32/28"),
  "/gptbot.json": addressList("198.51.100.48/28", "198.51.100.64/28").slice(0, -40),
  "/amazonbot/ip-addresses/": `<p>Ours:</p><code>${addressList("198.51.100.80").replaceAll('"', "&quot;")}</code>`,
  "/toolbox/bingbot.json": { status: 500 },
};
const DNS = {
  "198.51.100.90": ["a.spider.yandex.com"],
  "a.spider.yandex.com": ["198.51.100.90"],
  "203.0.113.1": ["a.spider.yandex.com"],
  "203.0.113.2": ["a.notyandex.com"],
  "a.notyandex.com": ["203.0.113.2"],
  "198.51.100.91": ["a.crawl.baidu.com"],
  "yandex.ru": ["198.51.100.200"],
  "baidu.com": ["198.51.100.201"],
};
const look = async (key) => (key === "203.0.113.4" ? Promise.reject(new Error("timeout")) : (DNS[key] ?? []));
const file = (name, text) => ({ name, open: () => chunksOf(Buffer.from(text)) });

/** Every operator's list is asked of one loopback server. */
async function verified(lines) {
  const site = await startSite(LISTS);
  const client = createClient({ allowPrivate: true });
  onTestFinished(site.close);
  const web = new Web({ fetcher: (url, read) => client.fetcher(new URL(url.pathname, site.origin), read) });
  const input = { files: [file("log", lines.join(""))], robots: file("robots.txt", "User-agent: *\nDisallow: /") };
  return {
    site,
    ...(await runJob(logsJob, { ...input, verify: true, resolver: { names: look, addresses: look } }, { web })),
  };
}

test.each([
  ["Googlebot", "198.51.100.1", "verified"],
  ["Googlebot", "::ffff:198.51.100.1", "verified"],
  ["Googlebot-Image", "2001:db8:1::5", "verified"],
  ["Googlebot", "198.51.100.16", "impostor"],
  ["Googlebot", "198.51.100.130", "impostor"],
  ["Googlebot", "10.0.0.1", /proxy/],
  ["Googlebot", "162.158.0.1", /proxy/],
  ["Googlebot", "crawl.googlebot.com", /no address/],
  ["Feedfetcher-Google", "198.51.100.130", "verified"],
  ["Feedfetcher-Google", "203.0.113.1", /could not be had/],
  ["ChatGPT-User", "198.51.100.17", "verified"],
  ["ChatGPT-User", "203.0.113.1", /user's machine/],
  ["GPTBot", "198.51.100.65", /no whole list/],
  ["Bingbot", "203.0.113.1", /answered 500/],
  ["Amazonbot", "198.51.100.80", "verified"],
  ["Amazonbot", "198.51.100.81", "impostor"],
  ["YandexBot", "198.51.100.90", "verified"],
  ["YandexBot", "203.0.113.1", "impostor"],
  ["YandexBot", "203.0.113.2", "impostor"],
  ["YandexBot", "203.0.113.3", "impostor"],
  ["YandexBot", "203.0.113.4", /DNS gave no answer/],
  ["Baiduspider", "198.51.100.91", /do not lead back/],
  ["PetalBot", "203.0.113.3", /no answer for petalsearch.com/],
  ["Bytespider", "203.0.113.3", /no way/],
])("%s from %s: %s", async (name, address, right) => {
  const { crawlers } = await verified([from(name, "/a", { address })]);
  const expected = {
    verified: { requests: 1, disallowed: expect.any(Number), impostors: 0, verification: { verified: 1 } },
    impostor: {
      requests: 0,
      disallowed: 0,
      impostors: 1,
      verification: { impostorAddresses: [{ address, requests: 1 }] },
    },
  }[right] ?? { requests: 1, impostors: null, verification: { unverified: 1, why: expect.stringMatching(right) } };
  expect(crawlers).toMatchObject([{ name, ...expected }]);
});

test("a log with only an unknown proxy's address has no impostors, until one claim passes", async () => {
  const proxied = [
    from("Googlebot", "/a", { address: "203.0.113.7" }),
    combined("/a", { agent: "Firefox/140", address: "203.0.113.7" }),
  ];
  expect((await verified(proxied)).crawlers).toMatchObject([{ requests: 1, disallowed: 1, impostors: null }]);
  const { crawlers, site } = await verified([...proxied, from("Googlebot-Image", "/a", { address: "198.51.100.1" })]);
  expect(crawlers.map(({ impostors }) => impostors)).toEqual([0, 1]);
  expect(site.requests.map(({ url }) => url)).toEqual(["/robots.txt", `${GOOGLE}common-crawlers.json`]);
});

test("the resolver tells no such name from no answer", async () => {
  const asked = [];
  const server = createSocket("udp4").on("message", (query, { port }) => {
    asked.push(
      query
        .toString("latin1", 12)
        .match(/[\w-]+/g)
        .join("."),
    );
    // The question again, marked as an answer with the code for no such name, or for a failure.
    query.writeUInt16BE(asked.length === 1 ? 0x8183 : 0x8182, 2);
    server.send(query, port, "127.0.0.1");
  });
  await once(server.bind(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const resolver = createResolver([`127.0.0.1:${server.address().port}`]);
  expect(await resolver.names("192.0.2.1")).toEqual([]);
  await expect(resolver.names("2001:db8::1")).rejects.toThrow();
  expect(asked.slice(0, 2)).toEqual(["1.2.0.192.in-addr.arpa", `1.${"0.".repeat(23)}8.b.d.0.1.0.0.2.ip6.arpa`]);
});

test("checkLogs reads streams", async () => {
  const site = await startSite({ "/robots.txt": "User-agent: *\nDisallow: /a" });
  onTestFinished(site.close);
  const report = await checkLogs([Readable.from([Buffer.from(from("GPTBot", "/a"))])], site.origin, {
    allowPrivate: true,
  });
  expect(report).toMatchObject({ outcome: "found", crawlers: [{ name: "GPTBot", disallowed: 1 }] });
  await expect(checkLogs(["access.log"], site.origin)).rejects.toMatchObject({ code: "invalid-input" });
});

test.each([
  [
    "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm) Chrome/116.0 Safari/537.36",
    "Bingbot",
  ],
  ["meta-externalagent/1.1 (+https://developers.facebook.com/docs/sharing/webmasters/crawler)", "Meta-ExternalAgent"],
  ["Mediapartners-Google", "Mediapartners-Google"],
  ["TelegramBot (like TwitterBot)", "TelegramBot"],
  ["Sogou web spider/4.0(+http://www.sogou.com/docs/help/webmasters.htm#07)", "Sogou web spider"],
  ["Mozilla/5.0 (Linux; Android 10; CUBOT_X30) AppleWebKit/537.36 Chrome/120.0 Mobile Safari/537.36", undefined],
  ["curl/8.5.0", undefined],
  ["", undefined],
])("%s claims %s", (agent, name) => expect(claimedCrawler(agent)?.name).toBe(name));

test("every way to write a time gives the same second", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1.1e9, max: 2e9 }), (seconds) => {
      const date = new Date(seconds * 1000);
      const [, day, month, year, time] = new Date((seconds - 12_600) * 1000).toUTCString().split(" ");
      const iso = date.toISOString();
      const forms = [
        `${day}/${month}/${year}:${time} -0330`,
        iso,
        iso.slice(0, 19).replace("T", " "),
        date.toUTCString(),
        `${seconds}.81`,
        `${seconds}123456789`,
      ];
      expect(forms.map(loggedTime)).toEqual(forms.map(() => seconds * 1000));
    }),
  );
});

test("no address survives masking, wherever it stands", () => {
  fc.assert(
    fc.property(fc.oneof(fc.ipV4(), fc.ipV6()), fc.string(), fc.nat(320), (address, after, indent) => {
      expect(withoutAddresses(`${"x".repeat(indent)} ${address} ${after}`).slice(indent + 1, indent + 2)).toMatch(
        /^\*?$/,
      );
    }),
  );
});

test("a counter keeps common keys among any number of rare ones", () => {
  const counter = new Counter(100);
  for (let n = 0; n < 10_000; n++) counter.add(n % 10 ? `rare ${n}` : "common");
  expect([counter.top(1), counter.top().length <= 100, counter.isExact]).toEqual([[["common", 1000]], true, false]);
});
