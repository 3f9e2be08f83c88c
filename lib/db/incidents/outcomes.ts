import type { Outcome } from "@/lib/triage/incidents/types";
import type { Db } from "../connection";
import { Prisma } from "../generated/client";
import { OUTCOME } from "./evidence";

/** `FailureKey.hash` of a row named `failure`. */
export const KEY_HASH = Prisma.sql`md5(failure.signature || ' ' || coalesce(failure."stableTest", ''))::uuid`;

/** A build as triage had it, or has it now. */
export interface BuilderOutcome {
  builderId: number;
  outcome: Outcome;
}

/** Ends in `failed`: the keys of each step of these builds. New keys are added, and another writer's are waited for. */
const withFailedSteps = (buildIds: number[]): Prisma.Sql => Prisma.sql`
  WITH seen AS MATERIALIZED (
    SELECT *, (SELECT id FROM "FailureKey" WHERE hash = failure.hash) AS "keyId"
    FROM unnest(${buildIds}::int[]) AS build ("buildId"), LATERAL (
      SELECT id, step, ${KEY_HASH} AS hash FROM "Failure" failure WHERE "buildId" = build."buildId" OFFSET 0) AS failure
  ), added AS (
    INSERT INTO "FailureKey" (hash, signature, test, kind, message)
    SELECT hash, signature, "stableTest", kind, left(message, 500)
    FROM (SELECT hash, min(id) AS id FROM seen WHERE "keyId" IS NULL GROUP BY hash) AS unknown,
      LATERAL (SELECT * FROM "Failure" WHERE id = unknown.id OFFSET 0) AS failure
    ORDER BY hash ON CONFLICT (hash) DO UPDATE SET hash = excluded.hash RETURNING id, hash
  ), keyed AS (
    -- A full join is never planned as a nested loop, however few rows are expected.
    SELECT "buildId", step, coalesce("keyId", added.id) AS "keyId" FROM seen FULL JOIN added USING (hash)
  ), failed AS MATERIALIZED (
    SELECT "buildId", step AS name, array_agg(DISTINCT "keyId") AS ids FROM keyed GROUP BY "buildId", step)`;

/** Replaces what triage has of these builds, and gives both the old and the new. */
export async function takeInBuilds(
  tx: Db,
  branchId: number,
  buildIds: number[],
): Promise<{ old: BuilderOutcome[]; now: BuilderOutcome[] }> {
  const old = await tx.$queryRaw<BuilderOutcome[]>`
    DELETE FROM "Outcome" outcome WHERE "buildId" = ANY(${buildIds}::int[]) RETURNING "builderId", ${OUTCOME} AS outcome`;
  // A failed step in which nothing was found to fail did not show that anything passed.
  const now = await tx.$queryRaw<BuilderOutcome[]>`
    ${withFailedSteps(buildIds)}
    INSERT INTO "Outcome" AS outcome ("buildId", "builderId", "branchId", position, time, number, worker, clean, green, steps)
    SELECT id, "builderId", "branchId", position, extract(epoch FROM coalesce("finishedAt", "startedAt")) * 1000, number,
      worker, coalesce(properties->>'clean' = 'true', false), green, CASE WHEN green THEN '[]' ELSE coalesce((
        SELECT jsonb_agg(jsonb_build_object('name', name, 'keyIds', coalesce(ids, '{}'),
          'ranToEnd', coalesce("ranToEnd" AND (passed OR ids IS NOT NULL), false)) ORDER BY number, name)
        FROM (
          SELECT name, min(number) AS number, bool_and("ranToEnd") AS "ranToEnd", bool_and(result IN ('success', 'warnings')) AS passed
          FROM "Step" WHERE "buildId" = build.id GROUP BY name) AS steps
        FULL JOIN (SELECT name, ids FROM failed WHERE "buildId" = build.id) AS failures USING (name)), '[]') END
    FROM unnest(${buildIds}::int[]) AS wanted ("buildId"), LATERAL (
      SELECT *, coalesce(result IN ('success', 'warnings'), false) AS green FROM "Build" WHERE id = wanted."buildId" OFFSET 0) AS build
    WHERE "branchId" = ${branchId} AND state = 'ready'
    RETURNING "builderId", ${OUTCOME} AS outcome`;
  return { old, now };
}
