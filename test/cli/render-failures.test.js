// What is said of a page whose scripts fail.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildApp, kettleApi } from "../support/apps.js";
import { canicrawl, canicrawlJson } from "../support/command.js";
import { deadOrigin, expectRefusal, folder, ids, site, star } from "../support/fixtures.js";
import { ADD_NOINDEX, checkPage, HAS_BROWSER, script, scripted, shell } from "../support/scripts.js";
import { html, page } from "../support/site.js";

const ARTICLE = `<p>${"Descale a kettle with vinegar, and rinse it twice. ".repeat(12)}</p>`;
const DRAW = 'app.innerHTML = "<h1>Kettles</h1><p>They boil water.</p>"';
const app = (code, inside = "") =>
  shell(`<nav><a href="/">Home</a></nav><h1>Shop</h1><div id="app">${inside}</div><script>${code}</script>`);
const part = (code) => html("", `<div id="list"></div><script>${code}</script>`);
const bare = (code) => shell(`<div id="app"></div><script>${code}</script>`);

/** The verdict of each path, with its findings about scripts. */
async function verdicts({ origin }, paths, flags = []) {
  const { results } = await canicrawlJson(["page", ...paths.map((path) => origin + path), "--render", ...flags]);
  const brief = ({ reason, uncertain, findings }) =>
    [
      uncertain ? `${reason}?` : reason,
      ...findings.flatMap(({ id, severity }) => (severity !== "note" ? id : id === "script-error" ? "note" : [])),
    ].join(" ");
  return { results, briefs: Object.fromEntries(results.map((result, at) => [paths[at], brief(result)])) };
}

async function expectVerdicts(cases, routes = {}) {
  const pages = Object.entries(cases);
  const target = await site({ ...routes, ...Object.fromEntries(pages.map(([path, [page]]) => [path, page])) });
  const { briefs, results } = await verdicts(target, Object.keys(cases));
  expect(briefs).toEqual(Object.fromEntries(pages.map(([path, [, brief]]) => [path, brief])));
  for (const [at, [, [, , message]]] of pages.entries())
    if (message) expect(results[at].findings.map((finding) => finding.message).join("\n")).toMatch(message);
}

test("a snapshot from before errors were recorded opens, and its blank page is known for one", async () => {
  const { pages } = await canicrawlJson(["audit", "test/stored/snapshot-v1-rendered.jsonl.gz"]);
  expect(pages.map(({ reason, basis, uncertain }) => [reason, basis, uncertain])).toEqual([
    ["ok", "rendered", false],
    ["blank", "rendered", false],
  ]);
});

test.each([
  ["", true],
  ["<p>Loading...</p>", true],
  ["<h1>Log in</h1>", false],
  ["<form><input></form>", false],
  ["<p>Our shop opens again in May.</p>", false],
])("a page with a menu, a footer and %j in its main element is a shell: %s", async (inside, isShell) => {
  const { origin } = await site({
    "/": shell(`<nav><a href="/">Home</a></nav><main>${inside}</main><footer>${ARTICLE}</footer><script></script>`),
  });
  expect(ids((await checkPage([origin, "--crawler", "GPTBot"])).findings).includes("app-shell")).toBe(isShell);
});

