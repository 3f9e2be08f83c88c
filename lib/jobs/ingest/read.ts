import { setTimeout as sleep } from "node:timers/promises";
import { addFacts, markReady, storeDetails } from "@/lib/db/builds";
import { storeLog } from "@/lib/db/logs";
import { unreadBuilds, type UnreadBuild } from "@/lib/db/source-sync";
import type { SourceAdapter, SourceClient } from "@/lib/sources/adapter";
import { adapterFor, clientFor } from "@/lib/sources/adapters";
import { SourceError } from "@/lib/sources/source-error";
import { REQUESTS_AT_ONCE } from "@/lib/sources/turns";
import type { Job, JobContext } from "../job";
import { backOffUntil, loadSource, markStale, reasonOf, unlessRemoved, type PolledSource } from "./health";

/** With the pauses between them, about two days. */
const MAX_ATTEMPTS = 20;
const MAX_PAUSE_SECONDS = 6 * 3600;
const BATCH = 50;
/** A batch is chosen again this often, so that news overtakes a backfill. */
const BATCH_MS = 1000;

interface Reader extends JobContext {
  source: PolledSource;
  adapter: SourceAdapter;
  client: SourceClient;
}

async function readBuild({ db, adapter, client }: Reader, { lastPass, ...build }: UnreadBuild): Promise<void> {
  await db.$executeRaw`DELETE FROM "Log" WHERE "buildId" = ${build.id}`;
  const details = await adapter.read(
    client,
    { ...build, lastPassId: lastPass?.externalId },
    async (log) => (await storeLog(db, build.id, log)).lineCount,
  );
  if (lastPass) await addFacts(db, lastPass.id, details.lastPassFacts);
  await storeDetails(db, build.id, details);
}

async function postpone({ db }: Reader, { id, attempts }: UnreadBuild, error: string, giveUp: boolean): Promise<void> {
  await db.$transaction(async (tx) => {
    const data = { error, attempts: attempts + 1, retryAt: giveUp ? null : backOffUntil(attempts, MAX_PAUSE_SECONDS) };
    const { count } = await tx.build.updateMany({ where: { id, state: "listed" }, data });
    if (count === 0) return;
    await tx.log.deleteMany({ where: { buildId: id } });
    if (giveUp) await markReady(tx, [id]);
  });
}

/** Throws if the whole source is at fault; one build's fault only postpones that build. */
async function readOrPostpone(reader: Reader, build: UnreadBuild): Promise<void> {
  try {
    await readBuild(reader, build);
  } catch (error) {
    if (reader.signal.aborted || !(await loadSource(reader.db, reader.source.id))) throw error;
    if (!(error instanceof SourceError)) {
      reader.log.error({ err: error, buildId: build.id }, "a build's logs were not stored");
      return postpone(reader, build, "Its logs could not be stored; the server's log has the cause.", false);
    }
    if (error.retryAt || error.status === 429) throw error;
    await reader.adapter.check(reader.client);
    await postpone(reader, build, reasonOf(error), build.attempts + 1 >= MAX_ATTEMPTS);
  }
}

/** Each lane takes the next build when it is free, so that a huge log holds up no other. */
async function readAll(reader: Reader): Promise<void> {
  const { db, source } = reader;
  const inHand = new Set<number>();
  let batch = Promise.resolve<UnreadBuild[]>([]);
  let chosenAt = 0;
  const failures: unknown[] = [];

  async function take(): Promise<UnreadBuild | undefined> {
    const mine = batch.then((rest) => {
      if (rest.length > 0 && Date.now() - chosenAt < BATCH_MS) return rest;
      chosenAt = Date.now();
      return unreadBuilds(db, source.id, [...inHand], BATCH);
    });
    batch = mine.then(
      ([first, ...rest]) => (first && inHand.add(first.id), rest),
      () => [],
    );
    return (await mine)[0];
  }

  async function lane(): Promise<void> {
    while (failures.length === 0) {
      const build = await take();
      if (build) await readOrPostpone(reader, build).finally(() => inHand.delete(build.id));
      else if (inHand.size > 0) await sleep(50);
      else return;
    }
  }

  await Promise.all(Array.from({ length: REQUESTS_AT_ONCE }, () => lane().catch((error) => failures.push(error))));
  if (failures.length > 0) throw failures[0];
}

/** Fetches the steps and logs of builds that were not green. */
export const readJob: Job = {
  name: "read-builds",
  concurrency: 4,
  async due({ db }) {
    const sources = await db.$queryRaw<{ id: number }[]>`
      SELECT id FROM "Source" source WHERE error IS NULL AND "nextSyncAt" IS NOT NULL AND EXISTS (
        SELECT FROM "Build" build JOIN "Builder" builder ON builder.id = "builderId"
        WHERE state = 'listed' AND "sourceId" = source.id AND build."externalId" IS NOT NULL
          AND ("retryAt" IS NULL OR "retryAt" <= ${new Date()}))`;
    return sources.map(({ id }) => id);
  },
  run: (context, id) =>
    unlessRemoved(context.db, id, (source) =>
      readAll({ ...context, source, adapter: adapterFor(source.kind), client: clientFor(context, source) }).catch(
        async (error: unknown) => {
          if (!(error instanceof SourceError)) throw error;
          await markStale(context.db, source, error);
        },
      ),
    ),
};
