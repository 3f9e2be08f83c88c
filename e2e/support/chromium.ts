import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import { execaSync } from "execa";
import which from "which";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

function find(): string | undefined {
  const candidates = [process.env.CHROMIUM_PATH, ...NAMES.map((name) => which.sync(name, { nothrow: true }))];
  return [...candidates, chromium.executablePath()].find((file): file is string => !!file && existsSync(file));
}

function install(): void {
  const run = execaSync({ stdio: "inherit", preferLocal: true, env: { DEBIAN_FRONTEND: "noninteractive" } });
  // Debian's package brings the system libraries that Playwright's download lacks, but only root can install it.
  if (process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    run("apt-get", ["update"]);
    run("apt-get", ["install", "--yes", "--no-install-recommends", "chromium", "fonts-dejavu-core"]);
  } else {
    run("playwright", ["install", "chromium"]);
  }
}

export function findOrInstallChromium(): string {
  if (!find()) install();
  const found = find();
  if (!found) throw new Error("Chromium could not be installed. Install it, or set CHROMIUM_PATH.");
  return found;
}