describe.runIf(HAS_BROWSER)("scripts that fail", { timeout: 120_000 }, () => {
  test("a page that they ruin gets no tick, and the error and the request are named", async () => {
    const other = await site({ "/closed": "[]" });
    await expectVerdicts(
      {
        "/wiped": [
          html(
            "",
            `${ARTICLE}<script>document.body.innerHTML = "<h1>Kettles</h1>"; throw new TypeError("no cart")</script>`,
          ),
          "ok? script-error",
          /"TypeError: no cart".*replaced/,
        ],
        "/500": [
          scripted(
            'import("/chunk.js").catch(() => { document.body.innerHTML = "<h1>500</h1>"; document.title = 500 })',
          ),
          "ok? script-error",
          /chunk\.js.*404.*"500"/,
        ],
        "/loading": [
          app("setTimeout(() => null.draw(), 2000)", "Loading…"),
          "ok? script-error",
          /reading 'draw'.*"Loading…"/,
        ],
        "/spinner": [
          app(`fetch("/api").then((got) => got.ok && (${DRAW}))`, '<div class="spinner"></div>'),
          "ok? script-error",
          /api.*503/,
        ],
        "/cors": [
          app(`fetch("${other.origin}/closed").then(() => ${DRAW}, () => {})`, "Loading..."),
          "ok? script-error",
          /closed.*CORS/,
        ],
        "/cdn": [
          app(`document.write('<script src="${other.origin}/gone.js"><\\/script>')`),
          "ok? script-error",
          /gone\.js.*404/,
        ],
        "/caught": [
          app('console.error(new RangeError("bad price")); app.textContent = "Something went wrong."'),
          "ok? script-error",
          /RangeError: bad price/,
        ],
        "/part": [html("", `${ARTICLE}<p>Loading…</p><script>null.draw()</script>`), "ok? script-error"],
        "/noindex": [scripted(`fetch("/api").then(() => ${ADD_NOINDEX})`), "noindex script-error changed-by-script"],
        "/unfilled": [part("undefined.map()"), "ok? script-error"],
        "/no-data": [
          part('fetch("/gone.json").then((got) => got.json()).catch(() => { list.textContent = "No results" })'),
          "ok? script-error",
          /gone\.json/,
        ],
        "/policy": [
          html(
            '<meta http-equiv="Content-Security-Policy" content="connect-src \'none\'">',
            '<script>fetch("/data").catch(() => {})</script>',
          ),
          "ok? script-error",
          /data.*Content-Security-Policy/,
        ],
        "/cloaked": [
          html("<style>body { display: none }</style>", `${ARTICLE}<script>null.show()</script>`),
          "ok? script-error",
          /none of its text/,
        ],
        "/login": [
          scripted('fetch("/me").then(() => history.replaceState(null, "", "/sign-in"))'),
          "ok? script-error",
          /sign-in/,
        ],
        "/template": [app("null.mount()", "{{ kettle.name }}"), "ok? script-error", /kettle\.name/],
        "/main": [
          shell(`<main><h1></h1><button>Buy</button></main><div>${ARTICLE}</div><script>null.draw()</script>`),
          "ok? script-error",
        ],
        "/footer": [
          html("", `<div id="list"></div><div class="footer">${ARTICLE}</div><script>null.draw()</script>`),
          "ok? script-error",
        ],
        "/reloads": [scripted("location.reload()"), "ok? render-incomplete", /without end/],
        "/crash-screen": [
          app(`const error = new TypeError("no items"); console.error("Caught:", error);
            app.innerHTML = "<h2>Unexpected Application Error!</h2><pre>" + "TypeError\\n    at draw (app.js:1:2)".repeat(40) + "</pre>"`),
          "ok? script-error",
          /no items/,
        ],
        "/shell-for-data": [
          app(
            'fetch("/shell.json").then((got) => got.json()).catch(() => app.append("We couldn’t load the kettles."))',
          ),
          "ok? script-error",
          /a page, not data/,
        ],
        "/island": [html("", "<ul></ul><script>null.draw()</script>"), "ok? script-error"],
        "/wrong-type": [
          html("", `${ARTICLE}<p>Loading kettles…</p><script type="module" src="/plain.js"></script>`),
          "ok? script-error",
          /MIME type.*plain\.js/,
        ],
        "/kept": [
          html("", `${ARTICLE}<p>Loading…</p><script>fetch("/private").catch(() => {})</script>`),
          "ok? app-shell blocked-request",
        ],
        "/no-main": [
          shell(
            `<header><h1>Shop</h1></header><footer>${ARTICLE}</footer><script>console.error(new TypeError("no items"))</script>`,
          ),
          "ok? script-error",
          /no items/,
        ],
        "/kept-data": [scripted('fetch("/private")'), "ok? script-error blocked-request"],
        "/skip-link": [
          shell(
            `<a href="#top">Skip to content</a><div hidden><h1>Kettles</h1>${ARTICLE}</div><script>jQuery()</script>`,
          ),
          "ok? script-error",
        ],
        "/long-spinner": [
          html("", `${ARTICLE}<div class="spinner"></div><script>fetch("/api")</script>`),
          "ok? script-error",
        ],
        "/silent": [app("", "Loading…"), "ok? app-shell", /"Loading…"/],
        "/emptied": [
          html("", `${ARTICLE}<script>document.body.innerHTML = "<h1>Kettles</h1>"</script>`),
          "ok? changed-by-script",
        ],
      },
      {
        "/api": { status: 503 },
        "/me": { status: 401 },
        "/shell.json": shell(),
        "/plain.js": { headers: { "content-type": "text/plain" } },
        "/robots.txt": star("Disallow: /private"),
      },
    );
  });

  test("a page that is unharmed keeps its tick", async () => {
    const [dead, framed] = [await deadOrigin(), await site({ "/": scripted('throw new Error("in a frame")') })];
    await expectVerdicts(
      {
        "/throws": [scripted('throw new Error("no tracker")'), "ok note", /no tracker/],
        "/handled": [scripted("const late = Promise.reject(1); setTimeout(() => late.catch(() => {}), 500)"), "ok"],
        "/logs": [scripted('console.error("only a remark"); navigator.serviceWorker.register("/sw.js")'), "ok"],
        "/tracker": [html(`<script src="${dead}/t.js"></script>`, `${ARTICLE}<p>Loading comments…</p>`), "ok"],
        "/overlay": [app(`${DRAW}; document.body.insertAdjacentHTML("beforeend", "<p hidden>Loading…</p>")`), "ok"],
        "/frame": [html("", `<iframe src="${framed.origin}"></iframe>`), "ok"],
        "/closed": [bare('app.attachShadow({ mode: "closed" }).innerHTML = "<h1>Kettles</h1>"'), "ok"],
        "/about-loading": [
          html("", `<h2>Loading</h2><div class="spinner"></div>${ARTICLE.slice(0, 200)}<script></script>`),
          "ok",
        ],
        "/portal": [part(`fetch("${dead}/t").catch(() => {})`), "ok"],
        "/reviews": [html("", `${ARTICLE}<script>fetch("/reviews.json")</script>`), "ok note", /reviews\.json.*500/],
        "/workers": [
          bare(`const start = () => new Promise((done) => { new Worker(URL.createObjectURL(new Blob(["postMessage(1)"]))).onmessage = done; });
          start().then(start).then(start).then(start).then(start).then(() => ${DRAW})`),
          "ok",
        ],
        "/hero": [shell(`<header><h1>Kettles</h1>${ARTICLE}</header><script></script>`), "ok"],
        "/titled": [
          shell(`<h1>Something went wrong with my kettle</h1><h2>Loading</h2>${ARTICLE}<script>gtag()</script>`),
          "ok note",
        ],
        "/short": [shell("<h1>Loading</h1><p>Call load().</p><script></script>"), "ok"],
        "/folded": [html("", `<h2>Why?</h2><div hidden>${ARTICLE.repeat(3)}</div><script>gtag()</script>`), "ok note"],
        "/ornament": [html("", `${ARTICLE}<div class="spinner"></div><script>gtag()</script>`), "ok note"],
        "/spare": [
          html("", '<div id="teleports"></div><div id="news" aria-live="polite"></div><script>gtag()</script>'),
          "ok note",
        ],
        "/widget": [
          shell(`<main><h1>Kettles</h1>${ARTICLE}</main><p>Something went wrong.</p><script>chat()</script>`),
          "ok note",
        ],
        "/worker": [
          bare(`const timeUp = setTimeout(() => { app.textContent = "Something went wrong."; }, 9000);
          const work = "for (const end = Date.now() + 1500; Date.now() < end; ); postMessage(1)";
          const worker = new Worker(URL.createObjectURL(new Blob([work])));
          worker.onmessage = () => { clearTimeout(timeUp); app.textContent || (${DRAW}); };`),
          "ok",
        ],
        "/late": [bare(`setTimeout(() => ${DRAW}, 9000)`), "ok"],
        "/animated": [bare(`app.animate({ opacity: 0 }, 900).finished.then(() => ${DRAW})`), "ok"],
        "/sold-out": [scripted(`fetch("/api/9").then(() => ${ADD_NOINDEX})`), "noindex changed-by-script"],
      },
      { "/reviews.json": { status: 500 } },
    );
  });

  test("a blank page cannot be indexed, unless we may be the cause", async () => {
    const dead = await deadOrigin();
    const loading = (src, more = "") =>
      shell(`<div id="app"></div><script type="module" src="${src}"></script>${more}`);
    await expectVerdicts(
      {
        "/missing": [
          loading("/gone.js", `<script src="${dead}/t.js"></script>`),
          "blank script-error",
          /gone\.js.*404/,
        ],
        "/fallback": [loading("/shell.js"), "blank script-error", /shell\.js.*a page, not a script/],
        "/throws": [bare("null.draw()"), "blank script-error"],
        "/blocked": [loading("/assets/app.js"), "blank app-shell blocked-resource"],
        "/posts": [bare(`fetch("${dead}/query", { method: "POST" }).then(() => ${DRAW}, () => {})`), "ok? app-shell"],
        "/tracked": [
          loading("/assets/stats.js", '<script>fetch("/q", { method: "POST" }).catch(() => {})</script>'),
          "ok? app-shell post-withheld blocked-resource",
        ],
        "/unanswered": [loading(`${dead}/app.js`), "ok? script-error"],
        "/firewall": [loading("/guarded.js"), "ok? script-error"],
        "/canvas": [bare('app.innerHTML = "<canvas></canvas>"'), "ok? app-shell"],
        "/graphql": [
          scripted(`fetch("${dead}/q", { method: "POST", headers: { "x-key": 1 } }).catch(() => ${ADD_NOINDEX})`),
          "noindex? post-withheld changed-by-script",
        ],
      },
      { "/robots.txt": star("Disallow: /assets/"), "/shell.js": shell(), "/guarded.js": { status: 403 } },
    );
  });

  test("an error notice that a script draws is seen with no failure, and a spare request's 404 is no harm", async () => {
    const advice = "The definition does not specify a valid version field. Please indicate one, such as 2.0.";
    const contact = "<h1>Contact</h1><p>Write to the shop at 12 Mill Lane, or call us on any weekday before five.</p>";
    await expectVerdicts(
      {
        "/notice": [
          bare(`app.innerHTML = "<h3>Unable to render this definition</h3><p>${advice}</p>"`),
          "ok? app-shell",
        ],
        "/detailed": [
          bare(`app.innerHTML = "<h3>Unable to render this definition</h3><p>${advice.repeat(5)}</p>"`),
          "ok? app-shell",
        ],
        "/unfilled": [bare('app.innerHTML = "<h1>Stock</h1><p></p>"'), "ok? app-shell"],
        "/php": [
          bare(
            'app.innerHTML = "<b>Fatal error</b>: Uncaught PDOException: SQLSTATE[HY000] [2002] Connection refused in /var/www/html/db.php:12 Stack trace: #0 {main} thrown"',
          ),
          "ok? app-shell",
        ],
        "/unsupported": [
          bare('app.innerHTML = "<h1>Your browser is not supported</h1><p>Please update it.</p>"'),
          "ok? app-shell",
        ],
        "/webgl": [bare('app.innerHTML = "<h1>WebGL is required</h1><p>See the help.</p>"'), "ok? app-shell"],
        "/video": [bare('app.innerHTML = "<h1>Tour</h1><video>Your browser does not support video.</video>"'), "ok"],
        "/json": [bare('app.textContent = JSON.stringify({ error: "Internal Server Error" })'), "ok? app-shell"],
        "/database": [shell("<h1>Error establishing a database connection</h1>"), "ok? error-page"],
        "/about-errors": [shell(`<h1>502 Bad Gateway</h1>${ARTICLE.repeat(3)}`), "ok"],
        "/walled": [
          bare('fetch("/private").then((reply) => reply.text()).then((text) => { app.innerHTML = text })'),
          "ok? script-error",
          /private.*redirected to a login/,
        ],
        "/reference": [bare(`app.innerHTML = "<h3>Error: no version</h3><p>${advice.repeat(5)}</p>"`), "ok"],
        "/markdown": [
          bare('fetch("/guide.md").then(() => { app.innerHTML = "<h1>Tea docs</h1>" })'),
          "ok? script-error",
          /guide\.md.*a page, not data/,
        ],
        "/sidebar": [bare(`fetch("/sub/_sidebar.md").then(() => { app.innerHTML = "${contact}" })`), "ok"],
      },
      {
        "/private": { status: 302, headers: { location: "/users/sign_in?next=1" } },
        "/users/sign_in?next=1": "<h1>Sign in</h1><p>Enter the address and the password of your account.</p><input>",
        "/guide.md": { ...shell(), body: `<!-- built -->\n${shell().body}` },
      },
    );
  });

  test("a page that a throw leaves with only its heading gets no tick, and a gallery does", async () => {
    const framed = (inside, code) =>
      shell(`<nav><a href="/">Home</a></nav><main>${inside}</main><script>${code}</script>`);
    await expectVerdicts({
      "/heading": [framed("<h1>Our teas</h1><p></p>", "null.text"), "ok? script-error"],
      "/frame": [framed("<h1>Our teas</h1><strong>Content missing</strong>", "null.frame"), "ok? script-error"],
      "/quiet": [framed("<h1>Our teas</h1>", ""), "ok"],
      "/gallery": [framed('<img alt="tea" src="/1.png"><img alt="tea" src="/2.png">', ""), "ok"],
    });
  });

  test("a release that leaves a page's text hidden for want of a script loses it", async () => {
    const home = shell(`<div id="all" hidden><h1>Teas</h1>${ARTICLE}</div><script src="/a.js"></script>`);
    const [before, after] = [
      await site({ "/": home, "/a.js": script("all.hidden = false") }),
      await site({ "/": home }),
    ];
    const { code, pages } = await canicrawlJson(["diff", before.origin, after.origin, "--pages", "--render"]);
    expect([code, pages[0].change]).toEqual([1, "lost"]);
  });

  test("a short page that is served whole is not called undrawn for a blocked request", async () => {
    const about = `<p>${"We have made kettles since 1921. ".repeat(5)}</p><script>fetch("/shop/data.json").catch(() => {})</script>`;
    await expectVerdicts(
      { "/about": [html("", about), "ok blocked-request"] },
      { "/robots.txt": star("Disallow: /shop") },
    );
  });

  test("a stylesheet that is blocked behind an import is reported", async () => {
    await expectVerdicts(
      {
        "/about": [
          html('<style>@import "/theme/a.css";</style>', `${ARTICLE}<script>1</script>`),
          "ok blocked-request",
        ],
      },
      { "/robots.txt": star("Disallow: /theme") },
    );
  });

  test("no sitemap is written where the scripts of a page draw nothing and nothing fails", async () => {
    const [{ origin }, out] = [await site({ "/": bare('app.innerHTML = "<p>Loading…</p>"') }), folder()];
    const { code } = await canicrawl(["sitemap", "build", "--site", origin, "--out", out, "--render"]);
    expect([code, readdirSync(out)]).toEqual([2, []]);
  });

  test("a page that keeps its text while a script goes missing is not said to have lost any", async () => {
    const home = html('<script src="/a.js"></script>', ARTICLE);
    const [before, after] = [await site({ "/": home, "/a.js": script("") }), await site({ "/": home })];
    const { causes } = await canicrawlJson(["diff", before.origin, after.origin, "--pages", "--render"]);
    expect(causes[0].message).toMatch(/^\/ changed: now it has a script that fails/);
    expect((await canicrawl(["page", after.origin, "--render"])).stdout).toMatch(
      /^! .*: a request that it needs failed/,
    );
  });

  test("a POST to the site's own analytics puts no page in doubt, and one for data does", async () => {
    const posting = (path) => `<script>fetch("${path}", { method: "POST", body: "{}" }).catch(() => {})</script>`;
    const sound = (path) => [html("", ARTICLE + posting(path)), "ok"];
    await expectVerdicts({
      "/plausible": sound("/api/event"),
      "/vercel": sound("/_vercel/insights/view"),
      "/matomo": sound("/matomo.php?idsite=1"),
      "/own": sound("/api/trackPageView"),
      "/cart": sound("/?wc-ajax=get_refreshed_fragments"),
      "/short": [html("", posting("/g/collect?v=2")), "ok"],
      "/blank": [shell(`<div id="app"></div>${posting("/api/analytics")}`), "blank app-shell"],
      "/graphql": [html("", ARTICLE + posting("/graphql")), "ok? post-withheld"],
      "/events": [html("", ARTICLE + posting("/api/events/search")), "ok? post-withheld"],
    });
  });

  test("only 2 MB of a script or a stylesheet is read, as by Google", async () => {
    const padding = `/* ${"x".repeat(2_200_000)} */`;
    const widgets = await site({ "/chat.js": script(padding) });
    await expectVerdicts(
      {
        "/widget": [html(`<script src="${widgets.origin}/chat.js"></script>`, ARTICLE), "ok resource-too-large note"],
        "/script": [shell(), "ok? script-error resource-too-large", /app\.js.*2 MB/],
        "/style": [html('<link rel="stylesheet" href="/a.css">'), "ok resource-too-large"],
        "/fits": [shell('<div id="app"></div><script src="/fits.js"></script>'), "ok"],
        "/data": [
          bare(`fetch("/a.css").then((got) => got.text()).then((all) => all.endsWith("/") && (${DRAW}))`),
          "ok",
        ],
      },
      {
        "/app.js": script(padding + DRAW),
        "/fits.js": script(`/* ${"x".repeat(2_000_000)} */${DRAW}`),
        "/a.css": { headers: { "content-type": "text/css" }, body: padding },
      },
    );
  });

  test("a stylesheet past 2 MB takes the tick away", async () => {
    const { origin } = await site({
      "/": html('<link rel="stylesheet" href="/a.css">'),
      "/a.css": " ".repeat(2_200_000),
    });
    expect((await canicrawl(["page", origin, "--render"])).stdout).toMatch(/^! Can be indexed, but/);
  });

  test.each(["vue", "react"])(
    "a release of a %s app that lacks its bundle loses its pages, and writes no sitemap",
    async (framework) => {
      const routes = await buildApp(framework, (await site(kettleApi())).origin);
      const [before, after] = [await site(routes), await site({ ...routes, "/assets/main.js": { status: 404 } })];
      const { code, causes } = await canicrawlJson(["diff", before.origin, after.origin, "--pages", "--render"]);
      expect([code, causes.map(({ message }) => message)]).toEqual([
        1,
        [expect.stringMatching(/^3 pages lost: now they render blank. For one: .*main\.js.*404/)],
      ]);
      expect(causes[0].message).toContain(`${after.origin}/assets/main.js was not loaded`);
      const { stdout } = await canicrawl(["page", after.origin, "--render"]);
      expect([stdout.split("\n")[0], /Nothing, if/.test(stdout)]).toEqual([
        "✗ Cannot be indexed: it renders blank",
        false,
      ]);
      const cwd = folder();
      const build = await canicrawl(["sitemap", "build", "--site", after.origin, "--out", ".", "--render"], { cwd });
      expectRefusal(
        { ...build, stderr: build.stderr.replace(/.*sandbox.*\n/, "") },
        /No sitemap was written.* had no content once the scripts had run/,
      );
      expect(readdirSync(cwd)).toEqual([]);
    },
  );

  test("a release whose chunk is missing loses that page, and one that we cannot render in full gets no tick", async () => {
    const routes = await buildApp("vue", (await site(kettleApi())).origin);
    const chunk = Object.keys(routes).find((path) => path.includes("kettle"));
    const before = await site(routes);
    const changesWith = async (status) => {
      const after = await site({ ...routes, [chunk]: { status } });
      const { code, pages } = await canicrawlJson(["diff", before.origin, after.origin, "--pages", "--render"]);
      return [code, ...pages.map(({ path, change, after: { flaw } }) => `${path} ${change} ${flaw}`)];
    };
    expect(await changesWith(404)).toEqual([1, "/kettles/1 lost script-error", "/kettles/2 lost script-error"]);
    expect(await changesWith(403)).toEqual([2]);
  });

  test("a release is judged by what became of each page's text", async () => {
    const footer = `<div>${ARTICLE}</div>`;
    const drawn = (code) => html("", `<div id="list"></div>${footer}<script>${code}</script>`);
    const fill = `list.innerHTML = "${ARTICLE.repeat(2)}"`;
    const releases = {
      "/worse": [
        app(`${DRAW}; app.insertAdjacentHTML("afterend", "<ul id=more></ul>"); gtag()`),
        app('import("/gone.js").catch(() => {}); setTimeout(() => gtag())'),
        "lost",
      ],
      "/throws": [drawn(fill), drawn("null.draw()"), "lost"],
      "/wiped": [drawn(fill), drawn('document.body.innerHTML = "<h1>Kettles</h1>"'), "lost"],
      "/sent-home": [drawn(fill), drawn('fetch("/api").then(() => location.assign("/"))'), "lost"],
      "/widget": [drawn(fill), drawn(`${fill}; document.body.append("Something went wrong."); chat()`), "changed"],
      "/tracker": [drawn(fill), drawn(`${fill}; gtag()`)],
      "/edited": [drawn(`${fill}; gtag()`), drawn('list.append("Sold out"); gtag()'), "changed"],
    };
    const paths = Object.keys(releases);
    const [before, after] = await Promise.all(
      [0, 1].map((side) =>
        site({
          "/": page("home", paths),
          "/api": { status: 500 },
          ...Object.fromEntries(paths.map((path) => [path, releases[path][side]])),
        }),
      ),
    );
    const { pages } = await canicrawlJson(["diff", before.origin, after.origin, "--pages", "--render"]);
    expect(paths.map((path) => [path, pages.find((each) => each.path === path)?.change])).toEqual(
      paths.map((path) => [path, releases[path][2]]),
    );
    const { findings } = await canicrawlJson(["audit", after.origin, "--render"]);
    expect(findings.find(({ id, url }) => id === "script-error" && url.endsWith("/sent-home")).message).toMatch(
      /api.*500.*redirects/,
    );
  });

  test("a sitemap from pages that may not have been drawn in full gets no tick", async () => {
    const { origin } = await site({ "/": html('<script src="/gone.js"></script>', ARTICLE) });
    const { stdout } = await canicrawl(["sitemap", "build", "--site", origin, "--out", folder(), "--render"]);
    expect(stdout).toMatch(/^! 1 URL[\s\S]*may not have been drawn in full/);
  });

  test("a route whose script is missing is not taken for a page that does not exist", async () => {
    const code = `if (location.pathname === "/lazy") import("/lazy.js").catch(() => {});
      if (location.pathname === "/") document.body.insertAdjacentHTML("beforeend", '<a href="/lazy">More</a>')`;
    const { origin } = await site({
      "/robots.txt": "",
      "/lazy.js": { status: 404 },
      "*": html("", `${ARTICLE}<script>${code}</script>`),
    });
    const { pages } = await canicrawlJson(["audit", origin, "--render"]);
    expect([ids(pages[1].findings), pages[1].siteFindings]).toEqual([["render-incomplete"], []]);
  });

  test("a crawler that runs no scripts is judged by the served HTML, and shown it", async () => {
    const [target, cwd] = [
      await site({ "/": scripted(ADD_NOINDEX), "/app": shell(), "/app.js": script(DRAW) }),
      folder(),
    ];
    const { briefs, results } = await verdicts(target, ["/", "/app"], ["--crawler", "GPTBot"]);
    expect([briefs, results[1].basis]).toEqual([{ "/": "ok", "/app": "ok? app-shell" }, "served"]);
    expect(results[1].findings[0].message).toMatch(/GPTBot is not known to run scripts/);
    const pictured = await checkPage(
      [`${target.origin}/app`, "--crawler", "GPTBot", "--render", "--screenshot", "a.png"],
      { cwd },
    );
    expect([ids(pictured.findings)[0], target.hits("/app.js")]).toEqual(["app-shell", 0]);
    expect(readFileSync(join(cwd, "a.png")).subarray(1, 4).toString()).toBe("PNG");
    expect((await verdicts(target, ["/"], ["--crawler", "Bingbot"])).results[0].reason).toBe("noindex");
  });
});

