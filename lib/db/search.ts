import { uniqBy } from "es-toolkit";
import type { Sighting } from "@/lib/api/search";
import { resolveRevision } from "./commits";
import type { Db } from "./connection";
import { Prisma, type Commit, type SearchKind } from "./generated/client";
import { incidentsOfFailures } from "./incidents/lookups";
import { everyWord, wordsOf } from "./search-words";

const SAMPLED_BUILDS = 20;
const KEY_COLUMNS = { cause: Prisma.sql`signature`, test: Prisma.sql`"stableTest"` };

const hitsOf = <Hit>(rows: Hit[], limit: number) => ({ items: rows.slice(0, limit), more: rows.length > limit });

type SightingRow = Omit<Sighting, "incidentId" | "seenAt"> & { key: string; failureId: number; seenAt: Date };

/** The newest failure of each key, newest first. */
function sightingsOf(db: Db, kind: SearchKind, keys: string[]): Promise<SightingRow[]> {
  const sample = Prisma.sql`SELECT id, "buildId" FROM "Failure" WHERE ${KEY_COLUMNS[kind]} = wanted.key`;
  // A backfill stores its newest builds first and following stores them last, so the newest is near one end.
  return db.$queryRaw`
    SELECT wanted.key, newest.*, failure.kind, failure.message, failure."blameFrame", failure."stableTest" AS test
    FROM unnest(${keys}::text[]) AS wanted (key), LATERAL (
      SELECT sampled.id AS "failureId", build.* FROM (
        (${sample} ORDER BY "buildId" DESC LIMIT ${SAMPLED_BUILDS}) UNION ALL
        (${sample} ORDER BY "buildId" LIMIT ${SAMPLED_BUILDS})
      ) sampled, LATERAL (
        SELECT id AS "buildId", number AS "buildNumber", coalesce("finishedAt", "startedAt") AS "seenAt",
          (SELECT name FROM "Builder" WHERE id = "builderId") AS bot
        FROM "Build" WHERE id = sampled."buildId" LIMIT 1
      ) build
      ORDER BY "seenAt" DESC, sampled.id LIMIT 1
    ) newest
    JOIN "Failure" failure ON failure.id = newest."failureId"
    ORDER BY newest."seenAt" DESC, wanted.key`;
}

async function searchFailures(db: Db, kind: SearchKind, words: string[], limit: number) {
  const entries = await db.$queryRaw<{ key: string }[]>`
    SELECT key FROM "SearchEntry"
    WHERE kind = ${kind}::"SearchKind" AND ${everyWord(words, (pattern) => Prisma.sql`text LIKE ${pattern}`)}
    ORDER BY id DESC LIMIT ${limit + 1}`;
  const keys = entries.map(({ key }) => key);
  const { items, more } = hitsOf(await sightingsOf(db, kind, keys), limit);
  const failureIds = items.map(({ failureId }) => failureId);
  const incidents = await incidentsOfFailures(db, failureIds);
  return { items: items.map((row) => ({ ...row, incidentId: incidents.get(row.failureId) ?? null })), more };
}

type CommitHit = Pick<Commit, "sha" | "subject" | "authorName" | "time">;

async function describedCommits(db: Db, words: string[], limit: number): Promise<CommitHit[]> {
  // Without three letters in a row the trigram index cannot help, and every commit would be read.
  if (!words.some((word) => /[\p{L}\p{N}]{3}/u.test(word))) return [];
  const holds = (pattern: string) => Prisma.sql`(subject ILIKE ${pattern} OR "authorName" ILIKE ${pattern})`;
  return db.$queryRaw`
    SELECT sha, subject, "authorName", time FROM "Commit"
    WHERE ${everyWord(words, holds)} AND EXISTS (SELECT FROM "BranchCommit" WHERE "commitId" = id OFFSET 0)
    ORDER BY time DESC LIMIT ${limit + 1}`;
}

async function searchCommits(db: Db, query: string, words: string[], limit: number) {
  const [named, described] = await Promise.all([resolveRevision(db, query.trim()), describedCommits(db, words, limit)]);
  const commits: CommitHit[] = uniqBy([...named, ...described], ({ sha }) => sha);
  return hitsOf(commits, limit);
}

async function searchBots(db: Db, words: string[], limit: number) {
  const text = Prisma.sql`concat_ws(' ', builder.name, platform, array_to_string(tags, ' '))`;
  const rows = await db.$queryRaw<{ id: number; name: string; source: string; platform: string | null }[]>`
    SELECT builder.id, builder.name, source.name AS source, platform
    FROM "Builder" builder JOIN "Source" source ON source.id = builder."sourceId"
    WHERE ${everyWord(words, (pattern) => Prisma.sql`${text} ILIKE ${pattern}`)}
    ORDER BY retired, length(builder.name), builder.name LIMIT ${limit + 1}`;
  return hitsOf(rows, limit);
}

/** lit names a test by its suite and its path below the suite's `test` folder. */
const withoutTestFolder = (word: string) => word.replaceAll("\\", "/").split("/test/").at(-1) || word;

export async function searchEverything(db: Db, query: string, limit: number) {
  const words = wordsOf(query);
  const none = { items: [], more: false };
  if (words.length === 0) return { causes: none, tests: none, commits: none, bots: none };
  const [causes, tests, commits, bots] = await Promise.all([
    searchFailures(db, "cause", words, limit),
    searchFailures(db, "test", words.map(withoutTestFolder), limit),
    searchCommits(db, query, words, limit),
    searchBots(db, words, limit),
  ]);
  return {
    causes: { ...causes, items: causes.items.map((hit) => ({ ...hit, signature: hit.key })) },
    tests: { ...tests, items: tests.items.map((hit) => ({ ...hit, name: hit.key })) },
    commits,
    bots,
  };
}
