import { once } from "node:events";
import { range } from "es-toolkit";
import { expect, onTestFinished, test } from "vitest";
import { addSource } from "@/lib/api/sources";
import { createHttp } from "@/lib/sources/http";
import { createTestInstance } from "@/lib/testing/instance";
import { botsheriff } from "../support/product";
import { caughtUp, scratchFolder, startScenario, syncAll } from "./scenario";

const KILLS = process.env.LONG_TESTS ? 15 : 1;

test("three workers share the work and the limit on requests, and go on when one is killed", async () => {
  const { api, pool, dataDir, databaseUrl, close } = await createTestInstance();
  onTestFinished(close);
  const scenario = await startScenario(KILLS + 1);
  const { master } = scenario;
  master.delayMs = 15;

  const name = (index: number) => `worker-${index}`;
  async function startWorker(index: number) {
    // Each has its own folder, as on a machine of its own, and is known to PostgreSQL by its name.
    const env = { DATABASE_URL: `${databaseUrl}?application_name=${name(index)}` };
    const worker = botsheriff(["worker", "--data", await scratchFolder()], { env });
    onTestFinished(async () => void (worker.kill("SIGKILL"), await worker));
    await Promise.race([once(worker.stdout, "data"), worker.then(({ stderr }) => Promise.reject(new Error(stderr)))]);
    return { worker };
  }
  const workers = await Promise.all(range(3).map(startWorker));

  scenario.advance();
  await api(addSource, scenario.source);
  await scenario.afterReads(1);
  // As a forced build would, from yet another process.
  const http = createHttp({ pool, signal: new AbortController().signal }, { url: `${master.url}/` });
  await Promise.all(range(10).map(() => http.send("api/v2/masters", {})));
  await caughtUp(api);
  const reads = master.requests.map(({ path }) => path).filter((path) => /^(?:logs|steps)/.test(path));
  expect(reads).toEqual([...new Set(reads)]);
  expect(master.mostAtOnce).toBe(2);

  for (let round = 0; round < KILLS; round++) {
    scenario.advance();
    const reached = scenario.afterReads(5);
    master.fault = (path) => path.includes("offset=10000") && "hang";
    await syncAll(api);
    await reached;
    const { rows } = await pool.query(`
      SELECT application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
      WHERE locktype = 'advisory' AND classid = hashtext('read-builds')::oid AND datname = current_database()`);
    const index = range(3).findIndex((each) => name(each) === rows[0].application_name);
    master.fault = () => undefined;
    workers[index]!.worker.kill("SIGKILL");
    await caughtUp(api);
    if (round + 1 < KILLS) workers[index] = await startWorker(index);
  }
  await scenario.expectCleanEnd(dataDir, databaseUrl);
});
