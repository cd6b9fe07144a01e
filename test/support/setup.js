import fc from "fast-check";

// Property tests are seeded. For a longer search: FUZZ_SEED=7 FUZZ_RUNS=20000 npm test
fc.configureGlobal({ seed: Number(process.env.FUZZ_SEED ?? 9309), numRuns: Number(process.env.FUZZ_RUNS ?? 300) });
