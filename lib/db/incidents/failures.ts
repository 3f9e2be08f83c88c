import type { Db } from "../connection";
import { readSeenFailures, type SeenFailure } from "./evidence";

export interface BotFailure extends SeenFailure {
  builderId: number;
}

/** For each of an incident's builders, its latest failure: the incident's most telling one where the builder shows it. */
export async function incidentFailures(db: Db, incidentId: number): Promise<BotFailure[]> {
  const wanted = await db.$queryRaw<{ builderId: number; buildId: number; keyId: number }[]>`
    WITH preferred AS (
      SELECT array_agg(key.id ORDER BY key.signature = incident.details->'failure'->>'signature' DESC,
        key.test IS NOT DISTINCT FROM incident.test DESC, key.test, key.signature) AS ids
      FROM "Incident" incident JOIN "IncidentKey" shown ON shown."incidentId" = incident.id,
      LATERAL (SELECT * FROM "FailureKey" WHERE id = shown."keyId" OFFSET 0) AS key
      WHERE incident.id = ${incidentId})
    SELECT DISTINCT ON (breakage."builderId") breakage."builderId", best.id AS "keyId",
      breakage."failedBuildIds"[cardinality(breakage."failedBuildIds")] AS "buildId"
    FROM preferred, "IncidentBreakage" link, LATERAL (SELECT * FROM "Breakage" WHERE id = link."breakageId" OFFSET 0) AS breakage,
    LATERAL (SELECT id, rank FROM unnest(preferred.ids) WITH ORDINALITY AS key (id, rank) WHERE id = ANY(breakage."keyIds") LIMIT 1) AS best
    WHERE link."incidentId" = ${incidentId}
    ORDER BY breakage."builderId", best.rank, breakage."lastSeenAt" DESC`;
  const builderOf = new Map(wanted.map(({ buildId, builderId }) => [buildId, builderId]));
  return (await readSeenFailures(db, wanted)).map((seen) => ({ ...seen, builderId: builderOf.get(seen.buildId) ?? 0 }));
}
