import { defineConfig } from "@playwright/test";
import { findOrInstallChromium } from "./e2e/support/chromium";

export default defineConfig({
  workers: 1,
  forbidOnly: true,
  // A test that passes only the second time is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: "list",
  // These only end a hang. Speed is measured by `npm run bench`.
  timeout: 360_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: findOrInstallChromium() },
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "pages", testDir: "e2e/pages", testMatch: "*.spec.ts" },
    { name: "lab", testDir: "e2e/lab", testMatch: "*.spec.ts", timeout: 1_200_000 },
    { name: "package", testDir: "e2e/package", testMatch: "*.spec.ts", timeout: 900_000 },
    // A run empties its own folder only, so that two can go side by side.
  ].map((project) => ({ ...project, outputDir: `test-results/${project.name}` })),
});
