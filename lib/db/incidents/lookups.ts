import { groupBy } from "es-toolkit";
import { found } from "@/lib/errors";
import type { IncidentClass } from "@/lib/triage/verdict";
import type { Db } from "../connection";
import type { Incident } from "../generated/client";
import { BREAKAGE_IS_FLAKY, BREAKAGES_OF_BUILD, INCIDENTS_OF_BREAKAGE } from "./fragments";
import { KEY_HASH } from "./outcomes";

export type IncidentRow = Omit<Incident, "symptoms">;

/** The incident that an id leads to, through any merges. */
export async function resolveIncident(db: Db, id: number): Promise<IncidentRow> {
  const row = await db.incident.findUnique({ where: { id }, omit: { symptoms: true } });
  if (row?.mergedIntoId) return resolveIncident(db, row.mergedIntoId);
  return found(row?.tab ? row : null, `Incident ${id}`);
}

export interface BuildIncident {
  buildId: number;
  incidentId: number;
  class: IncidentClass;
  /** It had not been failing on this builder before this build, and is no known flake. */
  isNew: boolean;
}

/** The incidents that each build shows, by build id. A build that shows none is absent. */
export async function incidentsOfBuilds(db: Db, buildIds: number[]): Promise<Record<number, BuildIncident[]>> {
  const rows = await db.$queryRaw<BuildIncident[]>`
    SELECT build.id AS "buildId", incident.id AS "incidentId", incident.class,
      bool_and(breakage."failedBuildIds"[1] = build.id) AND incident.class <> 'flaky' AS "isNew"
    FROM "Build" build, ${BREAKAGES_OF_BUILD} AS breakage, ${INCIDENTS_OF_BREAKAGE} AS incident
    WHERE build.id = ANY(${buildIds}::int[])
    GROUP BY build.id, incident.id, incident.class, incident."sortKey" ORDER BY incident."sortKey" DESC, incident.id`;
  return groupBy(rows, ({ buildId }) => buildId);
}

/** The incident of each of these Failure rows, by failure id. */
export async function incidentsOfFailures(db: Db, failureIds: number[]): Promise<Map<number, number>> {
  const rows = await db.$queryRaw<{ id: number; incidentId: number }[]>`
    SELECT failure.id, shown."incidentId"
    FROM "Failure" failure
    JOIN "Build" build ON build.id = failure."buildId"
    JOIN "FailureKey" key ON key.hash = ${KEY_HASH}, LATERAL (
      SELECT incident.id AS "incidentId" FROM ${BREAKAGES_OF_BUILD} AS breakage, ${INCIDENTS_OF_BREAKAGE} AS incident
      WHERE EXISTS (SELECT FROM "IncidentKey" WHERE "incidentId" = incident.id AND "keyId" = key.id OFFSET 0)
      LIMIT 1) AS shown
    WHERE failure.id = ANY(${failureIds}::int[])`;
  return new Map(rows.map(({ id, incidentId }) => [id, incidentId]));
}

/** The incidents that have each signature: those that have not ended first, then the newest. */
export async function incidentsOfSignatures(db: Db, signatures: string[]): Promise<Record<string, number[]>> {
  const rows = await db.$queryRaw<{ signature: string; ids: number[] }[]>`
    SELECT signature, (array_agg(id ORDER BY "endedAt" DESC NULLS FIRST, id DESC))[1:20] AS ids FROM (
      SELECT DISTINCT key.signature, incident.id, incident."endedAt"
      FROM "FailureKey" key JOIN "IncidentKey" shown ON shown."keyId" = key.id
      JOIN "Incident" incident ON incident.id = shown."incidentId"
      WHERE key.signature = ANY(${signatures}::text[])) AS seen
    GROUP BY signature`;
  return Object.fromEntries(rows.map(({ signature, ids }) => [signature, ids]));
}

export interface CommitIncident {
  incidentId: number;
  /** Its probability as a suspect; 0 where it is in the range but not among the suspects. */
  probability: number;
  isTopSuspect: boolean;
}

/** The regressions whose range holds a commit. */
export function incidentsOfCommit(
  db: Db,
  { branchId, position, sha }: { branchId: number; position: number; sha: string },
): Promise<CommitIncident[]> {
  return db.$queryRaw<CommitIncident[]>`
    SELECT id AS "incidentId", "suspectSha" IS NOT DISTINCT FROM ${sha} AS "isTopSuspect", coalesce((
      SELECT (suspect->>'probability')::float FROM jsonb_array_elements(details->'suspects') AS suspect
      WHERE suspect->>'sha' = ${sha}), 0) AS probability
    FROM "Incident"
    WHERE "branchId" = ${branchId} AND tab IN ('open', 'ended')
      AND ("rangeFrom" < ${position} AND "rangeTo" >= ${position} OR "suspectSha" = ${sha})
    ORDER BY probability DESC, id`;
}

const FLAKE_RATE_BUILDS = 100;

/** The share of each builder's last 100 builds that show a flaky failure, by builder id. */
export async function flakeRates(db: Db, builderIds: number[]): Promise<Map<number, { rate: number; builds: number }>> {
  const rows = await db.$queryRaw<{ id: number; builds: number; flaked: number }[]>`
    SELECT builder.id, cardinality(recent.ids) AS builds, (
      SELECT count(DISTINCT failed)::int
      FROM "Breakage" breakage, unnest(breakage."failedBuildIds") AS failed
      WHERE breakage."builderId" = builder.id AND breakage."lastSeenAt" >= recent.since AND failed = ANY(recent.ids)
        AND ${BREAKAGE_IS_FLAKY}) AS flaked
    FROM unnest(${builderIds}::int[]) AS builder (id), LATERAL (
      SELECT array_agg(id) AS ids, min("startedAt") AS since FROM (
        SELECT id, "startedAt" FROM "Build" WHERE "builderId" = builder.id
        ORDER BY "startedAt" DESC LIMIT ${FLAKE_RATE_BUILDS}) AS builds) AS recent
    WHERE recent.ids IS NOT NULL`;
  return new Map(rows.map(({ id, builds, flaked }) => [id, { rate: flaked / builds, builds }]));
}

/** An incident and all whose ids lead to it. */
export async function familyOf(db: Db, id: number): Promise<number[]> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    WITH RECURSIVE family (id) AS (
      SELECT ${id}::int
      UNION SELECT next.id FROM family, LATERAL (SELECT id FROM "Incident" WHERE "mergedIntoId" = family.id OFFSET 0) AS next)
    SELECT id FROM family`;
  return rows.map((row) => row.id);
}
