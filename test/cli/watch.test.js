import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { BIN, canicrawl, canicrawlJson, ENV } from "../support/command.js";
import { deadOrigin, folder, site, star } from "../support/fixtures.js";
import { NOINDEX, page } from "../support/site.js";

const routes = () => ({
  "/robots.txt": star("Disallow: /x"),
  "/": page("home", ["/a"]),
  "/a": page("a"),
  "/typed": page("typed"),
});
const statesOf = ({ sites }) => sites.map(({ state }) => state);

async function webhook(answer) {
  const messages = [];
  const { origin } = await site({
    async "/T0/secret"(request, response) {
      messages.push(JSON.parse(await text(request)));
      answer(response);
    },
  });
  return { messages, flags: ["--webhook", `${origin}/T0/secret`] };
}

test("it is silent until a change, reports that once, and keeps the states for diff", async () => {
  const [target, cwd] = [await site(routes()), folder()];
  const args = ["watch", `${target.origin}/typed`, "--state", "state"];
  expect(await canicrawl(args, { cwd })).toMatchObject({ code: 0, stdout: "", stderr: "" });
  Object.assign(target.routes, { "/robots.txt": `# reworded\n${star("Disallow: /x*")}`, "/": page("no links") });
  expect(await canicrawl(args, { cwd })).toMatchObject({ code: 0, stdout: "", stderr: "" });
  Object.assign(target.routes, { "/a": { status: 404 }, "/typed": page("typed", [], NOINDEX) });
  expect(await canicrawlJson(args, { cwd })).toMatchObject({
    code: 1,
    sites: [{ state: "changed", pages: [{ change: "lost" }, { change: "lost" }] }],
  });
  expect(statesOf(await canicrawlJson(args, { cwd }))).toEqual(["same"]);
  const kept = join("state", readdirSync(join(cwd, "state"))[0]);
  const [first, , third] = readdirSync(join(cwd, kept)).map((name) => join(kept, name));
  expect((await canicrawlJson(["diff", first, third, "--pages"], { cwd })).pages).toHaveLength(2);
});

test("a failure is tried again, and a silent site keeps its baseline and stops no other", async () => {
  const [target, other, cwd] = [await site(routes()), await site(routes()), folder()];
  const args = ["watch", target.origin, other.origin, await deadOrigin(), "--state", "state"];
  expect(statesOf(await canicrawlJson(args, { cwd }))).toEqual(["first", "first", "failed"]);
  target.routes["/robots.txt"] = (request) => request.destroy();
  other.routes["/a"] = (_, response) => {
    other.routes["/a"] = page("a");
    response.writeHead(500).end();
  };
  expect(await canicrawlJson(args, { cwd })).toMatchObject({
    code: 2,
    sites: [{ state: "failed" }, { state: "same" }, { state: "failed" }],
  });
  target.routes["/robots.txt"] = star("Disallow: /y");
  expect((await canicrawlJson(args, { cwd })).sites[0].changes).toHaveLength(2);
});

test("state moves on only after delivery, a site's text stays text, and the URL is never printed", async () => {
  let status = 500;
  const [target, hook, cwd] = [
    await site(routes()),
    await webhook((response) => response.writeHead(status).end()),
    folder(),
  ];
  const run = () => canicrawl(["watch", target.origin, "--state", "state", ...hook.flags], { cwd });
  await run();
  target.routes["/robots.txt"] = star("Disallow: /a<!channel>", "Disallow: /a");
  const failed = await run();
  status = 200;
  const codes = [failed, ...(await Promise.all([run(), run()]))].map(({ code }) => code);
  expect([codes.sort(), hook.messages.length, (failed.stdout + failed.stderr).includes("secret")]).toEqual([
    [0, 1, 2],
    2,
    false,
  ]);
  expect(hook.messages[1]).toMatchObject({ mrkdwn: false, text: expect.stringMatching(/^[^<]*\/a lost[^<]*$/) });
});

test("a kill before delivery loses no alert", async () => {
  const [target, hook, cwd] = [await site(routes()), await webhook(() => {}), folder()];
  const args = ["watch", target.origin, "--state", "state"];
  await canicrawl(args, { cwd });
  target.routes["/a"] = { status: 410 };
  const child = spawn(process.execPath, [BIN, ...args, ...hook.flags], { cwd, env: ENV });
  await expect.poll(() => hook.messages.length, { timeout: 20_000 }).toBe(1);
  child.kill("SIGKILL");
  await once(child, "exit");
  expect((await canicrawl(args, { cwd })).code).toBe(1);
});

test("only the latest 30 states are kept", async () => {
  const [target, cwd] = [await site(routes()), folder()];
  const args = ["watch", target.origin, "--state", "state"];
  await canicrawl(args, { cwd });
  const kept = join(cwd, "state", readdirSync(join(cwd, "state"))[0]);
  const [first] = readdirSync(kept);
  for (let n = 10; n < 45; n++) cpSync(join(kept, first), join(kept, first.replace("000001", `0000${n}`)));
  target.routes["/a"] = { status: 410 };
  await canicrawl(args, { cwd });
  expect([readdirSync(kept).length, readdirSync(kept).at(-1)]).toEqual([30, expect.stringMatching(/^000045-/)]);
});
