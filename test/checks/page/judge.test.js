import { checkPages } from "canicrawl/node";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseDirectiveList } from "../../../src/page/directive-list.ts";
import { parseLinkHeader } from "../../../src/page/link-header.ts";
import { deadOrigin, ids, site, star } from "../../support/fixtures.js";
import { auditOf } from "../../support/memory.js";
import { joined } from "../../support/model.js";
import { html, NOINDEX, redirect } from "../../support/site.js";

const options = { allowPrivate: true, timeout: 2 };
const meta = (content, name = "robots") => `<meta name="${name}" content="${content}">`;
const canonical = (href) => `<link rel="canonical" href="${href}">`;
const tagged = (...lines) =>
  html(
    "",
    "",
    lines.map((line) => ["x-robots-tag", line]),
  );

async function check(page, routes, crawler) {
  const target = await site({ "/p": page, "/other": html(), ...routes });
  const [result] = await checkPages([`${target.origin}/p`], { ...options, crawler });
  return { ...result, target };
}

test.each([
  ["a sound page", html(canonical("{origin}/p#top")), "ok", []],
  ["noindex in the body", html("", meta("NoIndex")), "noindex", []],
  ["none", html(meta("none", "googlebot")), "noindex", []],
  ["another crawler's tag", html(meta("noindex", "bingbot")), "ok", ["noindex-for-bing"]],
  ["max-image-preview: none", html(meta("max-image-preview:none")), "ok", []],
  ["a second header line", tagged("bingbot: nofollow", "noindex"), "noindex", []],
  ["a prefix that covers its list", tagged("bingbot: nofollow, noindex"), "ok", ["noindex-for-bing"]],
  ["a past date with a comma", tagged("unavailable_after: Friday, 05-Jan-18 10:00:00 PST"), "noindex", []],
  ["a rule after a date", tagged("unavailable_after: Mon, 5 Jan 2099 10:00 GMT, noindex"), "noindex", []],
  ["a date that is none", tagged("unavailable_after: 50"), "ok", ["invalid-directive"]],
  ["rules with no comma", html(meta("noindex nofollow")), "ok", ["directive-separator"]],
  ["noindex in noscript", html(`<noscript>${meta("noindex")}</noscript>`), "ok", ["noindex-in-noscript"]],
  ["noindex in a template", html(`<template><div>${meta("noindex")}</div></template>`), "ok", ["noindex-in-template"]],
  ["a tag for a list of crawlers", html(meta("noindex", "robots, googlebot")), "ok", ["unclear-addressee"]],
  [
    "XHTML with a self-closed script",
    {
      headers: { "content-type": "application/xhtml+xml" },
      body: html(`<script src="/a.js"/>${meta("noindex")}`).body,
    },
    "noindex",
    [],
  ],
  ["another canonical", html(canonical("{origin}/other")), "canonicalised", []],
  [
    "a Link header after a bare parameter",
    html("", "", [["link", "</f.woff2>; rel=preload; crossorigin, <{origin}/other>; rel=canonical"]]),
    "canonicalised",
    [],
  ],
  [
    "a canonical pushed out of the head",
    html(`<div></div>${canonical("{origin}/other")}`),
    "ok",
    ["canonical-outside-head"],
  ],
  [
    "two canonicals",
    html(canonical("{origin}/other"), "", [["link", "<{origin}/p>; rel=canonical"]]),
    "ok",
    ["canonical-conflict"],
  ],
  [
    "hreflang faults",
    html('<link rel="alternate" hreflang="en-UK" href="{origin}/other">'),
    "ok",
    ["hreflang-invalid", "hreflang-no-self"],
  ],
  [
    "sound hreflang",
    html(
      ["zh-Hant-TW", "x-default"].map((code) => `<link rel="alternate" hreflang="${code}" href="{origin}/p">`).join(""),
    ),
    "ok",
    [],
  ],
  [
    "no basics",
    { ...html(), body: "<p>Hello</p>" },
    "ok",
    ["missing-title", "missing-description", "missing-h1", "missing-lang", "missing-viewport"],
  ],
  [
    "an application shell",
    { ...html(), body: html().body.replace(/<body>.*/, '<body><div id="app"></div><script src="/a.js"></script>') },
    "ok",
    ["app-shell", "missing-h1"],
  ],
  ["noindex past the size limit", html("", `<!--${"x".repeat(2_200_000)}-->${meta("noindex")}`), "ok", ["too-large"]],
  ["nesting past the limit", html("", "<div>".repeat(5000)), "unreachable", ["html-too-complex"]],
  ["noindex before that", html(meta("noindex"), "<div>".repeat(5000)), "noindex", ["html-too-complex"]],
  ["a page that reloads itself", html('<meta http-equiv="refresh" content="300">'), "ok", []],
  ["a 410", { status: 410 }, "http-error", []],
  ["a redirect to nowhere", redirect("mailto:a@example.com"), "http-error", []],
  ["a redirect to itself", redirect("/p"), "redirect-loop", []],
])("%s", async (_, page, reason, findings) => {
  const result = await check(page);
  expect([result.reason, ids(result.findings)]).toEqual([reason, findings]);
});

