// Which browser is used, and that nothing is left of it however a job ends.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { findBrowsers } from "../../src/render/find.ts";
import { BIN, ENV } from "../support/command.js";
import { folder, server, site } from "../support/fixtures.js";
import { ADD_NOINDEX, checkPage, HAS_BROWSER, scripted } from "../support/scripts.js";
import { page } from "../support/site.js";

const ON_LINUX = HAS_BROWSER && process.platform === "linux";
const SOON = { timeout: 20_000 };

function processes(part) {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((id) => {
      try {
        return readFileSync(`/proc/${id}/${part}`, "utf8");
      } catch {
        return "";
      }
    });
}

/** The files in a temporary folder, and the processes that name it. */
const leftIn = (temporary) => [
  ...readdirSync(temporary),
  ...processes("cmdline").filter((line) => line.includes(temporary)),
];
/** Zombies among them. */
const childrenOf = (pid) => processes("stat").filter((line) => new RegExp(`\\) \\S ${pid} `).test(line));

/** A site whose second page never finishes rendering. */
async function stuckSite() {
  const target = await site({
    "/": page("home", ["/stuck"]),
    "/stuck": scripted('fetch("/started"); setTimeout(() => { for (;;); }, 50)'),
  });
  return { ...target, untilStuck: () => expect.poll(() => target.hits("/started"), SOON).toBe(1) };
}

describe.runIf(ON_LINUX)("no process and no file is left", () => {
  async function interrupted(args, signals) {
    const [target, temporary] = [await stuckSite(), folder()];
    const child = spawn(process.execPath, [...args(target.origin)], { env: { ...ENV, TMPDIR: temporary } });
    const ended = Promise.all([once(child, "exit"), child.stdout.toArray()]);
    await target.untilStuck();
    expect(leftIn(temporary)).not.toEqual([]);
    for (const signal of signals) child.kill(signal);
    const [[code, signal], output] = await ended;
    return { ending: signal ?? code, stdout: output.join(""), left: () => leftIn(temporary) };
  }

  test.each([
    ["page", "SIGINT"],
    ["page", "SIGHUP"],
    ["audit", "SIGTERM"],
    ["watch", "SIGINT"],
  ])("once %s has ended by %s", async (command, signal) => {
    const more = command === "watch" ? ["--state", folder()] : [];
    const { ending, stdout, left } = await interrupted(
      (origin) => [BIN, command, `${origin}/stuck`, "--render", ...more],
      [signal],
    );
    expect([ending, stdout, left()]).toEqual([signal, "", []]);
  });

  test("after Ctrl+C in a rendered audit, which gives the pages so far", async () => {
    const { ending, stdout, left } = await interrupted((origin) => [BIN, "audit", origin, "--render"], ["SIGINT"]);
    expect([ending, stdout, left()]).toEqual([2, expect.stringMatching(/1 of 2 known URLs.*was stopped/), []]);
  });

  test("soon after a program that uses the library is killed outright", async () => {
    const program = (origin) =>
      `(await import("canicrawl/node")).auditSite("${origin}", { render: true, allowPrivate: true })`;
    const { left } = await interrupted((origin) => ["--input-type=module", "-e", program(origin)], ["SIGKILL"]);
    await expect.poll(left, SOON).toEqual([]);
  });

  test("after a page that never lets go, which is uncertain", async () => {
    const [{ origin }, temporary] = [await site({ "/": scripted("for (;;);") }), folder()];
    const result = await checkPage([origin, "--render"], { env: { TMPDIR: temporary } });
    expect([result.uncertain, result.basis, leftIn(temporary)]).toEqual([true, "served", []]);
  });

  test.each(["the client leaves", "it is stopped"])("in the server, when %s", async (how) => {
    const [target, temporary, leaving] = [await stuckSite(), folder(), new AbortController()];
    const app = await server(["--render"], { env: { TMPDIR: temporary } });
    app.post("audit", { url: target.origin }, { keyed: true, signal: leaving.signal }).catch(() => {});
    await target.untilStuck();
    if (how === "it is stopped") return expect([await app.stop(), leftIn(temporary)]).toEqual([0, []]);
    leaving.abort();
    await expect.poll(() => [...leftIn(temporary), ...childrenOf(app.pid)], SOON).toEqual([]);
  });
});

