import { uniq } from "es-toolkit";
import { lockBranch } from "./branch-history";
import type { Db } from "./connection";
import type { PrismaClient } from "./generated/client";

const BATCH = 5000;
const HASH = "^[0-9a-fA-F]{7,64}$";

/**
 * Gives some waiting builds their commit's position, or marks them missing, and tells triage of those that are ready.
 * A revision is a commit's exact id, the start of just one hash, or an SVN revision. Says whether git should be asked.
 */
export function placeWaitingBuilds(db: PrismaClient, branchId: number): Promise<{ wantsFetch: boolean }> {
  return db.$transaction(async (tx) => {
    const branch = await lockBranch(tx, branchId);
    // Triage must not see a revert's build before the revert's link.
    if (branch?.linkFrom !== null) return { wantsFetch: false };
    const [result] = await tx.$queryRaw<{ wantsFetch: boolean }[]>`
      WITH waiting AS (
        SELECT id, revision FROM "Build" WHERE placement = 'waiting' AND "branchId" = ${branchId} LIMIT ${BATCH}
      ), located AS MATERIALIZED (
        SELECT revision, (
          SELECT min(b.position) FROM "BranchCommit" b WHERE b."branchId" = ${branchId} AND b."commitId" = ANY(ARRAY(
            SELECT id FROM "Commit" WHERE sha = revision
            UNION SELECT id FROM "Commit" WHERE revision ~ ${HASH} AND sha >= lower(revision) AND sha < lower(revision) || 'g'
            UNION SELECT "commitId" FROM "CommitName" WHERE revision ~ '^r?[0-9]{1,9}$' AND name = 'r' || ltrim(revision, 'r')))
          HAVING count(*) = 1) AS position
        FROM (SELECT DISTINCT revision FROM waiting) given
      ), placed AS (
        UPDATE "Build" b SET position = located.position,
          placement = (CASE WHEN located.position IS NULL THEN 'missing' ELSE 'placed' END)::"Placement"
        FROM waiting LEFT JOIN located USING (revision)
        WHERE b.id = waiting.id AND b.revision IS NOT DISTINCT FROM waiting.revision
        RETURNING b.id, b.revision, b.position, b.state, b.backfilled
      ), told AS (
        INSERT INTO "TriageTask" ("branchId", cause, "buildId", quiet)
        SELECT ${branchId}::int, 'build', id, backfilled FROM placed WHERE state = 'ready' ORDER BY position, id
      )
      SELECT EXISTS (SELECT FROM placed WHERE position IS NULL AND revision <> '') AS "wantsFetch"`;
    return result ?? { wantsFetch: false };
  });
}

const MAX_SOUGHT = 2000;

/** The missing builds after `afterId`: their hashes, and when the first began. */
export async function readUnplacedBuilds(
  db: Db,
  branchId: number,
  afterId: number,
): Promise<{ revisions: string[]; earliest: Date | null; newestId: number }> {
  const rows = await db.$queryRaw<{ revision: string; earliest: Date; newestId: number }[]>`
    SELECT lower(revision) AS revision, min(min("startedAt")) OVER () AS earliest, max(max(id)) OVER () AS "newestId"
    FROM "Build" WHERE placement = 'missing' AND "branchId" = ${branchId} AND id > ${afterId} AND revision ~ ${HASH}
    GROUP BY 1 ORDER BY min("startedAt") LIMIT ${MAX_SOUGHT}`;
  return {
    revisions: uniq(rows.map(({ revision }) => revision)),
    earliest: rows[0]?.earliest ?? null,
    newestId: rows[0]?.newestId ?? afterId,
  };
}
