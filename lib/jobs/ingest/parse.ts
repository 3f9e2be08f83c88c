import { isEqual, sortBy } from "es-toolkit";
import { markReady, storeFailures } from "@/lib/db/builds";
import type { Db } from "@/lib/db/connection";
import { failureToRow } from "@/lib/db/failures";
import { Prisma } from "@/lib/db/generated/client";
import { patternsSetting } from "@/lib/db/patterns";
import { storableJson } from "@/lib/db/storable";
import { PARSER_VERSION } from "@/lib/parse";
import type { Job, JobContext } from "../job";
import { diagnose, type BuildWithLogs, type Diagnosis } from "./diagnose";

/** One lane parses while the database stores the other's failures, and a huge log holds up only one. */
const LANES = 2;
const BUILDS_PER_BATCH = 50;
/** A batch ends early at either, so that news is not held up and its transaction stays short. */
const BATCH_MS = 500;
const FAILURES_PER_BATCH = 2000;

type Diagnosed = BuildWithLogs & { diagnosis: Diagnosis };

async function storeDiagnoses(db: Db, builds: Diagnosed[]): Promise<void> {
  const all = <Part extends keyof Diagnosis>(part: Part): Diagnosis[Part][number][] =>
    builds.flatMap(({ diagnosis }): Diagnosis[Part][number][] => diagnosis[part]);
  await storeFailures(db, all("failures"));
  await db.$executeRaw`
    UPDATE "Step" step SET "ranToEnd" = row."ranToEnd"
    FROM jsonb_to_recordset(${storableJson(all("steps"))}::jsonb) AS row ("buildId" int, number int, "ranToEnd" bool)
    WHERE (step."buildId", step.number) = (row."buildId", row.number)
      AND step."buildId" = ANY(${builds.map(({ id }) => id)}::int[])`;
}

async function markParsed(db: Db, builds: Diagnosed[]): Promise<void> {
  const logs = builds.flatMap(({ diagnosis }) => diagnosis.logs);
  await db.$executeRaw`
    UPDATE "Log" log SET "parserVersion" = ${PARSER_VERSION}, capped = row.capped
    FROM jsonb_to_recordset(${storableJson(logs)}::jsonb) AS row (id int, capped jsonb)
    WHERE log.id = row.id AND log.id = ANY(${logs.map(({ id }) => id)}::int[])`;
}

/** Parses the first of these builds, and stores the outcome in one transaction. Says whether there were any. */
async function parseBatch(
  context: JobContext,
  wanted: { id: number }[],
  store: (tx: Db, builds: Diagnosed[]) => Promise<void>,
): Promise<boolean> {
  const { db, signal } = context;
  if (wanted.length === 0) return false;
  const ids = wanted.map(({ id }) => id);
  const builds = await db.build.findMany({
    where: { id: { in: ids } },
    select: {
      id: true,
      result: true,
      summary: true,
      steps: { orderBy: { number: "asc" } },
      logs: { orderBy: [{ stepNumber: "asc" }, { id: "asc" }] },
    },
  });
  const patterns = await patternsSetting.read(db);
  const diagnosed: Diagnosed[] = [];
  const until = Date.now() + BATCH_MS;
  let failures = 0;
  for (const build of sortBy(builds, [({ id }) => ids.indexOf(id)])) {
    signal.throwIfAborted();
    const diagnosis = await diagnose(context, build, patterns);
    diagnosed.push({ ...build, diagnosis });
    if ((failures += diagnosis.failures.length) > FAILURES_PER_BATCH || Date.now() > until) break;
  }
  await db.$transaction(async (tx) => {
    if (!isEqual(patterns, await patternsSetting.read(tx))) return;
    // A build may have been removed meanwhile.
    const kept = await tx.$queryRaw<{ id: number }[]>`
      SELECT id FROM "Build" WHERE id = ANY(${diagnosed.map(({ id }) => id)}::int[]) ORDER BY id FOR NO KEY UPDATE`;
    const present = diagnosed.filter((build) => kept.some(({ id }) => id === build.id));
    await store(tx, present);
    await markParsed(tx, present);
  });
  return true;
}

async function storeFirstParse(tx: Db, builds: Diagnosed[]): Promise<void> {
  await storeDiagnoses(tx, builds);
  await markReady(
    tx,
    builds.map(({ id }) => id),
  );
}

const fetchedIn = (lane: Prisma.Sql): Prisma.Sql => Prisma.sql`
  FROM (SELECT id, backfilled, "startedAt" FROM "Build" WHERE state = 'fetched' OFFSET 0) AS build WHERE id % ${LANES} = ${lane}`;

/** Turns stored logs into failures, and hands their builds to triage. */
export const parseJob: Job = {
  name: "parse",
  concurrency: LANES,
  async due({ db }) {
    const rows = await db.$queryRaw<{ lane: number }[]>`
      SELECT lane FROM generate_series(0, ${LANES - 1}::int) AS lane WHERE (SELECT true ${fetchedIn(Prisma.sql`lane`)} LIMIT 1)`;
    return rows.map(({ lane }) => lane);
  },
  async run(context, lane) {
    const next = (): Promise<{ id: number }[]> => context.db.$queryRaw`
      SELECT id ${fetchedIn(Prisma.sql`${lane}`)} ORDER BY backfilled, "startedAt" DESC LIMIT ${BUILDS_PER_BATCH}`;
    while (await parseBatch(context, await next(), storeFirstParse));
  },
};

/** A build keeps its failures if they come out the same, or if the text that they came from is gone. */
async function isChanged(tx: Db, { id, logs, steps, diagnosis }: Diagnosed): Promise<boolean> {
  if (logs.some(({ pruned, lineCount }) => pruned && lineCount > 0)) return false;
  const stored = await tx.failure.findMany({ where: { buildId: id }, omit: { id: true }, orderBy: { id: "asc" } });
  const rows = diagnosis.failures.map(({ failure, ...place }) => ({ ...place, ...failureToRow(failure) }));
  const sameSteps = diagnosis.steps.every(({ number, ranToEnd }) =>
    steps.some((step) => step.number === number && step.ranToEnd === ranToEnd),
  );
  return !sameSteps || !isEqual(stored, JSON.parse(storableJson(rows)));
}

async function storeReparse(tx: Db, builds: Diagnosed[]): Promise<void> {
  const changed = [];
  for (const build of builds) if (await isChanged(tx, build)) changed.push(build);
  const ids = changed.map(({ id }) => id);
  await tx.failure.deleteMany({ where: { buildId: { in: ids } } });
  await storeDiagnoses(tx, changed);
  await tx.$executeRaw`
    INSERT INTO "TriageTask" ("branchId", cause, "buildId", quiet)
    SELECT "branchId", 'build', id, true FROM "Build" WHERE id = ANY(${ids}::int[]) AND placement <> 'waiting'`;
}

function outdatedBuilds(db: Db, limit: number): Promise<{ id: number }[]> {
  return db.$queryRaw`
    SELECT "buildId" AS id FROM "Log" WHERE "parserVersion" < ${PARSER_VERSION} AND "parserVersion" <> 0
    ORDER BY "parserVersion" DESC LIMIT ${limit}`;
}

/** Parses stored logs again after the parser or the project's patterns have changed. Nobody is notified. */
export const reparseJob: Job = {
  name: "reparse",
  due: async ({ db }) => ((await outdatedBuilds(db, 1)).length > 0 ? [0] : []),
  async run(context) {
    while (await parseBatch(context, await outdatedBuilds(context.db, BUILDS_PER_BATCH), storeReparse));
  },
};
