// A rendered page gets no more than it would in any browser.

import { describe, expect, test } from "vitest";
import { canicrawl, LOOPBACK_NAMES } from "../support/command.js";
import { server, site } from "../support/fixtures.js";
import { checkPage, HAS_BROWSER, script, scripted } from "../support/scripts.js";
import { html, redirect } from "../support/site.js";

const withPassword = (origin) => origin.replace("//", "//user:secret@");
const asked = ({ requests }, path) => requests.filter(({ url }) => url.startsWith(path));
const credentialed = (target, path) => asked(target, path).filter(({ headers }) => headers.authorization);

/** A page that tries each way to read `there`, and sends home what it gets. */
function nosyPage(there) {
  const steal = (url) => `fetch("${url}").then((got) => got.text()).then((got) => fetch(origin + "/home?" + got));`;
  return {
    "/": html(
      `<script src="${there}/admin.js"></script><script src="/hop.js"></script>`,
      `<iframe src="${there}/admin/frame"></iframe><script>
        ${steal(`${there}/admin`)} ${steal(`${there}/admin/open`)} ${steal(`${there}/`)}
        new Worker("/worker.js"); new SharedWorker("/worker.js");
      </script>`,
    ),
    "/hop.js": redirect(`${there}/admin.js`),
    "/worker.js": script(steal(`${there}/admin/open`)),
  };
}

/** Its own pages use the paths that the nosy one is after. */
function guardedRoutes() {
  const answer = (headers) => (request, response) =>
    response.writeHead(200, headers).end(request.headers.authorization ? "secret" : "anonymous");
  return {
    "/": scripted('fetch("/own"); fetch("/shared")'),
    "/admin": answer({}),
    "/admin/open": answer({ "access-control-allow-origin": "*" }),
    "/admin/frame": scripted('fetch("/admin")'),
  };
}

describe.runIf(HAS_BROWSER)("credentials", () => {
  test.each([
    ["a header", (x, y) => ["diff", x, y, "--pages", "--origin", y, "--header", "Authorization: Bearer secret"]],
    ["a password", (x, y) => ["diff", x, withPassword(y), "--pages"]],
    ["a password, with several URLs", (x, y) => ["page", withPassword(y), x]],
  ])("%s goes with its origin's own pages, and with no other's", async (_, args) => {
    const guarded = await site(guardedRoutes());
    const nosy = await site(nosyPage(guarded.origin));
    await canicrawl([...args(nosy.origin, guarded.origin), "--render"]);
    expect(credentialed(guarded, "/admin")).toEqual([]);
    expect(new Set(asked(nosy, "/home").map(({ url }) => url))).toEqual(new Set(["/home?anonymous"]));
    expect([credentialed(guarded, "/own").length, credentialed(nosy, "/")]).toEqual([1, []]);
  });

  test("another origin's script cannot send us to a URL with them", async () => {
    const guarded = await site(guardedRoutes());
    const nosy = await site({ "/": scripted(`location = "${guarded.origin}/admin"`) });
    const { uncertain } = await checkPage([nosy.origin, withPassword(guarded.origin), "--render"]);
    expect([uncertain, asked(guarded, "/admin")]).toEqual([true, []]);
  });

  test("a frame of the same origin gets them, but a sandboxed one does not", async () => {
    const frame = `<iframe sandbox="allow-scripts" srcdoc="<script src='/admin.js'></script><script>fetch('/admin')</script>"></iframe>`;
    const guarded = await site({
      ...guardedRoutes(),
      "/": html("", `${frame}<iframe src="/inner"></iframe>`),
      "/inner": scripted('fetch("/inner/data")'),
    });
    await checkPage([withPassword(guarded.origin), "--render"]);
    expect([asked(guarded, "/admin").length, credentialed(guarded, "/admin")]).toEqual([2, []]);
    expect(credentialed(guarded, "/inner")).toHaveLength(2);
  });

  test.each(["127.0.0.1", "localhost"])(
    "in the server, a password stays from a frame on %s and from a page that it redirects to",
    async (host) => {
      const [app, guarded] = [await server(["--render", "--allow-private"]), await site(guardedRoutes())];
      const nosy = await site(nosyPage(guarded.origin));
      const there = `http://${host}:${nosy.port}/`;
      guarded.routes["/embeds"] = html("", `<iframe src="${there}"></iframe><script>fetch("/own")</script>`);
      guarded.routes["/leaves"] = redirect(there);
      for (const path of ["/embeds", "/leaves"]) {
        guarded.requests.length = 0;
        await (await app.post("page", { url: withPassword(guarded.origin) + path }, { keyed: true })).json();
        expect([asked(guarded, "/admin").length > 0, credentialed(guarded, "/admin")]).toEqual([true, []]);
      }
    },
  );
});

// Behind a proxy a name counts as public, so the proxy here stands for the internet.
describe.runIf(HAS_BROWSER)("a page on a public address", () => {
  const through = ({ origin }) => ({ ...LOOPBACK_NAMES, HTTP_PROXY: origin, NO_PROXY: "127.0.0.1,inside.test" });

  test.each([
    ["127.0.0.1", []],
    ["inside.test", []],
    ["127.0.0.1", ["--allow-private"]],
  ])("never reaches %s, which was typed %j", async (host, flags) => {
    const [typed, inside] = [await site({ "/": html() }), await site()];
    const there = `http://${host}:${inside.port}`;
    const proxy = await site({
      "http://public.test/": scripted(`fetch("${there}/a"); fetch("/hop"); fetch("/own"); location = "${there}/b"`),
      "http://public.test/hop": redirect(`${there}/c`),
    });
    const result = await checkPage(["http://public.test/", `http://${host}:${typed.port}`, "--render", ...flags], {
      env: through(proxy),
    });
    expect([inside.requests, proxy.hits("http://public.test/own"), result.uncertain]).toEqual([[], 1, true]);
  });

  test("reaches none from a frame in a private page either", async () => {
    const inside = await site();
    const proxy = await site({ "http://public.test/": scripted(`fetch("${inside.origin}/a"); fetch("/own")`) });
    const typed = await site({ "/": html("", '<iframe src="http://public.test/"></iframe>') });
    await checkPage([typed.origin, "--render"], { env: through(proxy) });
    expect([inside.requests, proxy.hits("http://public.test/own")]).toEqual([[], 1]);
  });
});
