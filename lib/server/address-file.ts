import { readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { lockFolder } from "@/lib/db/embedded/lock";

const folderIn = (dataDir: string): string => path.join(dataDir, "server");
const fileIn = (dataDir: string): string => path.join(folderIn(dataDir), "address");

/** Tells commands where the server on this data folder listens, until the returned function is called. */
export async function publishAddress(dataDir: string, url: string): Promise<() => Promise<void>> {
  const unlock = lockFolder(folderIn(dataDir));
  if (!unlock) return () => Promise.resolve();
  await writeFile(fileIn(dataDir), url);
  return () => rm(fileIn(dataDir), { force: true }).finally(unlock);
}

/** A killed server leaves its file but not its lock, and by now its port may be another program's. */
export async function runningServerAddress(dataDir: string): Promise<string | null> {
  const url = await readFile(fileIn(dataDir), "utf8").catch(() => null);
  if (!url) return null;
  const unlock = lockFolder(folderIn(dataDir));
  unlock?.();
  return unlock ? null : url;
}
