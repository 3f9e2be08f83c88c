import type { Db } from "@/lib/db/connection";

/** All that ingest stores, without row ids, so that two runs can be compared. */
export async function ingestedState(db: Db): Promise<{ builds: unknown[]; changes: unknown[] }> {
  const builds = await db.$queryRaw<unknown[]>`
    SELECT builder.name, number, "startedAt", "finishedAt", state::text, result::text, revision, worker, error,
      (SELECT json_agg(to_jsonb(step) - 'buildId' ORDER BY number) FROM "Step" step WHERE "buildId" = build.id) AS steps,
      (SELECT json_agg(json_build_array("stepNumber", name, "lineCount", pruned, "parserVersion",
          (SELECT md5(string_agg(data, '' ORDER BY "firstLine")) FROM "LogChunk" WHERE "logId" = log.id))
        ORDER BY "stepNumber", name) FROM "Log" log WHERE "buildId" = build.id) AS logs,
      (SELECT json_agg(json_build_array(step, "stableTest", signature, detail->'log') ORDER BY id)
        FROM "Failure" WHERE "buildId" = build.id) AS failures
    FROM "Build" build JOIN "Builder" builder ON builder.id = "builderId" ORDER BY 1, 3, 2`;
  const changes = await db.change.findMany({
    select: { revision: true, sequence: true },
    orderBy: { sequence: "asc" },
  });
  return { builds, changes };
}
