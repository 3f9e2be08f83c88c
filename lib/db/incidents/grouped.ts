import { decisionInputSchema } from "@/lib/api/incidents";
import type { Decided } from "@/lib/triage/incidents/decisions";
import type { Former } from "@/lib/triage/incidents/identity";
import type { Window } from "@/lib/triage/incidents/leads";
import { packedSchema, type Packed } from "@/lib/triage/incidents/packing";
import type { Db } from "../connection";
import { Prisma, type Decision } from "../generated/client";
import { selectBreakages, type StoredBreakage } from "./evidence";

const BREAKAGES_AT_ONCE = 500;
const DIRTY_AT_ONCE = 100;

/** An incident as triage grouped it, before people's merges and splits. */
export interface Grouped {
  id: number;
  frozen: boolean;
  loud: boolean;
  openedAt: Date;
  lastSeenAt: Date;
  packed: Packed;
}

async function selectGrouped(db: Db, branchId: number, ids: Prisma.Sql, known: Iterable<number>): Promise<Grouped[]> {
  const rows = await db.$queryRaw<(Omit<Grouped, "packed"> & { symptoms: unknown })[]>`
    SELECT id, frozen, loud, "openedAt", "lastSeenAt", symptoms FROM "Incident"
    WHERE id = ANY(ARRAY((${ids}) EXCEPT SELECT unnest(${[...known]}::int[]))) AND "branchId" + 0 = ${branchId} AND NOT absorbed`;
  return rows.map(({ symptoms, ...row }) => ({ ...row, packed: packedSchema.parse(symptoms) }));
}

export const groupedById = (db: Db, branchId: number, ids: number[], known: Iterable<number>): Promise<Grouped[]> =>
  selectGrouped(db, branchId, Prisma.sql`SELECT unnest(${ids}::int[])`, known);

export const groupedByUnit = (db: Db, branchId: number, units: string[], known: Iterable<number>): Promise<Grouped[]> =>
  selectGrouped(db, branchId, withUnits(units), known);

const withUnits = (units: string[]): Prisma.Sql => Prisma.sql`
  SELECT found."incidentId" FROM unnest(${units}::text[]) AS wanted (unit),
  LATERAL (SELECT "incidentId" FROM "IncidentUnit" WHERE unit = wanted.unit OFFSET 0) AS found`;

/** Those with a range that may overlap one of `windows`, or with one of `units`. */
export function groupedNear(
  db: Db,
  branchId: number,
  near: { windows: Window[]; units: string[] },
  known: Iterable<number>,
): Promise<Grouped[]> {
  const ids = Prisma.sql`
    SELECT found.id FROM jsonb_to_recordset(${JSON.stringify(near.windows)}::jsonb) AS wanted (after int, "upTo" int), LATERAL (
      SELECT id FROM "Incident" WHERE "branchId" = ${branchId} AND "hullTo" > wanted.after AND "hullFrom" < wanted."upTo" OFFSET 0) AS found
    UNION ${withUnits(near.units)}`;
  return selectGrouped(db, branchId, ids, known);
}

export async function dirtyIncidentIds(db: Db, branchId: number): Promise<number[]> {
  const rows = await db.incident.findMany({
    where: { dirty: true, branchId },
    select: { id: true },
    take: DIRTY_AT_ONCE,
  });
  return rows.map(({ id }) => id);
}

/** The oldest pending breakages. A removed one comes no sooner than what replaces it, so that no incident is left empty. */
export function pendingBreakages(db: Db, branchId: number): Promise<StoredBreakage[]> {
  const cut = Prisma.sql`coalesce((
    SELECT "firstSeenAt" FROM "Breakage" WHERE pending = 'added' AND "branchId" = ${branchId}
    ORDER BY "firstSeenAt" OFFSET ${BREAKAGES_AT_ONCE} LIMIT 1), 'infinity')`;
  return selectBreakages(
    db,
    Prisma.sql`"Breakage" breakage WHERE pending IN ('added', 'removed') AND "branchId" = ${branchId}
      AND "firstSeenAt" <= ${cut} AND (pending = 'added' OR "lastSeenAt" <= ${cut})`,
  );
}

/** Incidents that triage once joined to these, and whose id is free to be used again should they part. */
export function absorbedInto(db: Db, ids: number[]): Promise<Former[]> {
  const select = { id: true, mergedIntoId: true, test: true, evidenceBuildId: true };
  return db.incident.findMany({ where: { absorbed: true, mergedIntoId: { in: ids } }, select, orderBy: { id: "asc" } });
}

export async function newIncidentIds(db: Db, count: number): Promise<number[]> {
  if (count === 0) return [];
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT nextval(pg_get_serial_sequence('"Incident"', 'id'))::int AS id FROM generate_series(1, ${count}::int)`;
  return rows.map(({ id }) => id);
}

export function decidedFrom({ incidentId, targetId, actor, input }: Decision): Decided {
  return { incidentId, targetId, actor, choice: decisionInputSchema.parse(input) };
}

/** These incidents and all that are tied to them, by triage's joins or by merges and splits in force. */
export function kinOf(db: Db, ids: number[]): Promise<{ id: number; absorbedBy: number | null }[]> {
  return db.$queryRaw`
    WITH RECURSIVE kin (id) AS (
      SELECT unnest(${ids}::int[])
      UNION
      SELECT next.id FROM kin, LATERAL (
        SELECT id FROM "Incident" WHERE "mergedIntoId" = kin.id AND absorbed
        UNION ALL SELECT "mergedIntoId" FROM "Incident" WHERE id = kin.id AND absorbed
        UNION ALL SELECT "targetId" FROM "Decision" WHERE "incidentId" = kin.id AND "undoneAt" IS NULL
        UNION ALL SELECT "incidentId" FROM "Decision" WHERE "targetId" = kin.id AND "undoneAt" IS NULL OFFSET 0) AS next
      WHERE next.id IS NOT NULL)
    SELECT id, (SELECT "mergedIntoId" FROM "Incident" WHERE id = kin.id AND absorbed) AS "absorbedBy" FROM kin`;
}

/** Oldest first. */
export async function decisionsInForce(db: Db, incidentIds: number[]): Promise<Decided[]> {
  const rows = await db.decision.findMany({
    where: { incidentId: { in: incidentIds }, undoneAt: null },
    orderBy: { id: "asc" },
  });
  return rows.map(decidedFrom);
}
