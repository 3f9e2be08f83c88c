import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import type { Api, InputOf } from "@/lib/api/client";
import { addSource, listSources, syncSource } from "@/lib/api/sources";
import { getWork } from "@/lib/api/system";
import type { Db } from "@/lib/db/connection";
import { openInstance } from "@/lib/server/instance";
import { createTestInstance } from "@/lib/testing/instance";
import { buildCommits } from "@/lib/testing/master/busy";
import { ingestedState } from "@/lib/testing/master/end-state";
import { createHistory } from "@/lib/testing/master/fixture";
import { MasterModel } from "@/lib/testing/master/model";
import { startFakeMaster, type FakeMaster } from "@/lib/testing/master/server";

export const PATIENCE = { timeout: 150_000, interval: 100 };

export async function scratchFolder(): Promise<string> {
  const folder = await mkdtemp(path.join(tmpdir(), "botsheriff-faults-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

async function endState(db: Db): Promise<unknown> {
  const incidents = await db.incident.findMany({
    where: { tab: { not: null } },
    select: { tab: true, class: true, kind: true, test: true, testCount: true, suspectSha: true, endingSha: true },
  });
  expect(incidents.length).toBeGreaterThan(0);
  return { ...(await ingestedState(db)), incidents: incidents.map((incident) => JSON.stringify(incident)).sort() };
}

export interface Scenario {
  master: FakeMaster;
  source: InputOf<typeof addSource>;
  /** The master builds the next eight commits. */
  advance: () => void;
  /** Resolves when the master has had this many more requests for steps or logs. */
  afterReads: (count: number) => Promise<void>;
  /** Nothing may be using an embedded database. */
  expectCleanEnd: (dataDir: string, databaseUrl: string | undefined) => Promise<void>;
}

/** A master that will build `rounds` times eight commits. */
export async function startScenario(rounds: number): Promise<Scenario> {
  const { repository, commits, remove } = await createHistory(rounds * 8);
  const model = new MasterModel();
  const master = await startFakeMaster(model);
  onTestFinished(() => (master.close(), remove()));
  const source = { url: master.url, repository, backfillDays: 30 };
  const reads = (): number => master.requests.filter((request) => /steps|logs/.test(request.path)).length;
  let built = 0;
  return {
    master,
    source,
    advance: () => buildCommits(model, commits.slice(0, (built += 8)), built - 8),
    async afterReads(count) {
      const target = reads() + count;
      await vi.waitUntil(() => reads() >= target, { ...PATIENCE, interval: 2 });
    },
    async expectCleanEnd(dataDir, databaseUrl) {
      master.delayMs = 0;
      const clean = await createTestInstance();
      onTestFinished(clean.close);
      await clean.api(addSource, source);
      await clean.finishWork();
      const { context, close } = await openInstance({ dataDir, databaseUrl, worker: false });
      expect(await endState(context.db).finally(close)).toEqual(await endState(clean.db));
    },
  };
}

export async function syncAll(api: Api): Promise<void> {
  for (const { id } of (await api(listSources, {})).items) await api(syncSource, { id });
}

/** Waits until a server has taken in and triaged all that its master has. */
export async function caughtUp(api: Api): Promise<void> {
  await vi.waitFor(async () => {
    await syncAll(api);
    await vi.waitFor(async () => expect((await api(getWork, {})).items).toEqual([]), PATIENCE);
    expect((await api(listSources, {})).items).toMatchObject([{ health: "ok", progress: { retrying: 0 } }]);
  }, PATIENCE);
}
