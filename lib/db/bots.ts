import { keyBy, sortBy, takeWhile } from "es-toolkit";
import type { z } from "zod";
import type { botSchema } from "@/lib/api/bots";
import { isGreen, isRed, type Cause } from "@/lib/api/builds";
import { causesOf, toCause } from "./build-views";
import type { Db } from "./connection";
import { Prisma, type Build } from "./generated/client";
import { BREAKAGE_IS_FLAKY, BREAKAGES_OF_BUILD } from "./incidents/fragments";
import { incidentsOfBuilds } from "./incidents/lookups";
import { staleReason } from "./sources";

const RECENT_BUILDS = 12;
const QUIET_HOURS = 24;

type Bot = z.input<typeof botSchema>;
type Candidate = Pick<Build, "id" | "number" | "result" | "revision" | "position" | "forced"> & {
  startedAt: string;
  finishedAt: string | null;
};

interface History {
  id: number;
  branch: string;
  tip: number | null;
  builds: Candidate[];
}

const iso = (column: string): Prisma.Sql =>
  Prisma.raw(`to_char("${column}" AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS "${column}"`);
const OWN = Prisma.sql`
  SELECT id, number, result, revision, position, forced, "startedAt", "finishedAt" FROM "Build"
  WHERE "builderId" = builder.id AND "branchId" = branch.id`;
const IN_GIT_ORDER = Prisma.sql`position IS NOT NULL ORDER BY position DESC, "startedAt" DESC`;

/**
 * For each builder, every build that may be among its recent ones, its latest verdict or its last green. Its branch
 * is the source's if it has built that lately, and otherwise the one it built last.
 */
function histories(db: Db, builderIds: number[]): Promise<History[]> {
  return db.$queryRaw`
    SELECT builder.id, branch.name AS branch,
      (SELECT max(position) FROM "BranchCommit" WHERE "branchId" = branch.id) AS tip,
      (SELECT json_agg(build) FROM (
        SELECT id, number, result, revision, position, forced, ${iso("startedAt")}, ${iso("finishedAt")} FROM (
          (${OWN} AND ${IN_GIT_ORDER} LIMIT ${RECENT_BUILDS})
          UNION (${OWN} AND result IN ('failure', 'exception', 'success', 'warnings') AND ${IN_GIT_ORDER} LIMIT 1)
          UNION (${OWN} AND result = 'success' AND ${IN_GIT_ORDER} LIMIT 1)
          UNION (${OWN} AND result = 'warnings' AND ${IN_GIT_ORDER} LIMIT 1)
          UNION (${OWN} AND branch.unplaced ORDER BY "startedAt" DESC LIMIT ${RECENT_BUILDS})
          UNION (${OWN} AND branch.unplaced AND result IN ('success', 'warnings') ORDER BY "startedAt" DESC LIMIT 1)
        ) AS candidates) AS build) AS builds
    FROM "Builder" builder JOIN "Source" source ON source.id = "sourceId", LATERAL (
      SELECT branch.id, branch.name, bool_or(position IS NULL) AS unplaced FROM (
        SELECT "branchId", "startedAt", position FROM "Build" WHERE "builderId" = builder.id
        ORDER BY "startedAt" DESC LIMIT ${RECENT_BUILDS}) AS lately
      JOIN "Branch" branch ON branch.id = "branchId"
      GROUP BY branch.id ORDER BY branch.name = source.branch DESC, max("startedAt") DESC LIMIT 1) AS branch
    WHERE builder.id = ANY(${builderIds}::int[])`;
}

/** Newest first. A build that git has not placed counts as the newest if it was scheduled after all that it has. */
function inGitOrder(builds: Candidate[]): Candidate[] {
  const byTime = sortBy(builds, ["startedAt", "number"]).reverse();
  const placed = byTime
    .filter(({ position }) => position !== null)
    .sort((a, b) => (b.position ?? 0) - (a.position ?? 0));
  if (placed.length === 0) return byTime;
  const scheduled = byTime.filter(({ forced }) => !forced);
  return [...takeWhile(scheduled, ({ position }) => position === null), ...placed];
}

interface Novelty {
  failures: Bot["failures"];
  /** One of the new failures. */
  cause: Cause | null;
}

