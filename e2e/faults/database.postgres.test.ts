import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { addSource } from "@/lib/api/sources";
import { startProduct, type ProductOptions } from "../support/product";
import { mountSmallDisk, startCluster } from "./machine";
import { caughtUp, PATIENCE, scratchFolder, startScenario, syncAll } from "./scenario";

const RESTARTS = process.env.LONG_TESTS ? 10 : 1;

async function serve(options: ProductOptions) {
  const product = await startProduct("serve", options);
  onTestFinished(() => product.stop("SIGKILL"));
  return product;
}

test("a server outlives restarts of PostgreSQL in mid-ingest, and loses nothing", async () => {
  const cluster = await startCluster(await scratchFolder());
  const scenario = await startScenario(RESTARTS + 1);
  scenario.master.delayMs = 10;
  const { api, dataDir } = await serve({ env: { DATABASE_URL: cluster.url } });
  scenario.advance();
  await api(addSource, scenario.source);
  for (let round = 0; round < RESTARTS; round++) {
    scenario.advance();
    await Promise.all([scenario.afterReads(5 + round), syncAll(api)]);
    await cluster.restart(round % 2 ? "fast" : "immediate");
    await caughtUp(api);
  }
  await scenario.expectCleanEnd(dataDir, cluster.url);
});

test.each(["embedded", "PostgreSQL"])("a full disk under the %s database is named, and costs nothing", async (kind) => {
  const disk = await mountSmallDisk();
  const cluster = kind === "embedded" ? undefined : await startCluster(disk.folder);
  const options = { dataDir: path.join(disk.folder, "data"), env: { DATABASE_URL: cluster?.url ?? "" } };
  const scenario = await startScenario(4);
  let product = await serve(options);
  scenario.advance();
  await product.api(addSource, scenario.source);
  await caughtUp(product.api);

  await disk.fill();
  for (let round = 1; round < 4; round++) scenario.advance();
  await syncAll(product.api).catch(() => undefined);
  await vi.waitFor(() => expect(product.printed()).toMatch(/no space left|disk is full/i), PATIENCE);
  await disk.free();

  // Either database may have stopped, as PostgreSQL does when it cannot write its journal.
  await product.stop();
  await cluster?.restart("fast");
  product = await serve(options);
  await caughtUp(product.api);
  await product.stop();
  await scenario.expectCleanEnd(options.dataDir, cluster?.url);
});
