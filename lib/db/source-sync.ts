import type { BuildToRead, KnownBuild, Listing } from "@/lib/sources/adapter";
import { markReady, storeBuilders, storeBuilds, storeChanges, type SourceKey } from "./builds";
import type { Db } from "./connection";
import type { PrismaClient } from "./generated/client";
import { storableJson } from "./storable";

const LOST = "The source no longer has this build.";

/** They stay, with what is known of them, and show nothing about any test. */
async function giveUpOn(db: Db, sourceId: number, externalIds?: string[]): Promise<void> {
  const where = { builder: { sourceId }, externalId: externalIds && { in: externalIds } };
  const lost = await db.build.findMany({
    where: { ...where, state: { in: ["running", "listed"] } },
    select: { id: true },
  });
  const ids = lost.map(({ id }) => id);
  await db.$executeRaw`
    UPDATE "Build" SET error = ${LOST}, result = coalesce(result, 'cancelled'), "retryAt" = NULL WHERE id = ANY(${ids}::int[])`;
  await db.log.deleteMany({ where: { buildId: { in: ids } } });
  await markReady(db, ids);
  // The same ids and links now lead to other builds.
  await db.build.updateMany({ where, data: { externalId: null, url: null } });
}

export function storeListing(db: PrismaClient, source: SourceKey, listing: Listing<unknown>): Promise<void> {
  const { cursor, builders, builds = [], changes = [], reset, vanished = [], progress } = listing;
  return db.$transaction(async (tx) => {
    await tx.$executeRaw`
      UPDATE "Source" SET cursor = ${storableJson(cursor)}::jsonb, progress = nullif(coalesce(${progress ?? null}::float, progress), 1)
      WHERE id = ${source.id}`;
    if (reset) {
      await giveUpOn(tx, source.id);
      await tx.builder.updateMany({ where: { sourceId: source.id }, data: { externalId: null, retired: true } });
    }
    if (vanished.length > 0) await giveUpOn(tx, source.id, vanished);
    if (builders) await storeBuilders(tx, source.id, builders);
    await storeChanges(tx, source, changes);
    await storeBuilds(tx, source, builds);
  });
}

export function runningBuilds(db: Db, sourceId: number): Promise<KnownBuild[]> {
  return db.$queryRaw`
    SELECT builder.name AS builder, number, build."externalId", "startedAt", "finishedAt", result::text
    FROM "Build" build JOIN "Builder" builder ON builder.id = "builderId"
    WHERE state = 'running' AND "sourceId" = ${sourceId} AND build."externalId" IS NOT NULL`;
}

export interface UnreadBuild extends Omit<BuildToRead, "lastPassId"> {
  id: number;
  attempts: number;
  /** The build just before it, if that was green and this one is news or began its bot's present red streak. */
  lastPass: { id: number; externalId: string } | null;
}

/** News first; then the bots that are red now, each one's newest build before anyone's second; then the past. */
export function unreadBuilds(db: Db, sourceId: number, except: number[], limit: number): Promise<UnreadBuild[]> {
  return db.$queryRaw`
    WITH builder AS MATERIALIZED (
      SELECT id, name,
        (SELECT number FROM "Build" WHERE "builderId" = builder.id ORDER BY "startedAt" DESC LIMIT 1) AS newest,
        (SELECT "startedAt" FROM "Build" WHERE "builderId" = builder.id AND result IN ('success', 'warnings')
          ORDER BY "startedAt" DESC LIMIT 1) AS "greenAt"
      FROM "Builder" builder
      WHERE "sourceId" = ${sourceId} AND EXISTS (SELECT FROM "Build" WHERE state = 'listed' AND "builderId" = builder.id)
    ), next AS (
      SELECT build.id, builder.name AS builder, "builderId", number, "externalId", "startedAt", "finishedAt", result::text,
        attempts, backfilled, coalesce("startedAt" < "greenAt", false) AS past, newest - number AS age
      FROM builder JOIN "Build" build ON build."builderId" = builder.id
      WHERE state = 'listed' AND "externalId" IS NOT NULL AND build.id <> ALL(${except}::int[])
        AND ("retryAt" IS NULL OR "retryAt" <= ${new Date()})
      ORDER BY attempts, backfilled, past, age, build.id LIMIT ${limit}
    )
    SELECT next.*, (
      SELECT json_build_object('id', id, 'externalId', "externalId") FROM (
        SELECT * FROM "Build" WHERE "builderId" = next."builderId" AND "startedAt" <= next."startedAt"
          AND number < next.number ORDER BY "startedAt" DESC, number DESC LIMIT 1) AS before
      WHERE result IN ('success', 'warnings') AND "externalId" IS NOT NULL AND NOT (next.backfilled AND next.past)
    ) AS "lastPass"
    FROM next ORDER BY attempts, backfilled, past, age, id`;
}

/** Whether some of a branch's builds wait to be parsed, or for the first try at their logs. */
export async function buildsAreOnTheirWay(db: Db, branchId: number): Promise<boolean> {
  const rows = await db.$queryRaw<unknown[]>`
    SELECT id FROM "Build" WHERE state IN ('listed', 'fetched') AND "branchId" + 0 = ${branchId} AND attempts = 0
    ORDER BY state, "builderId" LIMIT 1`;
  return rows.length > 0;
}