test.runIf(HAS_BROWSER)("an empty post is in doubt after a render too, unless a script fills it", async () => {
  const post = (body, code = "") =>
    shell(
      `<article><h1>Kettles</h1><div class="entry-content" id="post">${body}</div></article><script>${code}</script>`,
    );
  await expectVerdicts({
    "/empty": [post(""), "ok?"],
    "/filled": [post("", `post.innerHTML = ${JSON.stringify(ARTICLE)}`), "ok"],
    "/framed": [post('<iframe src="about:blank"></iframe><p>A film on kettles.</p>'), "ok"],
  });
});

describe.runIf(HAS_BROWSER)("data that differs for the crawler's name", () => {
  const JSON_TYPE = { "content-type": "application/json", "access-control-allow-origin": "*" };
  const FULL = [200, JSON_TYPE, JSON.stringify({ text: ARTICLE })];
  const answering = (theirs) => (request, response) => {
    const [status, headers, body] = /Googlebot/.test(request.headers["user-agent"]) ? theirs : FULL;
    response.writeHead(status, headers).end(body);
  };
  const drawing = (url) => app(`fetch("${url}").then((got) => got.json()).then(({ text }) => (app.innerHTML = text))`);

  test("puts the page in doubt, with a 200 too, and on another port of the site", async () => {
    const api = await site({ "/refused": answering([403]), "/same": answering(FULL) });
    const DOUBTED = "ok? differs-by-user-agent";
    await expectVerdicts(
      {
        "/a": [drawing("/challenge"), DOUBTED, /200 with a page of HTML to its name/],
        "/b": [drawing("/empty"), DOUBTED, /200 with next to nothing to its name/],
        "/c": [drawing(`${api.origin}/refused`), DOUBTED, /403 to its name/],
        "/d": [drawing(`${api.origin}/same`), "ok"],
      },
      {
        "/challenge": answering([200, { "content-type": "text/html" }, "<title>One moment</title>"]),
        "/empty": answering([200, JSON_TYPE, '{"text":""}']),
      },
    );
  });

  test("on another port of the site costs an audit its tick, and that of its snapshot", async () => {
    const api = await site({ "/refused": answering([403]) });
    const [{ origin }, cwd] = [await site({ "/": drawing(`${api.origin}/refused`) }), folder({})];
    for (const args of [[origin, "--render", "--save", "a.jsonl"], ["a.jsonl"]]) {
      const { findings, pages } = await canicrawlJson(["audit", ...args], { cwd });
      expect([ids(findings).includes("differs-by-user-agent"), pages.length]).toEqual([true, 1]);
    }
  });
});
