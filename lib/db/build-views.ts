import { sumBy } from "es-toolkit";
import type { z } from "zod";
import type { botBuildSchema } from "@/lib/api/bots";
import { causeSchema, isGreen, type BuildFailure, type buildSchema, type Cause } from "@/lib/api/builds";
import { logSchema } from "@/lib/api/logs";
import { found } from "@/lib/errors";
import { buildFactsSchema } from "@/lib/sources/build-facts";
import { stepCommandSchema } from "@/lib/sources/step-command";
import type { Db } from "./connection";
import { failureFromRow } from "./failures";
import type { Build } from "./generated/client";
import { incidentsOfFailures } from "./incidents/lookups";

const FAILURES_SHOWN = 200;
const MAX_CAUSE_CHARACTERS = 300;

export function toCause(row: unknown): Cause {
  const { message, ...cause } = causeSchema.parse(row);
  return { ...cause, message: message.slice(0, MAX_CAUSE_CHARACTERS).replace(/\n.*/s, "") };
}

/** By build id: its first recognised failure or, where it has none, what its source says. */
export async function causesOf(db: Db, buildIds: number[]): Promise<Map<number, Cause>> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT build.id, kind, "stableTest" AS test,
      coalesce(message, nullif(summary, ''), result::text) AS message
    FROM "Build" build LEFT JOIN LATERAL (
      SELECT * FROM (SELECT * FROM "Failure" WHERE "buildId" = build.id ORDER BY "buildId", id LIMIT 3) AS first
      ORDER BY detail->'recognised' DESC, id LIMIT 1) AS failure ON true
    WHERE build.id = ANY(${buildIds}::int[])`;
  return new Map(rows.map((row) => [row.id, toCause(row)]));
}

export async function readBuildFailures(db: Db, buildId: number, take: number, afterId = 0): Promise<BuildFailure[]> {
  const rows = await db.failure.findMany({
    where: { buildId, id: { gt: afterId } },
    orderBy: [{ buildId: "asc" }, { id: "asc" }],
    take,
  });
  const incidents = await incidentsOfFailures(
    db,
    rows.map(({ id }) => id),
  );
  return rows.map((row) => {
    const { id, step, logId } = row;
    return { ...failureFromRow(row), id, step, logId, incidentId: incidents.get(id) ?? null };
  });
}

type Place = Pick<Build, "startedAt" | "number">;

/** A builder's builds by start time, from just before or after one of them. */
function buildsFrom(db: Db, builderId: number, order: "asc" | "desc", take: number, place?: Place) {
  const [beyond, from] = order === "asc" ? (["gt", "gte"] as const) : (["lt", "lte"] as const);
  const further = place && {
    startedAt: { [from]: place.startedAt },
    OR: [{ startedAt: { [beyond]: place.startedAt } }, { number: { [beyond]: place.number } }],
  };
  return db.build.findMany({
    where: { builderId, ...further },
    orderBy: [{ startedAt: order }, { number: order }],
    include: { branch: { select: { name: true } } },
    take,
  });
}

export async function readBotBuilds(
  db: Db,
  builderId: number,
  take: number,
  before?: Place,
): Promise<(z.input<typeof botBuildSchema> & Place)[]> {
  const builds = await buildsFrom(db, builderId, "desc", take, before);
  const ids = builds.filter(({ result }) => result !== null && !isGreen(result)).map(({ id }) => id);
  const [causes, counts] = await Promise.all([
    causesOf(db, ids),
    db.failure.groupBy({ by: "buildId", where: { buildId: { in: ids } }, _count: true }),
  ]);
  return builds.map((build) => ({
    ...build,
    branch: build.branch.name,
    cause: causes.get(build.id) ?? null,
    failureCount: counts.find(({ buildId }) => buildId === build.id)?._count ?? 0,
  }));
}

export async function readBuild(db: Db, id: number): Promise<z.input<typeof buildSchema>> {
  const row = await db.build.findUnique({
    where: { id },
    include: {
      builder: { select: { id: true, name: true, source: { select: { id: true, name: true } } } },
      branch: { select: { name: true, repository: { select: { webUrl: true } } } },
      steps: { orderBy: { number: "asc" } },
      logs: { orderBy: { id: "asc" } },
    },
  });
  const { builder, branch, steps, logs, ...build } = found(row, `Build ${id}`);
  const [failures, failureCount, [previous = null], [next = null]] = await Promise.all([
    readBuildFailures(db, id, FAILURES_SHOWN),
    db.failure.count({ where: { buildId: id } }),
    buildsFrom(db, builder.id, "desc", 1, build),
    buildsFrom(db, builder.id, "asc", 1, build),
  ]);
  return {
    ...build,
    bot: builder,
    source: builder.source,
    branch: branch.name,
    repositoryUrl: branch.repository.webUrl,
    properties: buildFactsSchema.parse(build.properties),
    steps: steps.map((step) => ({
      ...step,
      command: stepCommandSchema.nullable().parse(step.command),
      logs: logs
        .filter((log) =>
          step.parent === null
            ? log.stepNumber === step.number
            : log.stepNumber === step.parent && log.parserVersion !== null,
        )
        .map((log) => ({ ...log, line: step.firstLine ?? 1 })),
    })),
    failures,
    failureCount,
    cappedFailures: sumBy(logs, ({ capped }) => logSchema.shape.capped.parse(capped)?.failures ?? 0),
    previous,
    next,
  };
}
