import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";

const FOLDERS = ["app", "components", "lib", "prisma", "public", "scripts"];
const FILES = ["next.config.js", "package.json", "package-lock.json", "postcss.config.js", "tsconfig.json"];
/** Each builder deletes its own, so a build that fails leaves none. */
const STAMPS = ["dist/inputs.sha256", ".next/inputs.sha256"];

function hashOfInputs(): string {
  const nested = FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => path.join(folder, name)),
  );
  const hash = createHash("sha256");
  for (const file of [...FILES, ...nested].sort()) {
    if (!file.includes(".test.") && statSync(file).isFile()) hash.update(file).update(readFileSync(file));
  }
  return hash.digest("hex");
}

// `npm start`, the tests and `npm pack` all build. With nothing changed, none should wait or disturb what is running.
const inputs = hashOfInputs();
if (!STAMPS.every((stamp) => existsSync(stamp) && readFileSync(stamp, "utf8") === inputs)) {
  const run = execa({ env: { NEXT_TELEMETRY_DISABLED: "1" }, preferLocal: true, stdio: "inherit" });
  await run`tsx scripts/generate-client.ts`;
  // The generated client is among the inputs.
  const built = hashOfInputs();
  await run`tsx scripts/bundle.ts`;
  await run`next build`;
  for (const stamp of STAMPS) writeFileSync(stamp, built);
}
