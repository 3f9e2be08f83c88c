import { createReadStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { startProduct, type Product } from "@/e2e/support/product";
import type { Context } from "@/lib/context";
import { openDatabase } from "@/lib/db/open";
import { retentionSetting } from "@/lib/db/retention";
import { importDatabase } from "@/lib/db/transfer/import";
import { startReplay } from "@/lib/demo/replay";
import { openInstance } from "@/lib/server/instance";
import { createScratchDatabase } from "@/lib/testing/database";
import { MasterModel } from "@/lib/testing/master/model";
import { SOURCE_NAME } from "../simulator/feed";
import type { Dataset } from "./dataset";
import { addBuilds } from "./master";
import { drawSamples, type Samples } from "./samples";

/** The built product, serving a dataset. */
export interface Stage extends Dataset {
  product: Product;
  samples: Samples;
  /** It has the builds that were held back. */
  master: MasterModel;
  /** Both read `master`, once they are told to sync. The first has the fleet's history and the second none. */
  sourceIds: [number, number];
  close: () => Promise<void>;
}

async function pointSourcesAt({ db }: Context, url: string): Promise<Stage["sourceIds"]> {
  const options = { backfillDays: 30, pollSeconds: 86_400 };
  const idle = { kind: "buildbot", url, options, syncedAt: new Date(), nextSyncAt: null } as const;
  const { id, repositoryId, branch } = await db.source.update({ where: { name: SOURCE_NAME }, data: idle });
  const second = await db.source.create({ data: { ...idle, name: "A second master", repositoryId, branch } });
  return [id, second.id];
}

/** On a new database of the PostgreSQL server at `serverUrl` or, without one, embedded. */
export async function setStage(dataset: Dataset, serverUrl: string | undefined): Promise<Stage> {
  const dataDir = await mkdtemp(path.join(tmpdir(), "botsheriff-bench-"));
  const scratch = serverUrl ? await createScratchDatabase(serverUrl) : null;
  const master = new MasterModel();
  addBuilds(master, dataset.fleet, dataset.heldBack);
  const replay = await startReplay(master);

  const database = await openDatabase(dataDir, scratch?.url);
  await importDatabase(database.url, createReadStream(dataset.exportFile));
  const { context, close } = await openInstance({ dataDir, databaseUrl: database.url, worker: false });
  await context.pool.query("VACUUM");
  // The whole history is to stay, and nothing is to run behind what is timed.
  await retentionSetting.write(context.db, { logDays: null, buildDays: null });
  const [samples, sourceIds] = [await drawSamples(context.db), await pointSourcesAt(context, replay.url)];
  await close();
  await database.close();

  const product = await startProduct("serve", { dataDir, env: { DATABASE_URL: scratch?.url ?? "" } });
  return {
    ...dataset,
    product,
    samples,
    master,
    sourceIds,
    async close() {
      await product.stop();
      replay.close();
      await scratch?.close();
      await rm(dataDir, { recursive: true, force: true });
    },
  };
}
