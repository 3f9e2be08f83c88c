import fc from "fast-check";

fc.configureGlobal({ seed: 20270102, numRuns: process.env.LONG_TESTS ? 2000 : 100 });
