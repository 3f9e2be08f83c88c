import { access, constants, mkdir, statfs } from "node:fs/promises";
import type { Finding } from "@/lib/api/system";
import { dataFolder, environment } from "@/lib/config";
import { git } from "@/lib/git/run";
import { packageRoot } from "@/lib/package";
import { readSignInSettings } from "@/lib/server/access/settings";
import { requireBuiltPages } from "@/lib/server/pages";
import { examine } from "./finding";

const OLDEST_GIT = "2.34";
const LEAST_FREE_GIB = 1;

function configuration(): string {
  environment();
  const signIn = readSignInSettings();
  return signIn ? `sign-in with GitHub at ${signIn.publicUrl}` : "one person, on loopback";
}

async function folder(chosen: string | undefined): Promise<string> {
  const dataDir = dataFolder(chosen);
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  await access(dataDir, constants.W_OK);
  const { bavail, bsize } = await statfs(dataDir);
  const freeGib = (bavail * bsize) / 2 ** 30;
  if (freeGib < LEAST_FREE_GIB) throw new Error(`${dataDir} has only ${Math.round(freeGib * 1024)} MiB free.`);
  return `${dataDir}, ${Math.floor(freeGib)} GiB free`;
}

async function gitVersion(): Promise<string> {
  const version = /\d[\d.]*/.exec(await git(packageRoot, ["version"]))?.[0] ?? "";
  if (version.localeCompare(OLDEST_GIT, "en", { numeric: true }) >= 0) return version;
  throw new Error(`git ${OLDEST_GIT} or later is needed; this is ${version}.`);
}

/** What can be known without a database. */
export function examineMachine(dataDir: string | undefined): Promise<Finding[]> {
  return Promise.all([
    examine("configuration", configuration),
    examine("data folder", () => folder(dataDir)),
    examine("git", gitVersion),
    examine("pages", () => {
      requireBuiltPages();
      return "built";
    }),
  ]);
}
