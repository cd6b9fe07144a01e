// The page as the crawler sees it: after its scripts, under the crawler's name, and when it is missing.

import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkPages } from "canicrawl/node";
import { describe, expect, onTestFinished, test } from "vitest";
import { canicrawl, canicrawlJson, LOOPBACK_NAMES } from "../support/command.js";
import { folder, ids, server, site, star } from "../support/fixtures.js";
import { ADD_NOINDEX, checkPage, HAS_BROWSER, script, scripted, shell } from "../support/scripts.js";
import { html, NOINDEX, page, redirect } from "../support/site.js";

const SHELL = shell();

describe.runIf(HAS_BROWSER)("rendering", () => {
  test("the headers and footers of a list's entries are its content", async () => {
    const entry = (name) =>
      `<article><header><h2><a href="/">${name}</a></h2></header><footer>Posted in May, under Kettles and teapots</footer></article>`;
    const body = `<title>Posts</title><main>${entry("Lids")}${entry("Spouts")}${entry("Handles")}</main><script>1</script>`;
    const { origin } = await site({ "/": { ...html(), body } });
    expect(await checkPage([origin, "--render"])).toMatchObject({ basis: "rendered", uncertain: false });
  });

  test.each([
    ['new WebSocket("wss://feed.test/articles")', "", true],
    ["navigator.geolocation.getCurrentPosition(() => {})", "", true],
    ['new WebSocket("ws://localhost:1313/livereload")', "", false],
    ['new WebSocket("ws://localhost:5173/", "vite-hmr")', "", false],
    ['new WebSocket("wss://feed.test/chat")', "A kettle boils faster with its lid on. ".repeat(6), false],
  ])("a page with next to no text that waits for what crawlers lack is in doubt: %s", async (code, text, uncertain) => {
    const body = `<title>Kettles</title><main><h1>Kettles</h1><p>Stand by for the news. ${text}</p></main><script>${code}</script>`;
    const { origin } = await site({ "/": { ...html(), body } });
    expect(await checkPage([origin, "--render"])).toMatchObject({ basis: "rendered", uncertain });
  });

  test("what a script adds counts, a served noindex stands, and a blocked script is not run", async () => {
    const target = await site({
      "/robots.txt": star("Disallow: /blocked"),
      "/late": scripted(`setTimeout(() => ${ADD_NOINDEX}, 3000)`),
      "/removes": scripted('document.querySelector("[name=robots]").remove()', NOINDEX),
      "/moves": scripted('location.replace("/there")'),
      "/there": html(),
      "/canonical": scripted(
        `document.head.insertAdjacentHTML("beforeend", '<link rel=canonical href="{origin}/there">')`,
      ),
      "/kept": html('<script src="/hop.js"></script>'),
      "/hop.js": redirect("/blocked.js"),
      "/blocked.js": script(ADD_NOINDEX),
    });
    const urls = ["/late", "/removes", "/moves", "/canonical", "/kept"].map((path) => target.origin + path);
    const { results } = await canicrawlJson(["page", ...urls, "--render"]);
    expect(
      results.map(({ reason, redirected, basis, findings }) => [
        reason,
        redirected,
        basis,
        ids(findings).includes("changed-by-script"),
      ]),
    ).toEqual([
      ["noindex", false, "rendered", true],
      ["noindex", false, "rendered", true],
      ["ok", true, "rendered", true],
      ["canonicalised", false, "rendered", true],
      ["ok", false, "rendered", false],
    ]);
    expect([results[4].rendering.refused[0].outcome, target.hits("/blocked.js")]).toEqual(["blocked", 0]);
  });

  test("the page has no network of its own, sends no POST, and a header goes to one origin", async () => {
    const [inside, udp] = [await site(), createSocket("udp4")];
    let connections = 0;
    udp.on("message", () => connections++).bind(0, "127.0.0.1");
    await once(udp, "listening");
    onTestFinished(() => udp.close());
    const there = `127.0.0.1:${inside.port}`;
    const target = await site({
      "/": html(
        `<link rel=prefetch href="http://${there}/a"><link rel=preconnect href="http://${there}"><script src="/hop.js"></script>`,
        `<iframe src="http://${there}/b"></iframe><script>
          fetch("http://${there}/c"); navigator.sendBeacon("http://${there}/d"); fetch("/api", { method: "POST" }); open("http://${there}/e");
          new Worker(URL.createObjectURL(new Blob(['fetch("http://${there}/f"); new WebSocket("ws://${there}/g")'])));
          const peer = new frames[0].RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1:${udp.address().port}" }] });
          peer.createDataChannel("x"); peer.setLocalDescription();
        </script>`,
      ),
      "/hop.js": redirect(`http://${there}/h`),
    });
    const result = await checkPage([`http://typed.test:${target.port}/`, "--render", "--header", "X-Key: 1"], {
      env: LOOPBACK_NAMES,
    });
    expect([inside.requests, connections, target.hits("/api")]).toEqual([[], 0, 0]);
    expect([
      ids(result.findings).includes("post-withheld"),
      target.requests.every(({ headers }) => headers["x-key"]),
    ]).toEqual([true, true]);
  });

  test("the crawl follows rendered links, also in a shadow root, and a screenshot is saved", async () => {
    const app = `app.attachShadow({ mode: "open" }).innerHTML = "<h1>" + location.pathname + "</h1><a href='/two'>two</a>"`;
    const [{ origin }, cwd] = [await site({ "/": SHELL, "/two": SHELL, "/app.js": script(app) }), folder()];
    expect(await canicrawlJson(["audit", origin, "--render"])).toMatchObject({ checked: 2, scripts: { rendered: 2 } });
    const { rendering } = await checkPage([origin, "--render", "--screenshot", "a.png"], { cwd });
    expect([rendering.servedText, readFileSync(join(cwd, "a.png")).subarray(1, 4).toString()]).toEqual([0, "PNG"]);
  });

  test("a file, the library and a keyless server render only when asked", async () => {
    const cwd = folder({ "index.html": html('<script src="app.js"></script>').body, "app.js": ADD_NOINDEX });
    const { origin } = await site({ "/": scripted(ADD_NOINDEX) });
    const viaServer = async (...flags) =>
      (await (await server(["--allow-private", ...flags])).post("page", { url: origin })).json();
    const reasons = [
      await checkPage(["index.html"], { cwd }),
      await checkPage(["index.html", "--render"], { cwd }),
      ...(await checkPages([origin], { allowPrivate: true })),
      ...(await checkPages([origin], { allowPrivate: true, render: true })),
      await viaServer(),
      await viaServer("--render"),
    ].map(({ reason }) => reason);
    expect(reasons).toEqual(["ok", "noindex", "ok", "noindex", "ok", "noindex"]);
  });
});

