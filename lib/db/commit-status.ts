import { groupBy, sortBy } from "es-toolkit";
import { z } from "zod";
import type { OutputOf } from "@/lib/api/client";
import type { BotStatus, getCommitStatus } from "@/lib/api/commits";
import { found } from "@/lib/errors";
import { BOT_VERDICTS, judgeCommit, type BotVerdict } from "@/lib/triage/commit-verdict";
import { suspectSchema } from "@/lib/triage/suspects/types";
import { summarizeCommits } from "./commit-summaries";
import type { StoredCommit } from "./commits";
import type { Db } from "./connection";
import { Prisma } from "./generated/client";
import { incidentsOfCommit, incidentsOfFailures } from "./incidents/lookups";
import { describeBranch } from "./repositories";

type Status = OutputOf<typeof getCommitStatus>;

const FAILURES_SHOWN = 5;
/** A builder that had been silent for this long when the commit landed is not waited for. */
const RETIRED_AFTER_MS = 14 * 86_400_000;

interface BuildRow {
  id: number;
  number: number;
  revision: string | null;
  position: number;
  failed: boolean;
  /** It stopped before its tests. */
  didNotBuild: boolean;
}

interface BuilderRow extends Pick<BotStatus, "builderId" | "name" | "online"> {
  build: BuildRow | null;
  before: BuildRow | null;
  building: boolean;
}

/** The nearest build on one side of a commit that says something about the code: a lost worker's does not. */
const nearestBuild = (branchId: number, side: Prisma.Sql, order: Prisma.Sql): Prisma.Sql => Prisma.sql`(
  SELECT json_build_object('id', id, 'number', number, 'revision', revision, 'position', position, 'failed', result = 'failure',
    'didNotBuild', result = 'failure' AND EXISTS (
      SELECT FROM "Failure" WHERE "buildId" = build.id AND kind IN ('compile-error', 'link-error', 'configure-error') OFFSET 0))
  FROM "Build" build WHERE "builderId" = builder.id AND "branchId" = ${branchId} AND ${side} AND state = 'ready'
    AND (result IN ('success', 'warnings') OR result = 'failure'
      AND (SELECT bool_and(kind = 'infra') FROM "Failure" WHERE "buildId" = build.id) IS NOT TRUE)
  ORDER BY position ${order} LIMIT 1)`;

function readBuilders(db: Db, { branchId, position, time }: StoredCommit): Promise<BuilderRow[]> {
  return db.$queryRaw`
    SELECT builder.id AS "builderId", builder.name, builder.online,
      ${nearestBuild(branchId, Prisma.sql`position >= ${position}`, Prisma.sql`ASC`)} AS build,
      ${nearestBuild(branchId, Prisma.sql`position < ${position}`, Prisma.sql`DESC`)} AS before,
      newest.position >= ${position} AND newest.state <> 'ready' AS building
    FROM "Builder" builder, LATERAL (
      SELECT position, state, "startedAt" FROM "Build" WHERE "builderId" = builder.id AND "branchId" = ${branchId}
        AND position IS NOT NULL ORDER BY position DESC LIMIT 1) newest
    WHERE newest.position >= ${position} OR newest."startedAt" > ${new Date(time.getTime() - RETIRED_AFTER_MS)}`;
}

interface FailureRow {
  id: number;
  buildId: number;
  test: string | null;
  message: string;
  signature: string;
  isNew: boolean;
  /** Of the build's failures that are as new as this one. */
  total: number;
}

