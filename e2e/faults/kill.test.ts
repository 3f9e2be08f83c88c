import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { listBots } from "@/lib/api/bots";
import { addSource } from "@/lib/api/sources";
import { createScratchDatabase } from "@/lib/testing/database";
import { startProduct } from "../support/product";
import { caughtUp, PATIENCE, scratchFolder, startScenario, syncAll } from "./scenario";

const KILLS = process.env.LONG_TESTS ? 50 : 3;

test(`${KILLS} kill -9s at random moments of ingest lose and double nothing`, async () => {
  const server = process.env.TEST_DATABASE_URL;
  const database = server ? await createScratchDatabase(server) : undefined;
  onTestFinished(() => database?.close());
  const options = { dataDir: await scratchFolder(), env: { DATABASE_URL: database?.url ?? "" } };
  const scenario = await startScenario(KILLS + 1);

  // A round has 30 reads. The pause reaches into parsing and triage.
  const moment = fc.record({ reads: fc.nat(30), pauseMs: fc.nat(400) });
  for (const [round, { reads, pauseMs }] of fc.sample(moment, { numRuns: KILLS, unbiased: true }).entries()) {
    const product = await startProduct("serve", options);
    try {
      scenario.advance();
      const reached = scenario.afterReads(reads);
      await (round === 0 ? product.api(addSource, { ...scenario.source, pollSeconds: 3600 }) : syncAll(product.api));
      await reached;
      await sleep(round % 2 ? pauseMs : 0);
    } finally {
      await product.stop("SIGKILL");
    }
  }

  const product = await startProduct("serve", options);
  try {
    await caughtUp(product.api);
    // The next poll is an hour away, so only the event can bring these builds.
    await vi.waitUntil(() => scenario.master.listeners.size === 1, PATIENCE);
    await caughtUp(product.api);
    scenario.advance();
    scenario.master.announce("builds/1/finished");
    const newest = async () => (await product.api(listBots, {})).items[0]?.latest?.number;
    await vi.waitFor(async () => expect(await newest()).toBe((KILLS + 1) * 8), PATIENCE);
    await caughtUp(product.api);
  } finally {
    await product.stop();
  }
  await scenario.expectCleanEnd(options.dataDir, database?.url);
});
