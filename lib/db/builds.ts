import { chunk, uniq, uniqBy } from "es-toolkit";
import { isGreen } from "@/lib/api/builds";
import type { Failure } from "@/lib/parse/failure";
import type { BuildDetails, BuilderRecord, BuildRecord, ChangeRecord, StepRecord } from "@/lib/sources/adapter";
import type { BuildFacts } from "@/lib/sources/build-facts";
import { guessPlatform } from "@/lib/sources/platform";
import { ensureBranch } from "./repositories";
import type { Db } from "./connection";
import { failureToRow } from "./failures";
import { Prisma, type BuildState, type Source } from "./generated/client";
import { indexFailures } from "./search-index";
import { storableJson } from "./storable";

export type SourceKey = Pick<Source, "id" | "repositoryId" | "branch">;

const FAILURES_PER_STATEMENT = 1000;

/** Adds builders or brings them up to date. Unchanged rows are not written. */
export async function storeBuilders(db: Db, sourceId: number, builders: BuilderRecord[]): Promise<void> {
  const rows = uniqBy(builders, ({ name }) => name).map(({ tags = [], workers = [], retired = false, ...builder }) => {
    const hints = [builder.name, ...tags, ...workers.map(({ host }) => host ?? "")];
    return { ...builder, tags, workers, retired, platform: builder.platform ?? guessPlatform(hints) };
  });
  await db.$executeRaw`
    WITH given AS (
      SELECT * FROM jsonb_to_recordset(${storableJson(rows)}::jsonb)
        AS row (name text, "externalId" text, tags text[], platform text, online bool, workers jsonb, retired bool)
    ), changed AS (
      SELECT * FROM given EXCEPT
      SELECT name, "externalId", tags, platform, online, workers, retired FROM "Builder" WHERE "sourceId" = ${sourceId}
    )
    INSERT INTO "Builder" ("sourceId", name, "externalId", tags, platform, online, workers, retired)
    SELECT ${sourceId}, * FROM changed ORDER BY name
    ON CONFLICT ("sourceId", name) DO UPDATE SET "externalId" = excluded."externalId", tags = excluded.tags,
      platform = excluded.platform, online = excluded.online, workers = excluded.workers, retired = excluded.retired`;
}

/** Adds the builders that are not there yet. */
async function builderIds(db: Db, sourceId: number, names: string[]): Promise<Map<string, number>> {
  const rows = await db.builder.findMany({
    where: { sourceId, name: { in: names } },
    select: { id: true, name: true },
  });
  const ids = new Map(rows.map(({ id, name }) => [name, id]));
  const data = names
    .filter((name) => !ids.has(name))
    .map((name) => ({ sourceId, name, platform: guessPlatform([name]) }));
  if (data.length === 0) return ids;
  await db.builder.createMany({ data, skipDuplicates: true });
  return builderIds(db, sourceId, names);
}

async function branchIds(db: Db, source: SourceKey, records: { branch?: string }[]): Promise<Map<string, number>> {
  const ids = new Map<string, number>();
  for (const name of uniq(records.map(({ branch }) => branch ?? source.branch))) {
    ids.set(name, (await ensureBranch(db, source.repositoryId, name)).id);
  }
  return ids;
}

function stateOf({ result }: BuildRecord): BuildState {
  if (result === null) return "running";
  return isGreen(result) || result === "skipped" ? "ready" : "listed";
}

export interface StoredBuild {
  id: number;
  state: BuildState;
}

/**
 * Adds builds, and finishes those that were running; a finished build never changes. Green builds are `ready` at
 * once, and others `listed`. Call it in a transaction. The replies are in the order of `builds`.
 */
export async function storeBuilds(db: Db, source: SourceKey, builds: BuildRecord[]): Promise<StoredBuild[]> {
  if (builds.length === 0) return [];
  const builders = await builderIds(db, source.id, uniq(builds.map(({ builder }) => builder)));
  const branches = await branchIds(db, source, builds);
  const rows = builds.map((build, index) => ({
    ...build,
    index,
    builderId: builders.get(build.builder),
    branchId: branches.get(build.branch ?? source.branch),
    state: stateOf(build),
  }));
  return db.$queryRaw<StoredBuild[]>`
    WITH given AS (
      SELECT * FROM jsonb_to_recordset(${storableJson(rows)}::jsonb) AS row (
        index int, "builderId" int, number int, "startedAt" timestamptz(3), "finishedAt" timestamptz, "externalId" text,
        url text, state "BuildState", result "BuildResult", worker text, forced bool, backfilled bool, summary text,
        facts jsonb, "branchId" int, revision text)
    ), written AS (
      INSERT INTO "Build" AS old ("builderId", number, "startedAt", "finishedAt", "externalId", url, state, result,
        worker, forced, backfilled, summary, properties, "branchId", revision)
      SELECT DISTINCT ON ("startedAt", "builderId", number) "builderId", number, "startedAt", "finishedAt",
        "externalId", url, state, result, worker, coalesce(forced, false), coalesce(backfilled, false),
        coalesce(summary, ''), coalesce(facts, '{}'), "branchId", revision
      FROM given ORDER BY "startedAt", "builderId", number, index DESC
      ON CONFLICT ("builderId", number, "startedAt") DO UPDATE SET
        "finishedAt" = excluded."finishedAt", "externalId" = excluded."externalId", url = excluded.url,
        state = excluded.state, result = excluded.result, worker = excluded.worker, forced = excluded.forced,
        summary = excluded.summary, properties = excluded.properties, "branchId" = excluded."branchId",
        revision = excluded.revision, error = NULL,
        placement = CASE WHEN (old.revision, old."branchId") = (excluded.revision, excluded."branchId")
          THEN old.placement ELSE 'waiting' END,
        position = CASE WHEN (old.revision, old."branchId") = (excluded.revision, excluded."branchId")
          THEN old.position END
      WHERE old.state = 'running' OR (old."externalId" IS NULL AND old.error IS NOT NULL AND excluded."externalId" IS NOT NULL)
      RETURNING id, "builderId", number, "startedAt", state, placement, "branchId", backfilled
    ), relinked AS (
      UPDATE "Build" old SET "externalId" = given."externalId", url = given.url FROM given
      WHERE (old."builderId", old.number, old."startedAt") = (given."builderId", given.number, given."startedAt")
        AND old."externalId" IS NULL AND given."externalId" IS NOT NULL AND old.error IS NULL AND old.state <> 'running'
    ), tasks AS (
      INSERT INTO "TriageTask" ("branchId", cause, "buildId", quiet)
      SELECT "branchId", 'build', id, backfilled FROM written WHERE state = 'ready' AND placement <> 'waiting'
    )
    SELECT coalesce(written.id, kept.id) AS id, coalesce(written.state, kept.state)::text AS state
    FROM given
    LEFT JOIN written USING ("builderId", number, "startedAt")
    LEFT JOIN "Build" kept USING ("builderId", number, "startedAt")
    ORDER BY index`;
}

