// The tests that can see a fault planted in the source, and need no browser.

import { BaseSequencer } from "vitest/node";
import usual from "../vitest.config.js";

const FOLDERS = [
  "compare",
  "crawl",
  "checks/site",
  "hosts",
  "jobs/audit",
  "jobs/redirects",
  "jobs/sitemap",
  "jobs/watch",
];
const FILES = ["test/core/outcome.test.js", "test/checks/page/state.test.js", "test/checks/page/judge.test.js"];

/** A mutant's run ends at the first failure, so the slow files go last. */
class QuickFirst extends BaseSequencer {
  async sort(files) {
    const cost = ({ moduleId }) => ["pages.test.js", "model.test.js"].findIndex((name) => moduleId.endsWith(name));
    return files.toSorted((a, b) => cost(a) - cost(b));
  }
}

export default {
  ...usual,
  test: {
    ...usual.test,
    include: [...FILES, ...FOLDERS.map((folder) => `test/${folder}/*.test.js`)],
    env: { FUZZ_RUNS: "30" },
    // The source is then loaded once for each mutant, and not once for each test file.
    isolate: false,
    sequence: { sequencer: QuickFirst },
    testTimeout: 20_000,
  },
};
