// The public test files, which live outside the project.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

const FOLDER = process.env.CANICRAWL_CASES ?? "../shared/cases";

export function casePath(name) {
  if (existsSync(FOLDER)) return join(FOLDER, name);
  console.error(`The cases are not in ${FOLDER}. Set CANICRAWL_CASES to their folder.`);
  return process.exit(2);
}

export function readCases(name) {
  const bytes = readFileSync(casePath(name));
  const lines = (name.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** Cases of the form `{ name, robots: base64, checks }`, with the file as `bytes`. */
export function readRobotsCases(name) {
  return readCases(name).map((each) => ({ ...each, bytes: Buffer.from(each.robots, "base64") }));
}