export async function storeChanges(db: Db, source: SourceKey, changes: ChangeRecord[]): Promise<void> {
  if (changes.length === 0) return;
  const branches = await branchIds(db, source, changes);
  const rows = changes.map((change) => ({ ...change, branchId: branches.get(change.branch ?? source.branch) }));
  await db.$executeRaw`
    INSERT INTO "Change" ("sourceId", "branchId", revision, sequence, author, message, files, time)
    SELECT ${source.id}, * FROM jsonb_to_recordset(${storableJson(rows)}::jsonb)
      AS row ("branchId" int, revision text, sequence int, author text, message text, files text[], time timestamptz)
    ORDER BY sequence
    ON CONFLICT DO NOTHING`;
}

type StepOfBuild = StepRecord & { buildId: number };

/** A step ran to its end if it passed, unless `ranToEnd` says otherwise; parsing settles it for a failed step. */
function insertSteps(steps: StepOfBuild[]): Prisma.Sql {
  const rows = steps.map((step) => ({ summary: "", ranToEnd: isGreen(step.result), ...step }));
  return Prisma.sql`INSERT INTO "Step" SELECT * FROM jsonb_populate_recordset(NULL::"Step", ${storableJson(rows)}::jsonb)`;
}

export async function storeSteps(db: Db, steps: StepOfBuild[]): Promise<void> {
  await db.$executeRaw(insertSteps(steps));
}

export async function addFacts(db: Db, buildId: number, facts: BuildFacts = {}): Promise<void> {
  if (Object.keys(facts).length === 0) return;
  await db.$executeRaw`UPDATE "Build" SET properties = properties || ${storableJson(facts)}::jsonb WHERE id = ${buildId}`;
}

/** Hands a `listed` build, whose logs are stored, to the job that parses them. One statement makes it all or nothing. */
export async function storeDetails(db: Db, buildId: number, { steps, facts = {} }: BuildDetails): Promise<void> {
  await db.$executeRaw`
    WITH fetched AS (
      UPDATE "Build" SET state = 'fetched', error = NULL, "retryAt" = NULL, attempts = 0,
        properties = properties || ${storableJson(facts)}::jsonb
      WHERE id = ${buildId} AND state = 'listed' RETURNING id
    ) ${insertSteps(steps.map((step) => ({ ...step, buildId })))} WHERE EXISTS (SELECT FROM fetched)`;
}

export interface FailureRecord {
  buildId: number;
  logId: number | null;
  step: string;
  failure: Failure;
}

export async function storeFailures(db: Db, records: FailureRecord[]): Promise<void> {
  for (const some of chunk(records, FAILURES_PER_STATEMENT)) {
    const details: string[] = [];
    const rows = some.map(({ buildId, logId, step, failure }) => {
      const { kind, stableTest, signature, message, blameFrame, detail } = failureToRow(failure);
      details.push(storableJson(detail));
      return { buildId, logId, step, kind, stableTest, signature, message, blameFrame };
    });
    // Inside one large document, each detail would be taken apart and put together twice more.
    await db.$executeRaw`
      INSERT INTO "Failure" ("buildId", "logId", step, kind, "stableTest", signature, message, "blameFrame", detail)
      SELECT "buildId", "logId", step, kind, "stableTest", signature, message, "blameFrame", string_to_table::jsonb
      FROM ROWS FROM (
        json_to_recordset(${storableJson(rows)}::json) AS ("buildId" int, "logId" int, step text, kind text,
          "stableTest" text, signature text, message text, "blameFrame" text),
        string_to_table(${details.join("\n")}, chr(10)))`;
  }
  await indexFailures(
    db,
    records.map(({ failure }) => failure),
  );
}

/** Makes builds `ready` and tells triage, in the transaction that stores their failures. */
export async function markReady(db: Db, buildIds: number[]): Promise<void> {
  // Triage hears of a build that waits for its place when it gets one.
  await db.$executeRaw`
    WITH ready AS (UPDATE "Build" SET state = 'ready' WHERE id = ANY(${buildIds}::int[]) RETURNING *)
    INSERT INTO "TriageTask" ("branchId", cause, "buildId", quiet)
    SELECT "branchId", 'build', id, backfilled FROM ready WHERE placement <> 'waiting'`;
}
