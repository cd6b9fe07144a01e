export default {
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
