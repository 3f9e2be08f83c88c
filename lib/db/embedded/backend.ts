import { closeSync, existsSync, fsyncSync, openSync, readdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { pg_trgm } from "@electric-sql/pglite/contrib/pg_trgm";

export const extensions = { pg_trgm };

/** PGlite starts with fsync off, which would lose commits when the power fails. */
const DURABLE_START = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
  ...["fsync=on", "wal_sync_method=fsync"].flatMap((setting) => ["-c", setting]),
];

interface NodeFilesystem {
  stream_ops: { fsync?: (stream: { nfd?: number }) => number };
}

function syncTree(folder: string): void {
  for (const name of ["", ...readdirSync(folder, { recursive: true, encoding: "utf8" })]) {
    const descriptor = openSync(path.join(folder, name), "r");
    fsyncSync(descriptor);
    closeSync(descriptor);
  }
}

/** Made beside its place and then moved, so that a kill cannot leave half a cluster. */
async function createCluster(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  syncTree(draft);
  renameSync(draft, folder);
}

export async function openBackend(folder: string): Promise<PGlite> {
  if (!existsSync(folder)) await createCluster(folder);
  const backend = await PGlite.create(folder, { extensions, startParams: DURABLE_START });
  // Emscripten's Node file system has no fsync of its own, and reports success without one.
  const { NODEFS } = backend.Module as unknown as { NODEFS: NodeFilesystem };
  NODEFS.stream_ops.fsync = ({ nfd }) => {
    if (nfd !== undefined) fsyncSync(nfd);
    return 0;
  };
  return backend;
}
