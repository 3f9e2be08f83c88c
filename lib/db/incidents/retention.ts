import type { Db } from "../connection";
import { Prisma, type PrismaClient } from "../generated/client";
import { lockTriage } from "./tasks";

/** Incidents that ended before then, and that no person's merge or split ties to one that has not. */
const over = (branchId: number, before: Date): Prisma.Sql => Prisma.sql`
  WITH RECURSIVE old (id) AS (
    SELECT id FROM "Incident" incident
    WHERE "branchId" = ${branchId} AND NOT frozen AND tab IS NOT NULL AND "endedAt" < ${before} AND NOT EXISTS (
      SELECT FROM "Decision" JOIN "Incident" part ON part.id = "targetId"
      WHERE "incidentId" = incident.id AND "undoneAt" IS NULL AND part.tab IS NOT NULL AND coalesce(part."endedAt" >= ${before}, true))
    UNION SELECT merged.id FROM old JOIN "Incident" merged ON merged."mergedIntoId" = old.id)
  SELECT id FROM old`;

/**
 * Freezes the incidents that ended before a time, and lets go of what only they needed. A flake that goes on forgets
 * its sightings from before then.
 */
export async function prepareToPrune(db: PrismaClient, branchId: number, before: Date): Promise<void> {
  await db.$transaction(async (tx) => {
    await lockTriage(tx, branchId);
    await tx.$executeRaw`
      WITH frozen AS (
        UPDATE "Incident" SET frozen = true, dirty = false, symptoms = '[]', "hullFrom" = NULL, "hullTo" = NULL,
          "wakeFrom" = NULL, "wakeBefore" = NULL, horizon = NULL
        WHERE id IN (${over(branchId, before)}) RETURNING id)
      DELETE FROM "IncidentBreakage" WHERE "incidentId" IN (SELECT id FROM frozen)`;
    await tx.$executeRaw`
      UPDATE "Breakage" breakage SET pending = 'removed', quiet = true
      WHERE "branchId" = ${branchId} AND pending IS NULL AND "lastSeenAt" < ${before} AND NOT EXISTS (
        SELECT FROM "IncidentBreakage" link JOIN "Incident" incident ON incident.id = link."incidentId"
        WHERE link."breakageId" = breakage.id
          AND (incident.class <> 'flaky' OR incident."lastSeenAt" < ${before} OR breakage.run->'nextPass' = 'null'))`;
  });
}

/** Whether the row named `build` is what an incident cites as its evidence. */
export const IS_EVIDENCE = Prisma.sql`EXISTS (SELECT FROM "Incident" WHERE "evidenceBuildId" = build.id)`;

/** Whether the row named `build` lies within a breakage, from its last pass to its next. */
export const IS_IN_BREAKAGE = Prisma.sql`EXISTS (
  SELECT FROM "Breakage" WHERE "builderId" = build."builderId" AND "branchId" = build."branchId"
    AND pending IS DISTINCT FROM 'removed'
    AND CASE WHEN placed THEN build.position
      ELSE extract(epoch FROM coalesce(build."finishedAt", build."startedAt")) * 1000 END BETWEEN since AND until)`;

/** Builds from before a time that are no incident's evidence, lie in no breakage, and are not their builder's last pass. */
export async function prunableBuildIds(db: Db, before: Date, limit: number): Promise<number[]> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT build.id FROM "Builder" builder, LATERAL (
      SELECT * FROM "Build" WHERE "builderId" = builder.id AND "startedAt" < ${before} OFFSET 0) AS build
    WHERE NOT ${IS_EVIDENCE} AND NOT ${IS_IN_BREAKAGE} AND build.id IS DISTINCT FROM (
      SELECT "buildId" FROM "Outcome" WHERE "builderId" = build."builderId" AND "branchId" = build."branchId" AND green
      ORDER BY time DESC LIMIT 1)
    LIMIT ${limit}`;
  return rows.map(({ id }) => id);
}

/** Call it in the transaction that deletes the builds. */
export async function forgetBuilds(tx: Db, buildIds: number[]): Promise<void> {
  await tx.$executeRaw`DELETE FROM "Outcome" WHERE "buildId" = ANY(${buildIds}::int[])`;
}

/** Call it before the source's builders are deleted. */
export async function forgetSource(tx: Db, sourceId: number): Promise<void> {
  await tx.$executeRaw`
    DELETE FROM "Outcome" WHERE "builderId" = ANY(ARRAY(SELECT id FROM "Builder" WHERE "sourceId" = ${sourceId}))`;
}
