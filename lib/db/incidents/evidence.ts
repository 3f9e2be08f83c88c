import type { Failure } from "@/lib/parse/failure";
import type { Setup } from "@/lib/triage/incidents/environment";
import type { Breakage, BuilderState, Key, Outcome, PlacedCommit, PlacedLink } from "@/lib/triage/incidents/types";
import { readCommitsById, type StoredCommit } from "../commits";
import type { Db } from "../connection";
import { failureFromRow } from "../failures";
import { Prisma, type Failure as FailureRow } from "../generated/client";

/** An `Outcome` as one JSON value, from a row named `outcome`. */
export const OUTCOME = Prisma.sql`json_build_object('id', outcome."buildId", 'number', outcome.number,
  'position', outcome.position, 'time', outcome.time, 'worker', outcome.worker, 'clean', outcome.clean,
  'green', outcome.green, 'steps', outcome.steps)`;

export function readKeys(db: Db, ids: number[]): Promise<Key[]> {
  return db.$queryRaw`SELECT id, signature, test, kind, message FROM "FailureKey" WHERE id = ANY(${ids}::int[])`;
}

export interface StoredBreakage extends Breakage {
  fingerprint: string;
  pending: "added" | "removed" | null;
  quiet: boolean;
}

/** `from` names the table `breakage` and says which of its rows to read. */
export async function selectBreakages(db: Db, from: Prisma.Sql): Promise<StoredBreakage[]> {
  // As JSON text, long lists of keys and thousands of runs are read many times faster than as arrays and values.
  const rows = await db.$queryRaw<{ run: string; own: string }[]>`
    SELECT breakage.run::text, json_build_object('id', breakage.id, 'builderId', breakage."builderId",
      'fingerprint', breakage.fingerprint, 'pending', breakage.pending, 'quiet', breakage.quiet,
      'keyIds', breakage."keyIds", 'failedBuildIds', breakage."failedBuildIds")::text AS own
    FROM ${from}`;
  return rows.map(({ run, own }) => Object.assign(JSON.parse(run), JSON.parse(own)) as StoredBreakage);
}

export function readBreakages(db: Db, ids: number[]): Promise<StoredBreakage[]> {
  return selectBreakages(db, Prisma.sql`"Breakage" breakage WHERE id = ANY(${ids}::int[])`);
}

export interface SeenFailure {
  id: number;
  buildId: number;
  keyId: number;
  logId: number | null;
  step: string;
  failure: Failure;
}

/** The first failure with each key in each build. */
export async function readSeenFailures(db: Db, wanted: { buildId: number; keyId: number }[]): Promise<SeenFailure[]> {
  const rows = await db.$queryRaw<(FailureRow & { keyId: number })[]>`
    SELECT failure.*, key.id AS "keyId"
    FROM jsonb_to_recordset(${JSON.stringify(wanted)}::jsonb) AS wanted ("buildId" int, "keyId" int),
    LATERAL (SELECT * FROM "FailureKey" WHERE id = wanted."keyId" OFFSET 0) AS key, LATERAL (
      SELECT * FROM (
        SELECT * FROM "Failure" WHERE signature = key.signature AND "buildId" = wanted."buildId"
          AND "stableTest" IS NOT DISTINCT FROM key.test OFFSET 0) AS alike
      ORDER BY id LIMIT 1) AS failure`;
  return rows.map((row) => ({
    id: row.id,
    buildId: row.buildId,
    keyId: row.keyId,
    logId: row.logId,
    step: row.step,
    failure: failureFromRow(row),
  }));
}

export async function readSetups(db: Db, buildIds: number[]): Promise<Map<number, Setup>> {
  const rows = await db.$queryRaw<{ id: number; properties: Setup }[]>`
    SELECT id, properties FROM "Build" WHERE id = ANY(${buildIds}::int[])`;
  return new Map(rows.map(({ id, properties }) => [id, properties]));
}

export function readBuilderStates(
  db: Db,
  branchId: number,
  builderIds: number[],
): Promise<(Omit<BuilderState, "newest"> & { newestRed: Outcome | null })[]> {
  const newest = (green: boolean): Prisma.Sql => Prisma.sql`(
    SELECT ${OUTCOME} FROM "Outcome" outcome
    WHERE "builderId" = builder.id AND "branchId" = ${branchId} AND green = ${green} AND position IS NOT NULL
    ORDER BY position DESC, time DESC LIMIT 1)`;
  return db.$queryRaw`
    SELECT builder.id, builder.retired, source.staging OR 'silent' = ANY(builder.tags) AS unofficial,
      ${newest(true)} AS "newestGreen", ${newest(false)} AS "newestRed"
    FROM "Builder" builder JOIN "Source" source ON source.id = builder."sourceId"
    WHERE builder.id = ANY(${builderIds}::int[])`;
}