describe.runIf(ON_LINUX)("the sandbox", () => {
  const isRoot = process.getuid() === 0;
  let copy;

  // Another user may not be able to read the project, or Node.
  beforeAll(() => {
    copy = mkdtempSync(join(tmpdir(), "canicrawl-"));
    const filter = (path) => !/typescript|biome|esbuild|vite|rolldown|playwright|react|vue/.test(path);
    for (const part of ["bin", "dist", "package.json", "node_modules"])
      cpSync(part, join(copy, part), { recursive: true, filter });
    cpSync(process.execPath, join(copy, "node"));
    chmodSync(copy, 0o777);
  });
  afterAll(() => rmSync(copy, { recursive: true }));

  /** Checks a page as a user who is not root, with only these browsers on the path. Each logs how it was started. */
  async function asUser(browsers, ...flags) {
    const wrap = (name, code) => `#!/bin/sh
      case "$*" in *--no-sandbox*) open=" open";; esac
      echo "${name}$open" >> "$STARTS"; PATH="${ENV.PATH}"; ${code}; exec "${findBrowsers()[0]}" "$@"`;
    const path = folder(Object.fromEntries(Object.entries(browsers).map(([name, code]) => [name, wrap(name, code)])));
    for (const name of [".", ...Object.keys(browsers)]) chmodSync(join(path, name), 0o777);
    const { origin } = await site({ "/": scripted(ADD_NOINDEX) });
    const env = { ...ENV, HOME: copy, PATH: path, STARTS: join(path, "starts"), CHROMIUM: "" };
    const args = ["bin/canicrawl.js", "page", origin, "--format", "json", ...flags];
    const options = { ...(isRoot && { uid: 65_534, gid: 65_534 }), cwd: copy, env };
    const { stdout, stderr } = await promisify(execFile)("./node", args, options).catch((failure) => failure);
    return { ...JSON.parse(stdout).results[0], stderr, starts: readFileSync(env.STARTS, "utf8").trim().split("\n") };
  }

  const WORKS = ":";
  const NO_SANDBOX = '[ -n "$open" ] || { echo "FATAL: No usable sandbox!" >&2; exit 1; }';
  const BROKEN = 'echo "error while loading shared libraries" >&2; exit 127';

  test("is on by default, in the first browser where it works", async ({ skip }) => {
    const result = await asUser({ chromium: NO_SANDBOX, "chromium-browser": BROKEN, "google-chrome": WORKS });
    skip(/sandbox/.test(result.rendering.why) && result.starts.length === 3, "this machine allows no sandbox");
    expect(result).toMatchObject({
      reason: "noindex",
      stderr: "",
      starts: ["chromium", "chromium-browser", "google-chrome"],
    });
  });

  test("is done without only where none has one and rendering was asked for", async () => {
    const browsers = { chromium: BROKEN, "google-chrome": NO_SANDBOX };
    expect(await asUser(browsers)).toMatchObject({
      rendering: { ran: false, why: expect.stringMatching(/sandbox.*--render/) },
      starts: ["chromium", "google-chrome"],
    });
    expect(await asUser(browsers, "--render")).toMatchObject({
      reason: "noindex",
      stderr: expect.stringMatching(/run without it/),
      starts: ["chromium", "google-chrome", "google-chrome open"],
    });
  });

  test("is not blamed for a browser that does not start", async () => {
    expect((await asUser({ chromium: BROKEN }, "--render")).rendering.why).toMatch(/did not start: .*shared libraries/);
  });

  test.runIf(isRoot)("cannot be had by root, who must ask for rendering", async () => {
    const { origin } = await site({ "/": scripted(ADD_NOINDEX) });
    expect(await checkPage([origin])).toMatchObject({
      basis: "served",
      rendering: { why: expect.stringMatching(/root.*--render/) },
    });
  });
});