test("a shell that was not rendered is no tick, and the headline says how to get a browser", async () => {
  const { origin } = await site({ "/": SHELL });
  const { stdout } = await canicrawl(["page", origin], { env: { CHROMIUM: "/nowhere" } });
  expect(stdout).toMatch(/^! Can perhaps be indexed.*Install Chrome/);
});

test("a rule on a crawler's name is found, for a typed URL and for an audit's home page", async () => {
  const firewall = ({ headers }, response) =>
    response.writeHead(/OAI-SearchBot.* canicrawl$/.test(headers["user-agent"]) ? 403 : 200).end(html().body);
  const target = await site({ "/robots.txt": "User-agent: GPTBot\nDisallow: /\n", "/": firewall });
  expect(await checkPage([target.origin, "--crawler", "OAI-SearchBot"])).toMatchObject({
    reason: "ok",
    uncertain: true,
  });
  expect((await checkPage([target.origin])).uncertain).toBe(false);
  const [finding] = (await canicrawlJson(["audit", target.origin])).findings;
  expect(finding.message).toMatch(/^robots.txt allows OAI-SearchBot, but .* answers 403 to its name/);
  expect(target.requests.filter(({ headers }) => headers["user-agent"].includes("GPTBot"))).toEqual([]);
});

test("a loop that sets a cookie says that crawlers send none", async () => {
  const { origin } = await site({ "/": { status: 302, headers: { location: "/", "set-cookie": "seen=secret" } } });
  const { stdout, results } = await canicrawlJson(["page", origin]);
  expect([results[0].summary, stdout.includes("secret")]).toEqual([expect.stringMatching(/send no cookies/), false]);
});

test.each([
  ["404 - Page not found", "Shop", true],
  ["Shop", "Oops! That page can’t be found.", true],
  ["Seite nicht gefunden | Shop", "Shop", true],
  ["404 Not Found - what it means", "What a 404 Not Found means", false],
  ["Lost and found", "Page not found errors, and how to fix them", false],
])("the title %j with the heading %j", async (title, heading, isSoft) => {
  const { origin } = await site({ "/": `<title>${title}</title><h1>${heading}</h1>` });
  expect(ids((await checkPages([origin], { allowPrivate: true }))[0].findings).includes("soft-404")).toBe(isSoft);
});

test("audit asks for a made-up URL, and marks the pages that match its answer", async () => {
  const target = await site({
    "/": page("home", ["/real", "/gone"]),
    "/real": page("real"),
    "/robots.txt": "",
    "*": page("Our other kettles"),
  });
  const { pages } = await canicrawlJson(["audit", target.origin]);
  expect(pages.map(({ siteFindings }) => siteFindings)).toEqual([[], [], ["soft-404"]]);
  target.routes["*"] = redirect("/");
  expect((await canicrawlJson(["audit", target.origin])).findings.map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/made-up URL redirects to the home/),
  );
});

test.runIf(HAS_BROWSER)("no rule for waste closes what a page's script or stylesheet asks for", async () => {
  const sorted = Array.from({ length: 20 }, (_, n) => `/shop?colour=${n}`);
  const links = sorted.map((path) => `<a href="${path}">colour</a>`).join("");
  const { origin } = await site({
    "/": html('<script>fetch("/api?id=1&colour=red")</script>', links),
    "/api?id=1&colour=red": "{}",
    ...Object.fromEntries(sorted.map((path) => [path, html('<meta name="robots" content="noindex">')])),
  });
  expect((await canicrawlJson(["audit", origin, "--render"])).suggestedRules).toEqual(["Disallow: /shop?"]);
});
