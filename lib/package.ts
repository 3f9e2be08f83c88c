import { readFileSync } from "node:fs";
import path from "node:path";

/** This file is one folder below the root both as source (lib/) and when bundled (dist/). */
export const packageRoot = path.dirname(import.meta.dirname);

export const { version } = JSON.parse(readFileSync(path.join(packageRoot, "package.json"), "utf8")) as {
  version: string;
};
