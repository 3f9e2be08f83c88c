// npm runs this before packing, when installing from git, and after `npm ci`. Plain JavaScript, as tsx may be absent.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import process from "node:process";

const npm = (...args) =>
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], {
    // Standard output is where `npm pack` names its tarball.
    stdio: ["ignore", 2, 2],
    env: { ...process.env, npm_config_global: "false" },
  });

// A global install from git leaves the clone without the tools that build it.
if (!existsSync("node_modules/esbuild")) npm("ci", "--include=dev", "--ignore-scripts");
npm("run", "--silent", "build");
