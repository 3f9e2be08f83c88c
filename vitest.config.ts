import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{app,bench,components,e2e,lib}/**/*.test.{ts,tsx}"],
    // These need a PostgreSQL server, the path of PowerShell and GitHub's API description: see docs/architecture.md.
    exclude: [
      ...(process.env.TEST_DATABASE_URL ? [] : ["**/*.postgres.test.ts"]),
      ...(process.env.PWSH ? [] : ["**/*.pwsh.test.ts"]),
      ...(process.env.GITHUB_OPENAPI ? [] : ["**/*.github.test.ts"]),
    ],
    maxWorkers: 2,
    // Loading the code and compiling the embedded database again for each file would take longer than the tests.
    isolate: false,
    restoreMocks: true,
    setupFiles: ["lib/testing/seed-properties.ts"],
    // Tests that have a short and a whole version read this.
    env: { LONG_TESTS: mode === "long" ? "1" : "" },
    // These only end a hang. Speed is measured by `npm run bench`.
    testTimeout: mode === "long" ? 10_800_000 : 360_000,
    hookTimeout: 180_000,
  },
}));