function readFailures(db: Db, builders: BuilderRow[]): Promise<FailureRow[]> {
  const failed = builders.filter(({ build }) => build?.failed);
  return db.$queryRaw`
    SELECT f.id, f."buildId", f."stableTest" AS test, f.message, f.signature, ranked."isNew", ranked.total
    FROM unnest(${failed.map(({ build }) => build?.id)}::int[], ${failed.map(({ before }) => before?.id ?? 0)}::int[]) AS pair(build, before),
    LATERAL (
      SELECT id, "isNew", count(*) OVER alike::int AS total, row_number() OVER (alike ORDER BY id) AS n FROM (
        SELECT id, (signature, coalesce("stableTest", '')) NOT IN (
          SELECT signature, coalesce("stableTest", '') FROM "Failure" WHERE "buildId" = pair.before) AS "isNew"
        FROM "Failure" WHERE "buildId" = pair.build) marked
      WINDOW alike AS (PARTITION BY "isNew")) ranked,
    LATERAL (SELECT * FROM "Failure" WHERE id = ranked.id OFFSET 0) f
    WHERE ranked.n <= ${FAILURES_SHOWN} ORDER BY f.id`;
}

function verdictOf({ build, before, building }: BuilderRow, failures: FailureRow[]): BotVerdict {
  if (!build) return building ? "building" : "waiting";
  if (!build.failed) return "passed";
  if (failures.length > 0 && failures.every(({ isNew }) => !isNew)) return "failed-before";
  const incomparable =
    !before || (before.failed && (failures.length === 0 || (before.didNotBuild && !build.didNotBuild)));
  return incomparable ? "unknown" : "new-failures";
}

async function readBots(db: Db, commit: StoredCommit): Promise<BotStatus[]> {
  const builders = await readBuilders(db, commit);
  const rows = await readFailures(db, builders);
  const incidents = await incidentsOfFailures(
    db,
    rows.map(({ id }) => id),
  );
  const byBuild = groupBy(rows, ({ buildId }) => buildId);
  const bots = builders.map((builder) => {
    const { build, before } = builder;
    const failures = (byBuild[build?.id ?? 0] ?? []).map((row) => ({
      ...row,
      incidentId: incidents.get(row.id) ?? null,
    }));
    const [newFailures, oldFailures] = [failures.filter((row) => row.isNew), failures.filter((row) => !row.isNew)];
    return {
      ...builder,
      verdict: verdictOf(builder, failures),
      commitsInBuild: build && before && build.position - before.position,
      newFailures,
      newFailureCount: newFailures[0]?.total ?? 0,
      oldFailures,
      oldFailureCount: oldFailures[0]?.total ?? 0,
    };
  });
  return sortBy(bots, [({ verdict }) => BOT_VERDICTS.indexOf(verdict), "name"]);
}

const rankedSchema = z.object({ suspects: z.array(suspectSchema.pick({ sha: true, reasons: true })) });

async function readIncidents(db: Db, commit: StoredCommit): Promise<Status["incidents"]> {
  const suspecting = (await incidentsOfCommit(db, commit)).filter(({ probability }) => probability > 0);
  const rows = await db.incident.findMany({
    where: { id: { in: suspecting.map(({ incidentId }) => incidentId) } },
    select: { id: true, message: true, endedAt: true, details: true },
  });
  return suspecting.flatMap(({ incidentId, probability }) =>
    rows
      .filter(({ id }) => id === incidentId)
      .map(({ id, message, endedAt, details }) => {
        const suspect = rankedSchema.parse(details).suspects.find(({ sha }) => sha === commit.sha);
        return {
          id,
          title: message,
          open: !endedAt,
          probability,
          reasons: suspect?.reasons.map(({ text }) => text) ?? [],
        };
      }),
  );
}

export async function readCommitStatus(db: Db, commit: StoredCommit): Promise<Status> {
  const [[summary], branch, incidents, bots] = await Promise.all([
    summarizeCommits(db, [commit]),
    describeBranch(db, commit.branchId),
    readIncidents(db, commit),
    readBots(db, commit),
  ]);
  const verdict = judgeCommit(
    incidents[0],
    bots.map((bot) => bot.verdict),
  );
  return { commit: found(summary, "The commit"), branch, ...verdict, incidents, bots };
}
