import { groupBy, orderBy, sumBy } from "es-toolkit";
import { numbersInCursor } from "@/lib/api/cursor";
import { toPage } from "@/lib/api/fields";
import type { FlakyTest, TestBot } from "@/lib/api/search";
import type { FailureKind } from "@/lib/parse/failure";
import type { Db } from "./connection";
import { Prisma } from "./generated/client";
import { everyWord, wordsOf } from "./search-words";

const MAX_COUNTED_FAILURES = 2000;
const RECENT_BUILDS = 20;

interface Paging {
  limit: number;
  cursor?: string;
}

interface FailingBot extends Pick<TestBot, "id" | "name" | "platform" | "failureCount"> {
  /** These describe its last failure. */
  kind: FailureKind;
  message: string;
  step: string;
  buildId: number;
  buildNumber: number;
  branchId: number;
  seenAt: Date;
}

function failingBots(db: Db, test: string): Promise<FailingBot[]> {
  return db.$queryRaw`
    SELECT builder.id, builder.name, builder.platform, last.*, failure.kind, failure.message, failure.step
    FROM (
      SELECT DISTINCT ON ("builderId") build.*, (count(*) OVER (PARTITION BY "builderId"))::int AS "failureCount"
      FROM (
        SELECT DISTINCT "buildId" FROM "Failure" WHERE "stableTest" = ${test}
        ORDER BY "buildId" DESC LIMIT ${MAX_COUNTED_FAILURES}
      ) failed, LATERAL (
        SELECT id AS "buildId", "builderId", "branchId", number AS "buildNumber",
          coalesce("finishedAt", "startedAt") AS "seenAt"
        FROM "Build" WHERE id = failed."buildId" LIMIT 1
      ) build
      ORDER BY "builderId", "seenAt" DESC
    ) last
    JOIN "Builder" builder ON builder.id = last."builderId", LATERAL (
      SELECT kind, message, step FROM "Failure" WHERE "stableTest" = ${test} AND "buildId" = last."buildId" LIMIT 1
    ) failure
    ORDER BY "seenAt" DESC, builder.id`;
}

type RecentBuild = TestBot["recent"][number] & { builderId: number; position: number | null };

async function recentBuilds(db: Db, test: string, bots: FailingBot[]): Promise<Record<number, RecentBuild[]>> {
  const rows = await db.$queryRaw<RecentBuild[]>`
    SELECT bot.id AS "builderId", build.id, build.number, build.position, CASE
        WHEN result IN ('success', 'warnings') THEN 'pass'
        WHEN (SELECT true FROM "Failure" WHERE "stableTest" = ${test} AND "buildId" = build.id LIMIT 1) THEN 'fail'
        WHEN (SELECT bool_and("ranToEnd") FROM "Step" WHERE "buildId" = build.id AND name = bot.step) THEN 'pass'
        ELSE 'unknown'
      END AS outcome
    FROM unnest(
      ${bots.map(({ id }) => id)}::int[],
      ${bots.map(({ branchId }) => branchId)}::int[],
      ${bots.map(({ step }) => step)}::text[]
    ) AS bot (id, branch, step), LATERAL (
      SELECT id, number, position, result, "startedAt" FROM "Build"
      WHERE "builderId" = bot.id AND "branchId" = bot.branch AND state = 'ready'
      ORDER BY "startedAt" DESC LIMIT ${RECENT_BUILDS}
    ) build
    ORDER BY "startedAt" DESC`;
  return groupBy(rows, ({ builderId }) => builderId);
}

/** A rebuild belongs in the past. Until git has placed them all, time is the only order that they share. */
function inGitOrder(builds: RecentBuild[]): RecentBuild[] {
  return builds.every(({ position }) => position !== null) ? orderBy(builds, ["position"], ["desc"]) : builds;
}

export async function readTestHistory(db: Db, test: string, { limit, cursor }: Paging) {
  const [offset = 0] = numbersInCursor(cursor);
  const bots = await failingBots(db, test);
  const { items, next } = toPage(bots.slice(offset), limit, () => offset + limit);
  const recent = await recentBuilds(db, test, items);
  const failureCount = sumBy(bots, (bot) => bot.failureCount);
  return {
    items: items.map((bot) => ({ ...bot, lastFailure: bot, recent: inGitOrder(recent[bot.id] ?? []) })),
    next,
    botCount: bots.length,
    failureCount,
    capped: failureCount === MAX_COUNTED_FAILURES,
  };
}

export async function readFlakyTests(db: Db, query: string, { limit, cursor }: Paging) {
  const [offset = 0] = numbersInCursor(cursor);
  const rows = await db.$queryRaw<(Omit<FlakyTest, "lastSeenAt"> & { lastSeenAt: Date })[]>`
    SELECT key.test AS name, sum(shown."failureCount")::int AS "failureCount", max(shown."builderCount") AS "botCount",
      max(incident."lastSeenAt") AS "lastSeenAt", array_agg(DISTINCT incident.id) AS "incidentIds",
      (array_agg(key.kind ORDER BY shown."failureCount" DESC, key.id))[1] AS kind,
      (array_agg(key.message ORDER BY shown."failureCount" DESC, key.id))[1] AS message
    FROM "Incident" incident
    JOIN "IncidentKey" shown ON shown."incidentId" = incident.id
    JOIN "FailureKey" key ON key.id = shown."keyId"
    WHERE incident.tab = 'flaky' AND key.test IS NOT NULL
      AND ${everyWord(wordsOf(query), (pattern) => Prisma.sql`key.test ILIKE ${pattern}`)}
    GROUP BY key.test ORDER BY "failureCount" DESC, name LIMIT ${limit + 1} OFFSET ${offset}`;
  return toPage(rows, limit, () => offset + limit);
}