test("tags combine for the crawler asked about, and the strictest limit holds", async () => {
  const page = html(meta("max-snippet:50") + meta("noindex", "msnbot"), "", [
    ["x-robots-tag", "googlebot: max-snippet: 20"],
  ]);
  expect((await check(page)).directives).toMatchObject({ noindex: null, maxSnippet: 20 });
  expect(await check(page, {}, "Bingbot")).toMatchObject({
    reason: "noindex",
    indexable: false,
    directives: { maxSnippet: 50 },
  });
});

test.each([
  ["text/html; charset=windows-1252", Buffer.from("<title>\x80 caf\xe9</title>", "latin1")],
  ["text/html", Buffer.from('<meta charset="iso-8859-1"><title>\x80 caf\xe9</title>', "latin1")],
  ["text/html; charset=utf-8", Buffer.from("\ufeff<title>€ café</title>", "utf16le")],
])("the declared encoding is used: %s", async (type, body) => {
  expect((await check({ headers: { "content-type": type }, body })).title).toBe("€ café");
});

test("a chain lists each hop with its kind", async () => {
  const result = await check(redirect("/b", 308), {
    "/b": redirect("/c", 307),
    "/c": html("", "", [["refresh", "0;url=/other"]]),
  });
  expect(result.hops.map(({ status, kind }) => [status, kind])).toEqual([
    [308, "permanent"],
    [307, "temporary"],
    [200, "refresh"],
    [200, null],
  ]);
  expect(result).toMatchObject({ reason: "ok", redirected: true, finalUrl: `${result.target.origin}/other` });
});

test("escapes are requested as written, so a redirect between spellings is no loop", async () => {
  expect(await check(redirect("/th%C3%A9"), { "/th%C3%A9": redirect("/th%c3%a9"), "/th%c3%a9": html() })).toMatchObject(
    { reason: "ok", hops: { length: 3 } },
  );
});

test("an eleventh redirect is too many", async () => {
  const result = await check(redirect("/1"), {
    "*": (request, response) => response.writeHead(301, { location: `${request.url}1` }).end(),
  });
  expect(result).toMatchObject({ reason: "too-many-redirects", finalUrl: null, hops: { length: 11 } });
});

test("each hop is judged by its own origin's file, and a blocked one is not fetched", async () => {
  const other = await site({ "/robots.txt": star("Disallow: /p") });
  expect(await check(redirect(`${other.origin}/p`))).toMatchObject({
    reason: "blocked-by-robots",
    indexable: null,
    finalUrl: `${other.origin}/p`,
  });
  expect(other.hits("/p")).toBe(0);
});

test("a blocked page is fetched once, to say that its noindex is hidden", async () => {
  const { reason, findings, target } = await check(html(meta("noindex")), { "/robots.txt": star("Disallow: /p") });
  expect([reason, ids(findings), target.hits("/p")]).toEqual(["blocked-by-robots", ["noindex-hidden-by-robots"], 1]);
});

