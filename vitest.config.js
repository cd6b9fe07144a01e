import { fileURLToPath } from "node:url";

const source = (path) => fileURLToPath(new URL(`src/${path}`, import.meta.url));

export default {
  // Only the tests of the command and of the page use the build.
  resolve: { alias: { "canicrawl/node": source("node.ts"), canicrawl: source("index.ts") } },
  test: {
    include: ["test/**/*.test.js"],
    setupFiles: ["test/support/setup.js"],
    // Tests mostly wait for servers and child processes.
    maxWorkers: 3,
    // A browser test fails now and then on a busy runner. The report marks each test that needed a second try.
    retry: process.env.CI ? 1 : 0,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
};
