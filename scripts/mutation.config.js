// The tests that can see a fault planted in the source, and need no browser.

import usual from "../vitest.config.js";

const FOLDERS = ["core", "checks/page", "checks/site", "crawl", "compare", "jobs/audit", "jobs/sitemap", "jobs/watch"];

export default {
  ...usual,
  test: { ...usual.test, include: FOLDERS.map((folder) => `test/${folder}/*.test.js`), testTimeout: 20_000 },
};