/** The ids of the builders that were green from one position up to another, as an array. */
export const passingBuilders = (
  branchId: Prisma.Sql,
  from: Prisma.Sql,
  upTo: Prisma.Sql,
): Prisma.Sql => Prisma.sql`ARRAY(
  SELECT DISTINCT "builderId" FROM (
    SELECT "builderId", result FROM "Build" WHERE "branchId" = ${branchId} AND position BETWEEN ${from} AND ${upTo} OFFSET 0) AS builds
  WHERE result IN ('success', 'warnings') ORDER BY 1)`;

export async function countPassingBuilders(db: Db, branchId: number, from: number, upTo: number): Promise<number> {
  const ids = passingBuilders(Prisma.sql`${branchId}`, Prisma.sql`${from}`, Prisma.sql`${upTo}`);
  const [{ count }] = await db.$queryRaw<[{ count: number }]>`SELECT cardinality(${ids}) AS count`;
  return count;
}

const NEAREST = 150;

/** Each builder's builds nearest to a position: before it, or from it on. Green and red ones are counted apart. */
export async function readOutcomesNear(
  db: Db,
  branchId: number,
  builderIds: number[],
  side: { before: number } | { from: number; upTo?: number },
): Promise<Outcome[]> {
  const nearest =
    "before" in side
      ? Prisma.sql`position < ${side.before} ORDER BY position DESC`
      : Prisma.sql`position >= ${side.from} AND position <= ${side.upTo ?? 2 ** 31 - 1} ORDER BY position`;
  const rows = await db.$queryRaw<{ outcome: Outcome }[]>`
    SELECT ${OUTCOME} AS outcome
    FROM unnest(${builderIds}::int[]) AS builder (id), unnest(ARRAY[true, false]) AS colour (green), LATERAL (
      SELECT * FROM "Outcome" WHERE "builderId" = builder.id AND "branchId" = ${branchId} AND green = colour.green
        AND ${nearest} LIMIT ${NEAREST}) AS outcome`;
  return rows.map(({ outcome }) => outcome);
}

/** The links whose `end` lies after one position, up to and with another. */
export function readLinksWithin(
  db: Db,
  branchId: number,
  end: "from" | "to",
  after: number,
  upTo: number,
): Promise<PlacedLink[]> {
  const place = (column: string, field: string): Prisma.Sql => Prisma.sql`
    (SELECT sha FROM "Commit" WHERE id = link.${Prisma.raw(`"${column}Id"`)}) AS ${Prisma.raw(`"${column}"`)},
    (SELECT position FROM "BranchCommit" WHERE "commitId" = link.${Prisma.raw(`"${column}Id"`)} AND "branchId" = ${branchId}) AS ${Prisma.raw(`"${field}"`)}`;
  return db.$queryRaw`
    SELECT * FROM (
      SELECT link.kind::text, link.partial, ${place("from", "fromPosition")}, ${place("to", "toPosition")}
      FROM "BranchCommit" placed, LATERAL (
        SELECT * FROM "CommitLink" WHERE ${Prisma.raw(`"${end}Id"`)} = placed."commitId" OFFSET 0) AS link
      WHERE placed."branchId" = ${branchId} AND placed.position > ${after} AND placed.position <= ${upTo} OFFSET 0) AS links
    WHERE "fromPosition" IS NOT NULL AND "toPosition" IS NOT NULL ORDER BY "fromPosition", "toPosition", kind`;
}

/** The commits of a stretch whose list of files holds one of these texts. */
export async function readCommitsMentioning(
  db: Db,
  branchId: number,
  after: number,
  upTo: number,
  texts: string[],
): Promise<PlacedCommit[]> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT placed."commitId" AS id FROM "BranchCommit" placed, LATERAL (
      SELECT files::text AS files FROM "Commit" WHERE id = placed."commitId" OFFSET 0) AS commit
    WHERE placed."branchId" = ${branchId} AND placed.position > ${after} AND placed.position <= ${upTo}
      AND EXISTS (SELECT FROM unnest(${texts}::text[]) AS text WHERE strpos(commit.files, text) > 0)`;
  return readCommitsById(
    db,
    branchId,
    rows.map(({ id }) => id),
  );
}

/** Oldest first. */
export async function readCommitsAt(db: Db, branchId: number, positions: number[]): Promise<StoredCommit[]> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT "commitId" AS id FROM "BranchCommit" WHERE "branchId" = ${branchId} AND position = ANY(${positions}::int[])`;
  const ids = rows.map(({ id }) => id);
  return readCommitsById(db, branchId, ids);
}
