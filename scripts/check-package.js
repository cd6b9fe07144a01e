// Installs the committed package in each way that the README offers, outside the checkout, and does the main job.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { serve } from "../test/support/command.js";

const scratch = mkdtempSync(join(tmpdir(), "canicrawl-package-"));
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

const PROGRAM = `import { parseRobots } from "canicrawl";
import { createGate } from "canicrawl/node";
console.log(parseRobots("User-agent: *\\nDisallow: /a").for("Googlebot").check("/a").line, typeof createGate);`;

async function check(title, spec, { global }) {
  const cwd = join(scratch, title.replace(/\W+/g, "-"));
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), "{}");
  run(
    cwd,
    "npm",
    "install",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
    ...(global ? ["-g", "--prefix", cwd] : []),
    spec,
  );

  const bin = join(cwd, global ? "bin" : "node_modules/.bin", "canicrawl");
  const { status, stdout } = spawnSync(bin, ["/a", "--robots", "-", "--format", "json"], {
    cwd,
    input: "User-agent: *\nDisallow: /a",
  });
  assert.deepEqual([status, JSON.parse(stdout).results[0].line], [1, 2]);
  const server = await serve([], { bin });
  const statuses = await Promise.all(
    ["/", "/app.js"].map(async (path) => (await fetch(server.origin + path)).status),
  ).finally(server.stop);
  assert.deepEqual(statuses, [200, 200]);
  if (!global) assert.equal(run(cwd, process.execPath, "--input-type=module", "-e", PROGRAM), "2 function\n");
  console.log(`Works: ${title}`);
}

try {
  const clone = join(scratch, "clone");
  run(".", "git", "clone", "--quiet", ".", clone);
  await check("a clone, with -g", clone, { global: true });
  const tarball = join(scratch, run(clone, "npm", "pack", "--silent", "--pack-destination", scratch).trim());
  for (const [title, spec] of [
    ["a tarball", tarball],
    ["a git URL", `git+${pathToFileURL(clone)}`],
  ]) {
    await check(title, spec, { global: false });
    await check(`${title}, with -g`, spec, { global: true });
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