test.each([
  ["blocked", { "/robots.txt": star("Disallow: /other") }],
  ["redirects", { "/other": redirect("/p") }],
  ["fails", { "/other": { status: 500 } }],
  ["noindex", { "/other": html(meta("noindex")) }],
])("a canonical's target: %s", async (kind, routes) => {
  expect(ids((await check(html(canonical("{origin}/other")), routes)).findings)).toEqual([`canonical-target-${kind}`]);
});

test("resources are judged by their own host's file, and preview images as the preview crawlers", async () => {
  const cdn = await site({ "/robots.txt": star("Disallow: /js/") });
  const head = `<script src="${cdn.origin}/js/a.js"></script><script src="/js/b.js"></script><meta property="og:image" content="/card.png">`;
  const { blockedResources, reason } = await check(html(head), {
    "/robots.txt": "User-agent: Twitterbot\n\nDisallow: /card",
  });
  expect(reason).toBe("ok");
  expect(blockedResources.map(({ kind, crawler, line }) => [kind, crawler, line])).toEqual([
    ["og:image", "Twitterbot", 3],
    ["script", "Googlebot", 2],
  ]);
});

test("a PDF is judged by its headers, without waiting for its body", async () => {
  const pdf = (_, response) =>
    response.writeHead(200, { "content-type": "application/pdf", "x-robots-tag": "noindex" }).write("%PDF");
  expect((await check(pdf)).reason).toBe("noindex");
});

test("a 403 for robots.txt is said to be a possible firewall", async () => {
  expect((await check(html(), { "/robots.txt": { status: 403 } })).findings[0].message).toMatch(/firewall/);
});

test("four requests at a time for a host, in order, and one failure loses nothing", async () => {
  let [open, most] = [0, 0];
  const slow = (_, response) => {
    most = Math.max(most, ++open);
    setTimeout(() => response.end(String(open--)), 40);
  };
  const target = await site({ "/robots.txt": "", "*": slow });
  const urls = [`${await deadOrigin()}/`, ...Array.from({ length: 20 }, (_, n) => `${target.origin}/${n}`)];
  const results = await checkPages(urls, options);
  expect(results.map(({ url, reason }) => [url, reason])).toEqual(
    urls.map((url, at) => [url, at ? "ok" : "unreachable"]),
  );
  expect([most, target.hits("/robots.txt")]).toEqual([4, 1]);
});

test("Retry-After is waited out", async () => {
  let notBefore;
  const busy = (_, response) => {
    notBefore ??= Date.now() + 990;
    response.writeHead(Date.now() < notBefore ? 429 : 200, { "retry-after": 1 }).end("<p>Here</p>");
  };
  const { reason, target } = await check(busy);
  expect([reason, target.hits("/p")]).toEqual(["ok", 2]);
});

describe("header parsers", () => {
  const noise = joined([...' ,;:<>"\\=', "noindex", "rel", "max-snippet", "unavailable_after", "Mon", "4", "bot"], 25);

  test("no noise before it hides a noindex", () => {
    fc.assert(
      fc.property(
        noise,
        (text) => void expect(parseDirectiveList(`${text}, noindex`, { addressed: true }).at(-1).name).toBe("noindex"),
      ),
    );
  });

  test("no noise after it changes a link, and nothing in quotes starts one", () => {
    fc.assert(
      fc.property(noise, noise, (title, rest) => {
        const [link] = parseLinkHeader(`</a,b>; title="${title.replace(/["\\]/g, "\\$&")}"; rel=canonical, ${rest}`);
        expect([link.href, link.rels, link.parameters.get("title")]).toEqual(["/a,b", ["canonical"], title]);
      }),
    );
  });
});

test("a generator's alias page, with its noindex and its canonical, is a plain redirect", async () => {
  const alias = `${NOINDEX}<link rel="canonical" href="/new"><meta http-equiv="refresh" content="0; url=/new">`;
  const { findings } = await auditOf({
    "/": html("", '<a href="/old">old</a>'),
    "/old": html(alias),
    "/new": html("", "New"),
  });
  expect(ids(findings)).not.toContain("noindex-on-redirect");
});
