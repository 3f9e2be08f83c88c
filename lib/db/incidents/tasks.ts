import type { Db } from "../connection";
import type { TriageTask } from "../generated/client";

const TASKS_AT_ONCE = 1000;
/** A transaction holds up every page of an embedded database, so one takes in only so many failures. */
const FAILURES_AT_ONCE = 10_000;

/** `Incident.wakeFrom` for one that any build of its builders may change, and `horizon` for any commit. */
export const ANY_BUILD = -(2 ** 31);
export const ANY_COMMIT = 2 ** 31 - 1;

export async function busyBranches(db: Db): Promise<number[]> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT id FROM "Branch" branch
    WHERE (SELECT true FROM "TriageTask" WHERE "branchId" = branch.id ORDER BY id LIMIT 1)
      OR EXISTS (SELECT FROM "TriageState" WHERE "branchId" = branch.id AND busy)`;
  return rows.map(({ id }) => id);
}

/** Holds off other writers until the transaction ends, and makes any pass that is under way start again. */
export async function lockTriage(tx: Db, branchId: number): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "TriageState" AS state ("branchId", busy) VALUES (${branchId}, true)
    ON CONFLICT ("branchId") DO UPDATE SET version = state.version + 1, busy = true`;
}

/** Removes and gives the oldest tasks. */
export function takeTasks(tx: Db, branchId: number): Promise<TriageTask[]> {
  return tx.$queryRaw`
    WITH oldest AS (
      SELECT id, "buildId" FROM "TriageTask"
      WHERE "branchId" = ${branchId} ORDER BY id LIMIT ${TASKS_AT_ONCE}
    ), cut AS (
      SELECT oldest.id FROM oldest, LATERAL (SELECT FROM "Failure" WHERE "buildId" = oldest."buildId" OFFSET 0) AS failure
      OFFSET ${FAILURES_AT_ONCE - 1} LIMIT 1)
    DELETE FROM "TriageTask"
    WHERE id = ANY(ARRAY(SELECT id FROM oldest WHERE id <= coalesce((SELECT id FROM cut), id)))
    RETURNING id, "branchId", cause::text, "buildId", "incidentId", position, quiet`;
}

/** Forgets every build and queues it again, with or without a position. Incidents stay as they are until all are back. */
export async function startRebuild(tx: Db, branchId: number): Promise<void> {
  await tx.outcome.deleteMany({ where: { branchId } });
  await tx.breakage.updateMany({ where: { branchId }, data: { pending: "removed" } });
  await tx.incident.updateMany({ where: { branchId, frozen: false, absorbed: false }, data: { dirty: true } });
  await tx.triageState.update({ where: { branchId }, data: { rebuilding: true } });
  await tx.$executeRaw`
    INSERT INTO "TriageTask" ("branchId", cause, "buildId", quiet)
    SELECT "branchId", 'build', id, true FROM "Build"
    WHERE "branchId" = ${branchId} AND state = 'ready' ORDER BY position, id`;
}

export interface Arrival {
  builderId: number;
  position: number | null;
  green: boolean;
  live: boolean;
}

/** Builds that change no breakage can still end an incident, sharpen its onset, or show who passes, which may stay a revert. */
export async function wakeForBuilds(tx: Db, branchId: number, arrivals: Arrival[]): Promise<void> {
  await tx.$executeRaw`
    WITH arrival AS (
      SELECT * FROM jsonb_to_recordset(${JSON.stringify(arrivals)}::jsonb) AS row ("builderId" int, position int, green bool, live bool)
    ), changes AS (
      SELECT incident.id, bool_or(wakes OR passes AND "nextStep" IN ('revert-now', 'ask-author')) AS dirty, bool_or(wakes AND live) AS loud, array_agg("builderId") FILTER (WHERE passes) AS passing
      FROM (
        SELECT id, "builderIds", "passingBuilderIds", "wakeFrom", "wakeBefore", "rangeTo", "activeTo", "nextStep" FROM "Incident"
        WHERE "branchId" = ${branchId} AND ("wakeFrom" <= (SELECT coalesce(max(position), ${ANY_BUILD}::int) FROM arrival)
          OR "wakeBefore" >= (SELECT min(position) FROM arrival) OR "activeTo" >= (SELECT min(position) FROM arrival))
          AND NOT frozen OFFSET 0) AS incident,
      arrival, LATERAL (SELECT
        (coalesce(position, ${ANY_BUILD}::int) >= "wakeFrom" OR position <= "wakeBefore") AND "builderId" = ANY("builderIds") AS wakes,
        green AND position BETWEEN "rangeTo" AND "activeTo" AND "builderId" <> ALL("passingBuilderIds") AS passes) AS effect
      WHERE wakes OR passes GROUP BY incident.id)
    UPDATE "Incident" incident SET dirty = incident.dirty OR coalesce(changes.dirty, false), loud = incident.loud OR coalesce(changes.loud, false),
      "passingBuilderIds" = ARRAY(SELECT DISTINCT unnest("passingBuilderIds" || passing) ORDER BY 1)
    FROM changes WHERE incident.id = changes.id`;
}

export async function wakeForCommits(tx: Db, branchId: number, position: number): Promise<void> {
  await tx.incident.updateMany({
    where: { branchId, frozen: false, horizon: { gte: position } },
    data: { dirty: true },
  });
}

export async function markDirty(tx: Db, ids: number[]): Promise<void> {
  await tx.incident.updateMany({ where: { id: { in: ids }, frozen: false }, data: { dirty: true } });
}

/** Gives the number of branches. */
export function requestRebuild(db: Db): Promise<number> {
  return db.$executeRaw`INSERT INTO "TriageTask" ("branchId", cause, quiet) SELECT id, 'rebuild', true FROM "Branch"`;
}
