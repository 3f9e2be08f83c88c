import { runningBuilds, storeListing } from "@/lib/db/source-sync";
import { retryBuildsNow } from "@/lib/db/sources";
import { adapterFor, clientFor } from "@/lib/sources/adapters";
import { SourceError } from "@/lib/sources/source-error";
import type { Job, JobContext } from "../job";
import { markStale, unlessRemoved, type PolledSource } from "./health";

async function pollOnce(context: JobContext, source: PolledSource): Promise<void> {
  const { db } = context;
  const client = clientFor(context, source);
  const state = { cursor: source.cursor, running: await runningBuilds(db, source.id) };
  let progress = 1;
  for await (const listing of adapterFor(source.kind).poll(client, state)) {
    await storeListing(db, source, listing);
    progress = listing.progress ?? progress;
  }
  const now = new Date();
  const next = progress < 1 ? now : new Date(now.getTime() + client.options.pollSeconds * 1000);
  // `nextSyncAt` has moved if an event or a person asked for another poll meanwhile, or if a read found the source down.
  await db.$executeRaw`
    UPDATE "Source" SET "syncedAt" = ${now}, error = NULL, "errorCount" = 0, "pausedUntil" = NULL,
      progress = CASE WHEN ${progress < 1} THEN progress END,
      "nextSyncAt" = CASE WHEN "nextSyncAt" = ${source.nextSyncAt} THEN ${next} ELSE "nextSyncAt" END
    WHERE id = ${source.id} AND "nextSyncAt" IS NOT NULL AND "errorCount" = ${source.errorCount}`;
  if (source.error) await retryBuildsNow(db, source.id);
}

/** Lists a source's builders, changes and builds. */
export const pollJob: Job = {
  name: "poll",
  concurrency: 4,
  async due({ db }) {
    const sources = await db.source.findMany({ where: { nextSyncAt: { lte: new Date() } }, select: { id: true } });
    return sources.map(({ id }) => id);
  },
  run: (context, id) =>
    unlessRemoved(context.db, id, (source) =>
      pollOnce(context, source).catch(async (error: unknown) => {
        if (!(error instanceof SourceError)) throw error;
        await markStale(context.db, source, error);
      }),
    ),
};
