// Only loopback servers of the tests' own are ever the target. Other ranges go to the pure classifier.

import { auditSite, checkPages, checkSitemap, fetchRobots, testUrls } from "canicrawl/node";
import { expect, test } from "vitest";
import { isPublicAddress } from "../../src/net/address.ts";
import { ids, site } from "../support/fixtures.js";
import { html, redirect, sitemapIndex } from "../support/site.js";

const PRIVATE =
  "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.2.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::7f00:1 64:ff9b::a00:1 2002:7f00:1:: 2001::1 2001:db8::1 nonsense";

test("the classifier", () => {
  expect(PRIVATE.split(" ").filter(isPublicAddress)).toEqual([]);
  expect(["93.184.216.34", "172.32.0.1", "2606:4700::1", "64:ff9b::5db8:d822"].map(isPublicAddress)).toEqual([
    true,
    true,
    true,
    true,
  ]);
});

const resolve = async () => [{ address: "127.0.0.1", family: 4 }];

test.each([
  "127.0.0.1",
  "127.1",
  "0x7f000001",
  "2130706433",
  "[::ffff:127.0.0.1]",
  "localhost",
  "a.localhost.",
  "inside.test",
])("%s is refused", async (host) => {
  const target = await site();
  const url = `http://${host}:${target.port}/`;
  const options = { resolve };
  const calls = [
    fetchRobots(url, options),
    testUrls([url], options),
    checkPages([url], options),
    checkSitemap(url, options),
    auditSite(url, options),
  ];
  const codes = await Promise.all(calls.map((call) => call.catch(({ code }) => code)));
  expect(codes).toEqual(Array(5).fill("private-address"));
  expect(target.requests).toEqual([]);
});

test.each(["127.0.0.1", "inside.test"])("a permitted site cannot lead to %s", async (host) => {
  const inside = await site();
  const there = `http://${host}:${inside.port}`;
  const outside = await site({
    "/robots.txt": `Sitemap: ${there}/s.xml`,
    "/": html(`<link rel="canonical" href="${there}/c"><script src="${there}/a.js"></script>`),
    "/moved": redirect(there),
    "/refresh": html(`<meta http-equiv="refresh" content="0; url=${there}">`),
    "/index.xml": sitemapIndex([`${there}/s.xml`]),
  });
  const origin = `http://typed.test:${outside.port}`;
  const options = { resolve, allowPrivate: ["typed.test"] };

  const pages = await checkPages(
    ["/", "/moved", "/refresh"].map((path) => origin + path),
    options,
  );
  expect(pages.map(({ reason }) => reason)).toEqual(["canonicalised", "unreachable", "unreachable"]);
  const last = ["canonical-target-fails", ...(host === "127.0.0.1" ? ["local-resource"] : []), "resources-not-checked"];
  expect(ids(pages[0].findings).slice(-last.length)).toEqual(last);
  expect(await checkSitemap(`${origin}/index.xml`, options)).toMatchObject({
    complete: false,
    findings: expect.arrayContaining([expect.objectContaining({ id: "fetch-failed" })]),
  });
  expect(ids((await auditSite(origin, options)).findings)).toContain("fetch-failed");
  outside.routes["/robots.txt"] = redirect(`${there}/robots.txt`);
  expect((await fetchRobots(origin, options)).failure.code).toBe("private-address");
  expect(inside.requests).toEqual([]);
});
