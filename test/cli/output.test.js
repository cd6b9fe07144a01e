// Output that cannot be written, files that must keep what they have, and secrets.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { BIN, canicrawl, ENV } from "../support/command.js";
import { expectRefusal, folder, site, star } from "../support/fixtures.js";
import { shop } from "../support/shop.js";
import { redirect } from "../support/site.js";

const read = (cwd, name) => readFileSync(join(cwd, name), "utf8");
const numbered = (count, line) => Array.from({ length: count }, (_, n) => line(n));

/** Runs a shell line in which `c` is the command, and gives the command's own exit code. */
async function shell(line, cwd) {
  const script = `c() { "$NODE" "$BIN" "$@"; echo $? >&9; }; exec 9>code; ${line}`;
  const { stderr } = await promisify(execFile)("sh", ["-c", script], {
    cwd,
    env: { ...ENV, NODE: process.execPath, BIN },
  });
  return { code: Number(read(cwd, "code")), stderr };
}

test("a result that does not fit is an error, and none of it is left", async () => {
  const cwd = folder({ "big.txt": star(...numbered(2000, (n) => `Disallow: /${n}/`)) });
  expect(await shell("ulimit -f 8; c generate --from big.txt > new.txt", cwd)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Cannot write the result/),
  });
  expect((await shell("ulimit -f 8; c generate --from big.txt --block GPTBot --out big.txt", cwd)).code).toBe(2);
  expect([read(cwd, "new.txt"), read(cwd, "big.txt").includes("GPTBot"), readdirSync(cwd).length]).toEqual([
    "",
    false,
    3,
  ]);
});

test("a closed pipe is quiet, keeps a finding's exit code, and loses no report", async () => {
  const cwd = folder({ "robots.txt": star("Disallow: /"), "urls.txt": numbered(200_000, (n) => `/${n}\n`).join("") });
  const { origin } = await site(shop());
  expect(await shell("c lint robots.txt | true", cwd)).toEqual({ code: 1, stderr: "" });
  expect(await shell("c --urls urls.txt --robots /dev/null --format csv | head -1", cwd)).toEqual({
    code: 2,
    stderr: "",
  });
  expect((await shell(`c audit ${origin} --out report.html | true`, cwd)).code).toBe(1);
  expect(read(cwd, "report.html")).toMatch(/<\/html>/);
});

test("--out /dev/stdout adds to a log", async () => {
  const cwd = folder({ "job.log": "before\n" });
  await shell("c generate --out /dev/stdout >> job.log", cwd);
  expect(read(cwd, "job.log")).toBe(`before\n${star("Disallow:")}`);
});

test.runIf(process.getuid() === 0)("a file keeps its owner", async () => {
  const cwd = folder({ "robots.txt": star("Dissallow: /a/") });
  chownSync(join(cwd, "robots.txt"), 33, 34);
  await canicrawl(["lint", "robots.txt", "--fix"], { cwd });
  expect([read(cwd, "robots.txt"), statSync(join(cwd, "robots.txt"))]).toMatchObject([
    star("Disallow: /a/"),
    { uid: 33, gid: 34 },
  ]);
});

test.each([[{ "real/s.xml": "old" }], [{ "real/other": "" }]])(
  "a sitemap is written through a link (%j)",
  async (files) => {
    const cwd = folder({ ...files, "out/keep": "" });
    symlinkSync("../real/s.xml", join(cwd, "out/sitemap.xml"));
    await canicrawl(["sitemap", "build", "-", "--out", "out"], { cwd, input: "https://a.test/" });
    expect([lstatSync(join(cwd, "out/sitemap.xml")).isSymbolicLink(), read(cwd, "real/s.xml")]).toEqual([
      true,
      expect.stringContaining("a.test"),
    ]);
  },
);

test.each(["SIGHUP", "SIGTERM", "SIGINT"])("%s leaves no temporary file", async (signal) => {
  const cwd = folder({ "out/keep": "", "urls.txt": numbered(400_000, (n) => `https://a.test/${n}\n`).join("") });
  const child = spawn(process.execPath, [BIN, "sitemap", "build", "urls.txt", "--out", "out", "--gzip"], { cwd });
  await expect.poll(() => readdirSync(join(cwd, "out")).length, { timeout: 30_000, interval: 5 }).toBeGreaterThan(1);
  child.kill(signal);
  expect([(await once(child, "exit"))[1], readdirSync(join(cwd, "out"))]).toEqual([signal, ["keep"]]);
});

test.each([
  [["a.test", "--header", "Authorization Bearer hunter2"]],
  [["a.test", "--header", "Authorization:", "hunter2"]],
  [["a.test", "--haeder=Authorization: hunter2"]],
  [["ftp://me:hunter2@a.test/"]],
  [["http://me:hunter2/x@a.test/"]],
  [["me:hunter2@a.test/"]],
  [["/a", "--origin", "ftp://me:hunter2@a.test"]],
  [["generate", "--sitemap", "https://me:hunter2@a.test/s.xml"]],
])("no secret is echoed by %j", async (args) => {
  expectRefusal(await canicrawl(args), /^(?!.*hunter2)/);
});

test.each(["text", "json", "csv"])("no password shows in a skipped row or a redirect, as %s", async (format) => {
  const target = await site({ "/real": "" });
  target.routes["/robots.txt"] = redirect(`http://me:hunter2@127.0.0.1:${target.port}/real`);
  const input = `${target.origin}/a\n${target.origin}/b\nhttps://me:hunter2@other.test/\nftp://me:hunter2@a.test/`;
  const { stdout, stderr } = await canicrawl(["--urls", "-", "--robots", target.origin, "--format", format], { input });
  expect(stdout).toMatch(/\*\*\*@other.test/);
  expect(stdout + stderr).not.toMatch(/hunter2/);
});

test("annotations put the worst first, and count what GitHub would not show", async () => {
  const cwd = folder({ "a.txt": star("Disallow: /old"), "b.txt": star(...numbered(25, (n) => `Disallow: /${n}/`)) });
  const lines = (await canicrawl(["diff", "a.txt", "b.txt", "--format", "github"], { cwd })).stdout.trim().split("\n");
  expect(lines.map((line) => line.split(" ")[0])).toEqual([...Array(10).fill("::error"), "::warning"]);
  expect(lines[9]).toMatch(/16 more errors/);
});
