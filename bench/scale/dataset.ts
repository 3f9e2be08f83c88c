import { createHash } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, readdir, rename } from "node:fs/promises";
import path from "node:path";
import { Writable } from "node:stream";
import type { Context } from "@/lib/context";
import { storeLog } from "@/lib/db/logs";
import { readMigrations } from "@/lib/db/migrate";
import { exportStream } from "@/lib/db/transfer/export";
import { packageRoot } from "@/lib/package";
import { openInstance } from "@/lib/server/instance";
import { createTestDatabase } from "@/lib/testing/database";
import { feed } from "../simulator/feed";
import { simulate, type Fleet, type FleetSize } from "../simulator/simulate";

export const CACHE = path.join(packageRoot, "node_modules", ".cache", "bench");
export const LONG_LOG = { name: "long", lines: 1_000_000 };
/** The newest builds are left out of the database, for ingest to be timed on. */
const HELD_BACK = 3000;
/** Filling takes minutes, so an export is kept while "the last few days" still means its builds. */
const KEPT_MS = 86_400_000;

export interface Dataset {
  exportFile: string;
  fleet: Fleet;
  heldBack: Fleet["builds"];
}

function* longLogText(): Generator<string> {
  for (let first = 0; first < LONG_LOG.lines; first += 1000) {
    const line = (n: number): string => `PASS: LLVM :: CodeGen/X86/case-${n * 7919}.ll (${n} of ${LONG_LOG.lines})\n`;
    yield Array.from({ length: 1000 }, (_, n) => line(first + n + 1)).join("");
  }
}

async function fill(context: Context, fleet: Fleet): Promise<void> {
  await feed(context, fleet, {
    commitsPerRound: 200,
    async afterRound(fed) {
      // A server's autovacuum would not keep up with this pace.
      if (fed <= 1000 || fed % 4000 === 0) await context.pool.query("ANALYZE");
      if (fed % 4000 === 0) console.error(`filled ${fed} of ${fleet.commits.length} commits`);
    },
  });
  const { buildId, stepNumber } = await context.db.log.findFirstOrThrow({ orderBy: { id: "desc" } });
  await storeLog(context.db, buildId, { stepNumber, name: LONG_LOG.name, text: longLogText(), parse: false });
}

async function writeExport(fleet: Fleet, file: string): Promise<void> {
  const database = await createTestDatabase();
  const { context, close } = await openInstance({ dataDir: CACHE, databaseUrl: database.url, worker: false });
  try {
    await fill(context, fleet);
    await (await exportStream(context)).pipeTo(Writable.toWeb(createWriteStream(`${file}.partial`)));
    await rename(`${file}.partial`, file);
  } finally {
    await close();
    await database.close();
  }
}

/** A simulated fleet that has been through the real pipeline, as an export that either database can load. */
export async function datasetOf(size: FleetSize): Promise<Dataset> {
  await mkdir(CACHE, { recursive: true });
  const key = createHash("sha256")
    .update(JSON.stringify([size, await readMigrations()]))
    .digest("hex")
    .slice(0, 12);
  const kept = (await readdir(CACHE)).map((name) => Number(new RegExp(`^${key}-(\\d+)\\.gz$`).exec(name)?.[1]));
  const end = kept.find((time) => time > Date.now() - KEPT_MS) ?? Math.floor(Date.now() / 1000) * 1000;
  const fleet = simulate(size, end);
  const exportFile = path.join(CACHE, `${key}-${end}.gz`);
  if (!existsSync(exportFile)) await writeExport({ ...fleet, builds: fleet.builds.slice(0, -HELD_BACK) }, exportFile);
  return { exportFile, fleet, heldBack: fleet.builds.slice(-HELD_BACK) };
}
