export default {
  test: {
    include: ["test/**/*.test.js"],
    setupFiles: ["test/support/setup.js"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
};
