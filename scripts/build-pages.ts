import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";

const FOLDERS = ["app", "components", "lib", "public"];
const FILES = ["next.config.js", "package-lock.json", "postcss.config.js", "tsconfig.json"];
/** `next build` deletes it, so a build that fails leaves none. */
const STAMP = ".next/inputs.sha256";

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

// `npm start` builds each time; with nothing changed that should not cost a wait.
const inputs = hashOfInputs();
if (!existsSync(STAMP) || readFileSync(STAMP, "utf8") !== inputs) {
  await execa("next", ["build"], { env: { NEXT_TELEMETRY_DISABLED: "1" }, preferLocal: true, stdio: "inherit" });
  writeFileSync(STAMP, inputs);
}
