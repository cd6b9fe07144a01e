// The same pages through the command and through plain Chromium, which must agree on robots tags, canonical, title
// and links.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import pMap from "p-map";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { buildApp, kettleApi } from "../support/apps.js";
import { launchChromium } from "../support/chromium.js";
import { canicrawlJson } from "../support/command.js";
import { folder, site } from "../support/fixtures.js";
import { checkPage, HAS_BROWSER, script, scripted } from "../support/scripts.js";
import { html, redirect, urlset } from "../support/site.js";

let chromium;

/** `title` is what the page should end with, so that two browsers that both fail do not pass. */
async function inChromium(url, title) {
  const context = await chromium.newContext({ viewport: { width: 412, height: 12_000 }, isMobile: true });
  const page = await context.newPage();
  await page.goto(url, { waitUntil: "commit" });
  const isReady = (wanted) => document.title === wanted && document.querySelector("h1");
  await page.waitForFunction(isReady, title);
  const seen = await page.evaluate(() => ({
    title: document.title,
    robots: [...document.querySelectorAll("meta[name=robots]")].map(({ content }) => content),
    canonical: document.querySelector("link[rel=canonical]")?.href,
    links: [...document.querySelectorAll("a[href]")].map(({ href }) => href),
  }));
  await context.close();
  return seen;
}

/** A snapshot holds each rendered document. */
async function inCanicrawl(target, paths) {
  const cwd = folder();
  target.routes["/sitemap.xml"] = urlset(paths.map((path) => target.origin + path));
  await canicrawlJson(["audit", target.origin, "--render", "--save", "s.gz"], { cwd });
  const records = gunzipSync(readFileSync(join(cwd, "s.gz")))
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return paths.map((path) => {
    const url = target.origin + path;
    const { titles, metas, links, anchors } = records.find(({ type, key }) => type === "render" && key === url).facts
      .document;
    const canonical = links.find(({ rels }) => rels.includes("canonical"));
    return {
      title: titles[0].text,
      robots: metas.filter(({ name }) => name === "robots").map(({ content }) => content),
      canonical: canonical && new URL(canonical.href, url).href,
      links: anchors.map(([href]) => new URL(href, url).href),
    };
  });
}

async function expectParity(target, titles) {
  const paths = Object.keys(titles);
  const plain = await pMap(paths, (path) => inChromium(target.origin + path, titles[path]), { concurrency: 4 });
  const byPath = (seen) => Object.fromEntries(paths.map((path, at) => [path, seen[at]]));
  expect(byPath(await inCanicrawl(target, paths))).toEqual(byPath(plain));
}

/** A page whose title becomes what `expression` resolves to, or "failed". */
function titled(expression, { body = "", headers } = {}) {
  const code = `(async () => ${expression})().catch(() => "failed").then((title) => { document.title = title; })`;
  return html("", `${body}<script>${code}</script>`, headers);
}

const text = (request) => `(await fetch(${request})).text()`;
const later = (start) => `new Promise((done) => { ${start} })`;
const echo = (name) => (request, response) =>
  response.writeHead(200, { "access-control-allow-origin": "*" }).end(request.headers[name] ?? "none");

