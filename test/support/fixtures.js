// Things that last for one test.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { serve } from "./command.js";
import { startSite } from "./site.js";

export async function site(routes) {
  const started = await startSite(routes);
  onTestFinished(started.close);
  return started;
}

export async function server(args, options) {
  const started = await serve(args, options);
  onTestFinished(started.stop);
  return started;
}

/** An origin on which nothing listens. */
export async function deadOrigin() {
  const started = await startSite();
  await started.close();
  return started.origin;
}

export function folder(files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "canicrawl-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
  return cwd;
}

/** A robots.txt with these lines under `User-agent: *`, so that the first is line 2. */
export function star(...lines) {
  return `${["User-agent: *", ...lines].join("\n")}\n`;
}

export function ids(findings) {
  return findings.map(({ id }) => id);
}

/** Exit 2, no result, and one line that names the cause. */
export function expectRefusal({ code, stdout, stderr }, cause) {
  expect(stderr).toMatch(cause);
  expect({ code, stdout, lines: stderr.trimEnd().split("\n").length }).toEqual({ code: 2, stdout: "", lines: 1 });
}
