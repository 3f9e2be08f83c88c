import { createHash } from "node:crypto";
import { placeOf } from "@/lib/triage/incidents/breakages";
import { least } from "@/lib/triage/incidents/ranges";
import type { NewBreakage, Outcome } from "@/lib/triage/incidents/types";
import type { Db } from "../connection";
import { Prisma } from "../generated/client";
import { OUTCOME, selectBreakages, type StoredBreakage } from "./evidence";

/** A branch's builds with positions, in git's order; or those without, in the order of time among its green ones. */
export interface Lane {
  branchId: number;
  placed: boolean;
}

/** A builder's builds from one green build to another, or to where its builds end. */
export interface Stretch {
  builderId: number;
  since: number;
  until: number;
}

export interface Point {
  builderId: number;
  place: number;
  /** A green build matters only where it falls within a breakage. */
  green: boolean;
}

export const NO_END = 1e15;

const axisOf = ({ placed }: Lane): Prisma.Sql => Prisma.raw(placed ? "position" : "time");

/** A value on the lane's axis, typed so that its index is used. */
const onAxis = ({ placed }: Lane, value: string): Prisma.Sql =>
  Prisma.raw(placed ? `least(greatest(${value}, -2e9), 2e9)::int` : value);

const stretchRows = (stretches: Stretch[]): Prisma.Sql => Prisma.sql`
  jsonb_to_recordset(${JSON.stringify(stretches)}::jsonb) AS stretch ("builderId" int, since float, until float)`;

/** The stretches whose breakages a change at these points can alter. They may overlap. */
export function stretchesAround(tx: Db, lane: Lane, points: Point[]): Promise<Stretch[]> {
  const [axis, place] = [axisOf(lane), onAxis(lane, "point.place")];
  const greens = Prisma.sql`SELECT ${axis}::float FROM "Outcome" outcome
    WHERE "builderId" = point."builderId" AND "branchId" = ${lane.branchId} AND green`;
  return tx.$queryRaw`
    SELECT DISTINCT point."builderId",
      coalesce((${greens} AND ${axis} < ${place} ORDER BY outcome.${axis} DESC LIMIT 1), ${-NO_END}::float) AS since,
      coalesce((${greens} AND ${axis} > ${place} ORDER BY outcome.${axis} LIMIT 1), ${NO_END}::float) AS until
    FROM jsonb_to_recordset(${JSON.stringify(points)}::jsonb) AS point ("builderId" int, place float, green bool)
    WHERE NOT point.green OR (
      SELECT true FROM "Breakage" WHERE "builderId" = point."builderId" AND "branchId" = ${lane.branchId}
        AND placed = ${lane.placed} AND until >= point.place AND since <= point.place LIMIT 1)
    ORDER BY 1, 2, 3`;
}

/** In the order of `stretches`. */
export async function readStretches(tx: Db, lane: Lane, stretches: Stretch[]): Promise<Outcome[][]> {
  const rows = await tx.$queryRaw<{ outcomes: Outcome[] | null }[]>`
    SELECT (
      SELECT json_agg(${OUTCOME}) FROM "Outcome" outcome
      WHERE "builderId" = stretch."builderId" AND "branchId" = ${lane.branchId} AND green IN (true, false)
        AND ${axisOf(lane)} BETWEEN ${onAxis(lane, "stretch.since")} AND ${onAxis(lane, "stretch.until")}
        AND (${lane.placed} OR green OR position IS NULL)) AS outcomes
    FROM ${stretchRows(stretches)}`;
  return rows.map(({ outcomes }) => (outcomes ?? []).map((one) => (lane.placed ? one : { ...one, position: null })));
}

export function readBreakagesWithin(tx: Db, lane: Lane, stretches: Stretch[]): Promise<StoredBreakage[]> {
  return selectBreakages(
    tx,
    Prisma.sql`${stretchRows(stretches)}, LATERAL (
      SELECT * FROM "Breakage" WHERE "builderId" = stretch."builderId" AND "branchId" = ${lane.branchId}
        AND placed = ${lane.placed} AND until BETWEEN stretch.since AND stretch.until AND since >= stretch.since OFFSET 0) AS breakage`,
  );
}

/** A builder's builds from the last red one before a position, and its breakages that are still open. */
export async function readTail(
  tx: Db,
  branchId: number,
  builderId: number,
  position: number,
): Promise<{ outcomes: Outcome[]; open: StoredBreakage[] }> {
  const own = Prisma.sql`"builderId" = ${builderId} AND "branchId" = ${branchId}`;
  const rows = await tx.$queryRaw<{ outcome: Outcome }[]>`
    SELECT ${OUTCOME} AS outcome FROM "Outcome" outcome WHERE ${own} AND NOT green AND position >= (
      SELECT position FROM "Outcome" WHERE ${own} AND NOT green AND position < ${position} ORDER BY position DESC LIMIT 1)`;
  const open = Prisma.sql`"Breakage" breakage WHERE ${own} AND placed AND until = ${NO_END}::float`;
  return { outcomes: rows.map(({ outcome }) => outcome), open: await selectBreakages(tx, open) };
}

export function fingerprintOf(breakage: NewBreakage): string {
  const { step, lastPass, firstFailure, lastFailure, nextPass, priorFailure, laterFailure } = breakage;
  const edges = [lastPass, firstFailure, lastFailure, nextPass, priorFailure, laterFailure];
  const parts = [
    step,
    edges.map((build) => build && [build.id, placeOf(build)]),
    breakage.failedBuildIds,
    breakage.failedAt,
    breakage.keyIds,
  ];
  return createHash("md5").update(JSON.stringify(parts)).digest("base64url");
}

export interface BreakageChanges {
  added: { builderId: number; breakage: NewBreakage; quiet: boolean }[];
  removed: number[];
  /** They were about to be removed, and turn out to stand. */
  restored: number[];
}

export async function writeBreakages(tx: Db, lane: Lane, { added, removed, restored }: BreakageChanges): Promise<void> {
  const rows = added.map(({ builderId, breakage, quiet }) => {
    const { keyIds, failedBuildIds, ...run } = breakage;
    const times = [run.firstFailure.time, run.lastFailure.time];
    return {
      ...lane,
      ...{ builderId, keyIds, failedBuildIds, run, quiet, fingerprint: fingerprintOf(breakage) },
      since: run.lastPass ? placeOf(run.lastPass) : -NO_END,
      until: run.nextPass ? placeOf(run.nextPass) : NO_END,
      firstSeenAt: new Date(least(times)),
      lastSeenAt: new Date(run.latestTime),
    };
  });
  const columns = Prisma.raw(
    `"builderId", "branchId", fingerprint, placed, since, until, "keyIds", "failedBuildIds", "firstSeenAt", "lastSeenAt", run, quiet`,
  );
  if (rows.length + removed.length + restored.length === 0) return;
  await tx.$executeRaw`
    WITH flagged AS (
      UPDATE "Breakage" SET pending = (CASE WHEN id = ANY(${removed}::int[]) THEN 'removed' ELSE 'added' END)::"Pending", quiet = true
      WHERE id = ANY(${[...removed, ...restored]}::int[]))
    INSERT INTO "Breakage" (${columns}, pending)
    SELECT ${columns}, 'added' FROM jsonb_populate_recordset(NULL::"Breakage", ${JSON.stringify(rows)}::jsonb)`;
}
