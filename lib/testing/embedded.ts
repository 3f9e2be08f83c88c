import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import path from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { extensions } from "@/lib/db/embedded/backend";
import { startBridge, type Bridge } from "@/lib/db/embedded/bridge";
import { packageRoot } from "@/lib/package";

/** Inside node_modules, so that installing another PGlite drops it. */
const EMPTY_CLUSTER = path.join(packageRoot, "node_modules", ".cache", "empty-cluster.tar");

/** An empty embedded database in memory. `initdb` takes seconds, so its result is kept. */
export async function startEmbedded(): Promise<Bridge> {
  if (!existsSync(EMPTY_CLUSTER)) {
    const fresh = await PGlite.create();
    const draft = `${EMPTY_CLUSTER}.${randomUUID()}`;
    await mkdir(path.dirname(draft), { recursive: true });
    await writeFile(draft, Buffer.from(await (await fresh.dumpDataDir("none")).arrayBuffer()));
    await rename(draft, EMPTY_CLUSTER);
    await fresh.close();
  }
  return startBridge(await PGlite.create({ extensions, loadDataDir: new Blob([await readFile(EMPTY_CLUSTER)]) }));
}
