import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import path from "node:path";

/** Our bare repository for a location: a mirror of a URL, or one that borrows a checkout's objects. */
export function folderFor(dataDir: string, location: string): string {
  return path.join(dataDir, "git", `${createHash("sha256").update(location).digest("hex").slice(0, 16)}.git`);
}

/** Where to run git for a stored repository, or null while this machine has none of it. */
export function repositoryFolder(dataDir: string, { location }: { location: string }): string | null {
  const folder = folderFor(dataDir, location);
  return existsSync(path.join(folder, "objects")) ? folder : null;
}

/** Deletes our repository for a location that is no longer watched. A checkout that it borrowed from is untouched. */
export function removeFolder(dataDir: string, location: string): Promise<void> {
  return rm(folderFor(dataDir, location), { recursive: true, force: true, maxRetries: 3 });
}