describe.runIf(HAS_BROWSER)("plain Chromium agrees", { timeout: 180_000 }, () => {
  beforeAll(async () => {
    chromium = await launchChromium();
  });
  afterAll(() => chromium.close());

  test("on requests", async () => {
    const [api, closed] = [await site(kettleApi()), await site({ "/data": "secret", "/origin": echo("origin") })];
    const key = '{ headers: { accept: "application/json", "x-api-key": "public" } }';
    let tries = 0;
    const target = await site({
      "/no-cors": titled(text(`"${closed.origin}/data"`)),
      "/preflight": titled(`(await (await fetch("${api.origin}/kettles/1", ${key})).json()).name`),
      "/preflight-refused": titled(text(`"${api.origin}/kettles/1", { headers: { "x-other": "1" } }`)),
      "/origin": titled(`(await ${text(`"${closed.origin}/origin"`)}) === location.origin`),
      "/cookie": titled(text('"/echo-cookie"'), { headers: [["set-cookie", "visit=1; HttpOnly"]] }),
      "/echo-cookie": echo("cookie"),
      "/header": titled('(await fetch("/packed", { method: "HEAD" })).headers.get("x-total")'),
      "/gzip": titled(text('"/packed"')),
      "/packed": { headers: { "x-total": "7", "content-encoding": "gzip" }, body: gzipSync("unpacked") },
      "/negotiated": (request, response) =>
        request.headers.accept === "application/json"
          ? response.end("as JSON")
          : response.writeHead(200, { "content-type": "text/html" }).end(titled(text(`"", ${key}`)).body),
      "/retries": titled(`(await fetch("/flaky"), ${text('"/flaky"')})`),
      "/flaky": (_, response) => response.writeHead(tries++ % 2 ? 200 : 500).end(tries % 2 ? "first" : "second"),
      "/moved-module": titled('(await import("/latest.js")).version'),
      "/latest.js": redirect("/v2/main.js", 302),
      "/v2/main.js": script('export { version } from "./part.js"'),
      "/v2/part.js": script('export const version = "two"'),
    });
    await expectParity(target, {
      "/no-cors": "failed",
      "/preflight": "Kettle 1",
      "/preflight-refused": "failed",
      "/origin": "true",
      "/cookie": "visit=1",
      "/header": "7",
      "/gzip": "unpacked",
      "/negotiated": "as JSON",
      "/retries": "second",
      "/moved-module": "two",
    });
  });

  test("on what a page waits for", async () => {
    const tell = (port) => `fetch("/word").then((answer) => answer.text()).then((word) => ${port}(word))`;
    const other = await site({ "/frame": scripted(tell('((word) => parent.postMessage(word, "*"))')), "/word": "far" });
    const target = await site({
      "/word": "near",
      "/lazy": titled(
        later('new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && done("seen")).observe(below)'),
        { body: '<div style="height: 6000px"></div><p id="below">More</p>' },
      ),
      "/timers": titled(`(await ${later("setTimeout(done, 2000)")}, ${text('"/word"')})`),
      "/debounce": titled(
        later(
          'const end = Date.now() + 1500; const poll = () => Date.now() < end ? setTimeout(poll, 20) : done("due"); poll()',
        ),
      ),
      "/slow": titled(text('"/late", { signal: AbortSignal.timeout(4000) }')),
      "/late": (_, response) => setTimeout(() => response.end("in time"), 700),
      "/image": titled(later('Object.assign(new Image(), { src: "/a.svg", onload: () => done("loaded") })')),
      "/a.svg": { headers: { "content-type": "image/svg+xml" }, body: '<svg xmlns="http://www.w3.org/2000/svg"/>' },
      "/worker": titled(later('new Worker("/worker.js").onmessage = ({ data }) => done(data)')),
      "/worker.js": script(tell("postMessage")),
      "/shared": titled(later('new SharedWorker("/shared.js").port.onmessage = ({ data }) => done(data)')),
      "/shared.js": script(`onconnect = ({ ports }) => ${tell("ports[0].postMessage")}`),
      "/framed": titled(later("onmessage = ({ data }) => done(data)"), {
        body: `<iframe src="${other.origin}/frame"></iframe>`,
      }),
      "/dialog": titled('confirm("Sure?")'),
      "/reloads": scripted(
        'if (sessionStorage.seen) document.title = "again"; else { sessionStorage.seen = 1; location.reload(); }',
      ),
      "/routed": scripted(
        `history.replaceState(null, "", "/en/shop/"); document.title = "routed";
        document.body.insertAdjacentHTML("beforeend", '<a href="cart">Cart</a>')`,
      ),
    });
    await expectParity(target, {
      "/lazy": "seen",
      "/timers": "near",
      "/debounce": "due",
      "/slow": "in time",
      "/image": "loaded",
      "/worker": "near",
      "/shared": "near",
      "/framed": "far",
      "/dialog": "false",
      "/reloads": "again",
      "/routed": "routed",
    });
  });

  test.each(["vue", "react"])("on a %s app with split chunks and an API on another origin", async (framework) => {
    const target = await site(await buildApp(framework, (await site(kettleApi())).origin));
    await expectParity(target, { "/": "App", "/kettles/1": "Kettle 1", "/kettles/9": "Sold out" });
  });
});

describe.runIf(HAS_BROWSER)("the browser", () => {
  test("takes a navigation for a redirect, and a change of the address bar for none", async () => {
    const { origin } = await site({
      "/q": scripted('location.replace("/q?login=1")'),
      "/q?login=1": html(),
      "/bar": scripted('history.replaceState(null, "", "/nowhere")'),
      "/hash": scripted('location.hash = "top"'),
      "/forever": scripted("location.reload()"),
    });
    const urls = ["/q", "/bar", "/hash", "/forever"].map((path) => origin + path);
    const { results } = await canicrawlJson(["page", ...urls, "--render"]);
    expect(results.map(({ finalUrl, reason }) => [finalUrl, reason])).toEqual(
      [`${origin}/q?login=1`, ...urls.slice(1)].map((url) => [url, "ok"]),
    );
  });

  test("has neither the user's language nor their time zone", async () => {
    const settings = "[navigator.languages, (1234.5).toLocaleString(), new Date(0).getTimezoneOffset()].join(' ')";
    const target = await site({
      "/": titled(`${settings} + " " + await ${text('"/language"')}`),
      "/language": echo("accept-language"),
    });
    const env = { TZ: "Asia/Tokyo", LANG: "de_DE.UTF-8", LANGUAGE: "de", LC_ALL: "de_DE.UTF-8" };
    expect((await checkPage([target.origin, "--render"], { env })).title).toBe("en-US 1,234.5 0 none");
  });

  test.each(["the address", "the preview"])("renders a preview whose API lets only %s read it", async (reader) => {
    const address = "https://shop.test";
    const api = await site(kettleApi({ allows: (origin) => (origin === address) === (reader === "the address") }));
    const preview = await site(await buildApp("vue", api.origin));
    preview.routes["*"].body = preview.routes["*"].body.replace("/assets/", "{origin}/assets/");
    const { pages } = await canicrawlJson(["audit", preview.origin, "--as", address, "--render"]);
    expect(pages.map(({ title }) => title)).toEqual(["App", "Kettle 1", "Kettle 2"]);
  });
});
