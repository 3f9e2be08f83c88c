import type { BotStats } from "@/lib/api/bots";
import type { Db } from "./connection";
import { BREAKAGE_IS_FLAKY } from "./incidents/fragments";

interface Tally {
  /** Null in the tallies that span all days, or all workers. */
  day: string | null;
  name: string | null;
  builds: number;
  green: number;
  flaky: number;
  medianSeconds: number | null;
}

export async function readBotStats(db: Db, builderId: number, days: number): Promise<BotStats> {
  const tallies = await db.$queryRaw<Tally[]>`
    WITH period AS (
      SELECT date_trunc('day', max("startedAt"), 'UTC') - ${days - 1}::int * interval '24 hours' AS since
      FROM "Build" WHERE "builderId" = ${builderId}
    ), flaked AS (
      SELECT unnest("failedBuildIds") FROM "Breakage" breakage
      WHERE "builderId" = ${builderId} AND "lastSeenAt" >= (SELECT since FROM period) AND ${BREAKAGE_IS_FLAKY}
    ), build AS (
      SELECT to_char("startedAt" AT TIME ZONE 'UTC', 'YYYY-MM-DD') AS day, coalesce(worker, '') AS name,
        result IN ('success', 'warnings') AS green, id IN (SELECT * FROM flaked) AS flaky,
        date_part('epoch', "finishedAt" - "startedAt") AS seconds
      FROM "Build" WHERE "builderId" = ${builderId} AND "startedAt" >= (SELECT since FROM period)
        AND result IN ('success', 'warnings', 'failure', 'exception')
    )
    SELECT day, name, count(*)::int AS builds, count(*) FILTER (WHERE green)::int AS green,
      count(*) FILTER (WHERE flaky)::int AS flaky,
      percentile_cont(0.5) WITHIN GROUP (ORDER BY seconds) FILTER (WHERE green) AS "medianSeconds"
    FROM build GROUP BY CUBE (day, name) ORDER BY day, name`;
  const workersOn = (day: string | null): (Tally & { name: string })[] =>
    tallies.flatMap((tally) => (tally.day === day && tally.name ? { ...tally, name: tally.name } : []));
  const { builds = 0, green = 0, flaky = 0, medianSeconds = null } = tallies.at(-1) ?? {};
  return {
    builds,
    green,
    flaky,
    medianSeconds,
    greenShare: builds > 0 ? green / builds : null,
    flakeRate: builds > 0 ? flaky / builds : null,
    days: tallies.flatMap(({ day, ...tally }) =>
      day && tally.name === null ? { ...tally, day, workers: workersOn(day) } : [],
    ),
    workers: workersOn(null),
  };
}
