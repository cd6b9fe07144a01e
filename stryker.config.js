// `npm run mutation`: do the tests notice a planted fault in the code that decides states and outcomes?
// MUTATION_PERCENT=8 plants faults in only that share of the lines, chosen by MUTATION_SEED.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";

const { MUTATION_PERCENT, MUTATION_SEED = "" } = process.env;

const FILES = [
  "src/core/outcome.ts",
  "src/checks/page/state.ts",
  ...["src/crawl", "src/compare"].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).flatMap((name) => (name.endsWith(".ts") ? `${folder}/${name}` : [])),
  ),
];

function sampledLines(file) {
  const lines = readFileSync(file, "utf8").split("\n");
  const isChosen = (range) =>
    createHash("sha256")
      .update(MUTATION_SEED + range)
      .digest()
      .readUInt16BE() %
      100 <
    Number(MUTATION_PERCENT);
  return lines.map((_, at) => `${file}:${at + 1}-${at + 1}`).filter(isChosen);
}

export default {
  testRunner: "vitest",
  vitest: { configFile: "scripts/mutation.config.js", related: false },
  mutate: MUTATION_PERCENT ? FILES.flatMap(sampledLines) : FILES,
  // Stryker cannot read a tsconfig with TypeScript 7, and needs none, so it is pointed at a file that does not exist.
  tsconfigFile: "none",
  disableTypeChecks: false,
  ignorePatterns: ["dist", "docs"],
  reporters: ["progress", "clear-text", "json"],
  clearTextReporter: { reportTests: false, logTests: false },
  incremental: !MUTATION_PERCENT,
  timeoutMS: 10_000,
  concurrency: 2,
  thresholds: { high: 95, low: 90, break: 90 },
};