/** From triage's runs of failures, so that a build with 5,000 failing tests costs no more than one with a few. */
async function noveltyOf(db: Db, buildIds: number[]): Promise<Map<number, Novelty>> {
  const rows = await db.$queryRaw<{ id: number; new: number; known: number; message: string | null }[]>`
    WITH run AS (
      SELECT build.id, cardinality("keyIds") AS size, "keyIds"[1] AS "keyId",
        "failedBuildIds"[1] = build.id AND NOT ${BREAKAGE_IS_FLAKY} AS "isNew"
      FROM "Build" build, ${BREAKAGES_OF_BUILD} AS breakage
      WHERE build.id = ANY(${buildIds}::int[]) AND pending IS DISTINCT FROM 'removed'
    ), tally AS (
      SELECT id, coalesce(sum(size) FILTER (WHERE "isNew"), 0)::int AS new,
        coalesce(sum(size) FILTER (WHERE NOT "isNew"), 0)::int AS known, min("keyId") FILTER (WHERE "isNew") AS "keyId"
      FROM run GROUP BY id
    )
    SELECT tally.*, kind, test, message FROM tally LEFT JOIN "FailureKey" key ON key.id = "keyId" AND known > 0`;
  return new Map(
    rows.map((row) => [
      row.id,
      { failures: { new: row.new, known: row.known }, cause: row.message === null ? null : toCause(row) },
    ]),
  );
}

function standing(history: History | undefined): Pick<Bot, "branch" | "status" | "behindTip"> & {
  latest: Candidate | null;
  lastGreen: Candidate | null;
  recent: Candidate[];
} {
  const builds = inGitOrder(history?.builds ?? []);
  const latest = builds.find(({ result }) => isGreen(result) || isRed(result)) ?? null;
  const [tip, position] = [history?.tip ?? null, latest?.position ?? null];
  return {
    branch: history?.branch ?? null,
    status: latest ? (isRed(latest.result) ? "red" : "green") : "unknown",
    latest,
    recent: builds.slice(0, RECENT_BUILDS),
    lastGreen: builds.find(({ result }) => isGreen(result)) ?? null,
    behindTip: tip === null || position === null ? null : tip - position,
  };
}

function quietReason({ recent, behindTip }: ReturnType<typeof standing>): string | null {
  const lastActive = Math.max(...recent.map(({ startedAt, finishedAt }) => Date.parse(finishedAt ?? startedAt)));
  const hours = Math.floor((Date.now() - lastActive) / 3_600_000);
  if (!behindTip || hours < QUIET_HOURS) return null;
  return `It has built nothing for ${hours < 48 ? `${hours} hours` : `${Math.floor(hours / 24)} days`}.`;
}

const STATUS_ORDER = ["red", "green", "unknown"];

/** Red first, and among those the ones with new failures. Retired builders come last. */
export async function readBots(db: Db, where: Prisma.BuilderWhereInput): Promise<Bot[]> {
  const builders = await db.builder.findMany({
    where,
    omit: { workers: true },
    include: { source: { select: { id: true, name: true, staging: true, error: true, nextSyncAt: true } } },
  });
  const byBuilder = keyBy(
    await histories(
      db,
      builders.map(({ id }) => id),
    ),
    ({ id }) => id,
  );
  const bots = builders.map((builder) => ({ ...builder, ...standing(byBuilder[builder.id]) }));
  const red = bots.flatMap(({ status, latest }) => (status === "red" && latest ? latest.id : []));
  const [causes, novelties, incidents] = await Promise.all([
    causesOf(db, red),
    noveltyOf(db, red),
    incidentsOfBuilds(db, red),
  ]);
  const described = bots.map((bot) => {
    const buildId = bot.latest?.id ?? 0;
    return {
      ...bot,
      staleReason: staleReason(bot.source) ?? quietReason(bot),
      cause: novelties.get(buildId)?.cause ?? causes.get(buildId) ?? null,
      failures: novelties.get(buildId)?.failures ?? { new: 0, known: 0 },
      incidentIds: (incidents[buildId] ?? []).map(({ incidentId }) => incidentId),
    };
  });
  return sortBy(described, [
    ({ retired }) => Number(retired),
    ({ status }) => STATUS_ORDER.indexOf(status),
    ({ failures }) => Number(failures.new === 0),
    "name",
    "id",
  ]);
}
