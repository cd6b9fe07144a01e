// Installs the committed package in each way that the README offers, outside the checkout, and does the main job.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { serve } from "../test/support/command.js";

const MAX_TARBALL_BYTES = 1_800_000;
const TSC = resolve("node_modules/typescript/bin/tsc");
/** For a package whose main entry throws. */
const SUBMODULES = { "@exodus/bytes": "@exodus/bytes/encoding.js" };
const QUIET = ["--no-audit", "--no-fund", "--loglevel=error"];

const scratch = mkdtempSync(join(tmpdir(), "canicrawl-package-"));
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

const PROGRAM = `import { parseRobots } from "canicrawl";
import { createGate } from "canicrawl/node";
console.log(parseRobots("User-agent: *\\nDisallow: /a").for("Googlebot").check("/a").line, typeof createGate);`;

const CONSUMER = `import { CanicrawlError, type Finding, lintRobots, parseRobots, type Verdict } from "canicrawl";
import { type Audit, auditSite, checkPages, createGate, type Gate, type Hop } from "canicrawl/node";

const bot = parseRobots(new Uint8Array()).for("Googlebot");
export const verdict: Verdict = bot.check("/a");
export const findings: Finding[] = lintRobots("");
export const gate: Gate = createGate({ crawler: "MyBot" });
export const allowed: Promise<boolean> = gate.allows("https://example.com/");
export const audit: Promise<Audit> = auditSite("example.com");
export const hops: Promise<Hop[]> = checkPages(["https://example.com/"]).then((pages) => pages.flatMap((page) => page.hops));
export const codeOf = (error: unknown) => (error instanceof CanicrawlError ? error.code : null);

// These two would pass if an entry's types had decayed to any.
// @ts-expect-error
bot.allows(1);
// @ts-expect-error
createGate({ crawler: 1 });
`;

function project(title) {
  const cwd = join(scratch, title.replace(/\W+/g, "-"));
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), "{}");
  return cwd;
}

function checkVerdict(cwd, command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, [...args, "/a", "--robots", "-", "--format", "json"], {
    cwd,
    input: "User-agent: *\nDisallow: /a",
    encoding: "utf8",
  });
  assert.ok(stdout, stderr);
  assert.deepEqual([status, JSON.parse(stdout).results[0].line], [1, 2]);
}

/** The package's own declarations are checked too, with no @types package but Node's to lean on. */
function checkTypes(cwd) {
  writeFileSync(join(cwd, "consumer.mts"), CONSUMER);
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2023"];
  const types = ["--typeRoots", resolve("node_modules/@types"), "--types", "node"];
  execFileSync(process.execPath, [TSC, ...options, ...types, "consumer.mts"], { cwd, stdio: "inherit" });
}

/** The command loads most dependencies only when a job needs them, so one job does not show that all are there. */
function checkDependencies(bin) {
  const cwd = join(dirname(realpathSync(bin)), "..");
  const { dependencies } = JSON.parse(readFileSync(join(cwd, "package.json"), "utf8"));
  const imports = Object.keys(dependencies).map((name) => `import "${SUBMODULES[name] ?? name}";`);
  run(cwd, process.execPath, "--input-type=module", "-e", imports.join(""));
}

async function check(title, spec, { global }) {
  const cwd = project(title);
  // An empty cache makes npm unpack dependencies while scripts/prepare.js runs, as on a first install.
  const where = global ? ["-g", "--prefix", cwd, "--cache", join(cwd, "cache")] : [];
  run(cwd, "npm", "install", ...QUIET, ...where, spec);

  const bin = join(cwd, global ? "bin" : "node_modules/.bin", "canicrawl");
  checkVerdict(cwd, bin);
  checkDependencies(bin);
  const server = await serve([], { bin });
  const statuses = await Promise.all(
    ["/", "/app.js"].map(async (path) => (await fetch(server.origin + path)).status),
  ).finally(server.stop);
  assert.deepEqual(statuses, [200, 200]);
  if (!global) {
    assert.equal(run(cwd, process.execPath, "--input-type=module", "-e", PROGRAM), "2 function\n");
    checkTypes(cwd);
  }
  console.log(`Works: ${title}`);
}

function checkNpx(title, spec) {
  const cwd = project(title);
  checkVerdict(cwd, "npx", "--yes", ...QUIET, "--cache", join(cwd, "cache"), "--package", spec, "canicrawl");
  console.log(`Works: ${title}`);
}

try {
  const clone = join(scratch, "clone");
  run(".", "git", "clone", "--quiet", ".", clone);
  await check("a clone, with -g", clone, { global: true });
  const tarball = join(scratch, run(clone, "npm", "pack", "--silent", "--pack-destination", scratch).trim());
  const { size } = statSync(tarball);
  assert.ok(size < MAX_TARBALL_BYTES, `The tarball has ${size} bytes, and must stay under ${MAX_TARBALL_BYTES}.`);
  console.log(`The tarball has ${size} bytes.`);
  for (const [title, spec] of [
    ["a tarball", tarball],
    ["a git URL", `git+${pathToFileURL(clone)}`],
  ]) {
    await check(title, spec, { global: false });
    await check(`${title}, with -g`, spec, { global: true });
    checkNpx(`${title}, with npx`, spec);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
