import { setTimeout as sleep } from "node:timers/promises";
import { sourceKindSchema } from "@/lib/api/sources";
import { messageOf } from "@/lib/errors";
import { adapterFor, ADAPTERS, clientFor } from "@/lib/sources/adapters";
import type { Job, JobContext } from "../job";
import { backOffUntil, loadSource, type PolledSource } from "./health";

/** However many events come, polls stay this far apart. */
const MIN_POLL_GAP_MS = 1000;
const CHECK_EVERY_MS = 2000;

const KINDS = sourceKindSchema.options.filter((kind) => ADAPTERS[kind]?.listen);

async function askForPoll({ db }: JobContext, id: number): Promise<void> {
  await db.$executeRaw`
    UPDATE "Source" SET "nextSyncAt" = greatest(${new Date()}, "syncedAt" + ${MIN_POLL_GAP_MS}::int * interval '1 ms')
    WHERE id = ${id} AND error IS NULL AND "nextSyncAt" IS NOT NULL`;
}

/** A source without events is asked for them less and less often: polling alone is enough. */
async function keepListening(context: JobContext, source: PolledSource): Promise<void> {
  const { signal, log } = context;
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      await adapterFor(source.kind).listen?.(clientFor(context, source), () => {
        failures = 0;
        return askForPoll(context, source.id);
      });
    } catch (error) {
      log.debug({ reason: messageOf(error) }, "a source's events stopped");
    }
    const pause = backOffUntil(failures - 1, 900).getTime() - Date.now();
    await sleep(pause, undefined, { signal }).catch(() => undefined);
  }
}

/** Turns a source's events into polls. */
export const listenJob: Job = {
  name: "listen",
  standing: true,
  concurrency: 6,
  async due({ db }) {
    const where = { kind: { in: KINDS }, error: null, nextSyncAt: { not: null } };
    return (await db.source.findMany({ where, select: { id: true } })).map(({ id }) => id);
  },
  async run(context, id) {
    const source = await loadSource(context.db, id);
    if (!source) return;
    const over = new AbortController();
    const listening = keepListening({ ...context, signal: AbortSignal.any([context.signal, over.signal]) }, source);
    try {
      const where = { id, url: source.url, options: { equals: source.options ?? {} }, error: null };
      while (await context.db.source.count({ where }))
        await sleep(CHECK_EVERY_MS, undefined, { signal: context.signal });
    } finally {
      over.abort();
      await listening;
    }
  },
};
