import { z } from "zod";
import { retentionSchema } from "@/lib/api/retention";
import type { Db } from "./connection";
import type { PrismaClient } from "./generated/client";
import { forgetBuilds, IS_EVIDENCE, prunableBuildIds } from "./incidents/retention";
import { setting } from "./settings";

export const retentionSetting = setting("retention", retentionSchema, { logDays: 90, buildDays: 365 });
/** In milliseconds. */
export const nextPruneSetting = setting("retention.next", z.number(), 0);

const LOGS_PER_BATCH = 200;
const BUILDS_PER_BATCH = 1000;

/** Ages count from the newest build, so that an installation that has been switched off loses nothing by it. */
export async function cutOffFor(db: Db, days: number): Promise<Date> {
  const [row] = await db.$queryRaw<{ newest: Date | null }[]>`
    SELECT max((SELECT max("startedAt") FROM "Build" WHERE "builderId" = builder.id)) AS newest FROM "Builder" builder`;
  return new Date(Math.min(row?.newest?.getTime() ?? 0, Date.now()) - days * 86_400_000);
}

/** Deletes the text of some old logs, and says whether it found any. Their failures stay. */
export async function pruneSomeLogs(db: Db, before: Date): Promise<boolean> {
  const pruned = await db.$executeRaw`
    WITH old AS (
      SELECT log.id FROM "Log" log JOIN "Build" build ON build.id = log."buildId"
      WHERE NOT log.pruned AND build.state = 'ready' AND build."startedAt" < ${before} AND NOT ${IS_EVIDENCE}
      LIMIT ${LOGS_PER_BATCH}
    ), text AS (DELETE FROM "LogChunk" WHERE "logId" IN (SELECT id FROM old))
    UPDATE "Log" SET pruned = true WHERE id IN (SELECT id FROM old)`;
  return pruned > 0;
}

/** Deletes some old builds that no incident needs, and says whether it found any. */
export async function pruneSomeBuilds(db: PrismaClient, before: Date): Promise<boolean> {
  const ids = await prunableBuildIds(db, before, BUILDS_PER_BATCH);
  await db.$transaction(async (tx) => {
    await forgetBuilds(tx, ids);
    await tx.build.deleteMany({ where: { id: { in: ids } } });
  });
  return ids.length > 0;
}

export async function databaseBytes(db: Db): Promise<number> {
  const [row] = await db.$queryRaw<{ bytes: number }[]>`SELECT pg_database_size(current_database())::float8 AS bytes`;
  return row?.bytes ?? 0;
}
