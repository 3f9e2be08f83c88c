import { rm } from "node:fs/promises";
import { build } from "esbuild";

await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: {
    cli: "lib/cli/main.ts",
    "database-thread": "lib/db/embedded/thread.ts",
    "jobs-thread": "lib/jobs/thread.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  packages: "external",
  alias: { "@": "." },
  logLevel: "warning",
});
