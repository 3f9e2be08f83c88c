import { chunk } from "es-toolkit";
import { namesOf } from "@/lib/triage/chains/names";
import type { CommitRecord } from "@/lib/triage/commit";
import type { Db } from "./connection";
import type { Branch, Ordering, PrismaClient } from "./generated/client";
import { linkNewCommits } from "./linking";
import { storableJson } from "./storable";

const BATCH = 1000;
const MAX_BODY = 20_000;

/** Git's facts replace those from a master's change list, and never the other way round. */
export async function storeCommits(
  db: Db,
  repositoryId: number,
  commits: CommitRecord[],
  fromGit: boolean,
): Promise<void> {
  for (const batch of chunk(commits, BATCH)) {
    const rows = batch.map((commit) => ({
      ...commit,
      subject: commit.subject.slice(0, 1000),
      body: commit.body.slice(0, MAX_BODY),
      authorName: commit.authorName.slice(0, 200),
      authorEmail: commit.authorEmail.slice(0, 200),
      time: Number.isNaN(commit.time.getTime()) || commit.time.getFullYear() > 9999 ? new Date(0) : commit.time,
      names: namesOf(commit).map((name) => name.slice(0, 200)),
    }));
    await db.$executeRaw`
      WITH given AS (
        SELECT DISTINCT ON (sha) * FROM jsonb_to_recordset(${storableJson(rows)}::jsonb) AS r(
          sha text, subject text, body text, "authorName" text, "authorEmail" text, time timestamptz,
          files jsonb, hunks text[], "patchId" text, names text[])
      ), stored AS (
        INSERT INTO "Commit" ("repositoryId", sha, subject, body, "authorName", "authorEmail", time, files, hunks, "patchId", "fromGit")
        SELECT ${repositoryId}::int, sha, subject, body, "authorName", "authorEmail", time, files, hunks, "patchId", ${fromGit}::boolean FROM given
        ON CONFLICT ("repositoryId", sha) DO UPDATE SET
          subject = excluded.subject, body = excluded.body, "authorName" = excluded."authorName",
          "authorEmail" = excluded."authorEmail", time = excluded.time, files = excluded.files, hunks = excluded.hunks,
          "patchId" = excluded."patchId", "fromGit" = true
        WHERE excluded."fromGit" AND NOT "Commit"."fromGit"
        RETURNING id, sha
      )
      INSERT INTO "CommitName" (name, "commitId") SELECT unnest(names), id FROM stored JOIN given USING (sha)
      ON CONFLICT DO NOTHING`;
  }
}

export interface BranchEnd {
  sha: string;
  position: number;
  time: Date;
}

/** The branch's tip ("desc") or its oldest stored commit ("asc"). */
export async function branchEnd(db: Db, branchId: number, order: "asc" | "desc"): Promise<BranchEnd | null> {
  const end = await db.branchCommit.findFirst({
    where: { branchId },
    orderBy: { position: order },
    select: { position: true, commit: { select: { sha: true, time: true } } },
  });
  return end && { ...end.commit, position: end.position };
}

/** Whoever moves positions or copies them to builds holds this until their transaction ends. */
export async function lockBranch(tx: Db, branchId: number): Promise<Branch | undefined> {
  return (await tx.$queryRaw<Branch[]>`SELECT * FROM "Branch" WHERE id = ${branchId} FOR NO KEY UPDATE`)[0];
}

export interface Arrangement {
  /** Stored commits, oldest first, that go after the tip, before the oldest commit, or in place of the whole history. */
  shas: string[];
  where: "after" | "before" | "instead";
  ordering: Ordering;
}

/** Clears a history that is to be replaced, and gives the position at which the new commits begin. */
async function makeRoom(tx: Db, branchId: number, { shas, where }: Arrangement): Promise<number> {
  if (where === "after") return ((await branchEnd(tx, branchId, "desc"))?.position ?? -1) + 1;
  if (where === "before") return ((await branchEnd(tx, branchId, "asc"))?.position ?? shas.length) - shas.length;
  // The commits that stay keep their positions where they can, so that few builds have to move.
  const [kept] = await tx.$queryRaw<{ first: number }[]>`
    SELECT (b.position - given.n + 1)::int AS first
    FROM unnest(${shas}::text[]) WITH ORDINALITY AS given(sha, n)
    JOIN "Commit" c USING (sha) JOIN "BranchCommit" b ON b."commitId" = c.id AND b."branchId" = ${branchId}
    ORDER BY given.n LIMIT 1`;
  return kept?.first ?? 0;
}

/** Gives builds their commit's new position; those whose commit has left the branch are missing. */
async function replaceHistory(tx: Db, branch: Branch, shas: string[], first: number): Promise<void> {
  const moved = await tx.$executeRaw`
    WITH moved AS (
      SELECT b.position AS old, (${first}::int + given.n - 1)::int AS new
      FROM "BranchCommit" b JOIN "Commit" c ON c.id = b."commitId"
      LEFT JOIN unnest(${shas}::text[]) WITH ORDINALITY AS given(sha, n) USING (sha)
      WHERE b."branchId" = ${branch.id}
    )
    UPDATE "Build" SET position = moved.new, placement = (CASE WHEN moved.new IS NULL THEN 'missing' ELSE 'placed' END)::"Placement"
    FROM moved WHERE "branchId" = ${branch.id} AND position = moved.old AND moved.new IS DISTINCT FROM moved.old`;
  await tx.branchCommit.deleteMany({ where: { branchId: branch.id } });
  if (moved > 0) await tx.triageTask.create({ data: { branchId: branch.id, cause: "rebuild", quiet: true } });
}

/**
 * Changes a branch's history in one transaction. Missing builds that it now holds wait to be placed again, and the
 * place job finds the new links and then tells triage. A master's order never overrides git's.
 */
export async function arrangeBranch(db: PrismaClient, branchId: number, arrangement: Arrangement): Promise<void> {
  const { shas, where, ordering } = arrangement;
  await db.$transaction(async (tx) => {
    const branch = await lockBranch(tx, branchId);
    if (!branch || (branch.ordering === "git" && ordering === "changes")) return;
    const first = await makeRoom(tx, branchId, arrangement);
    const rewritten = where === "instead" && (await branchEnd(tx, branchId, "desc")) !== null;
    if (rewritten) await replaceHistory(tx, branch, shas, first);
    await tx.$executeRaw`
      INSERT INTO "BranchCommit" ("branchId", position, "commitId")
      SELECT ${branchId}::int, ${first}::int + given.n - 1, c.id
      FROM unnest(${shas}::text[]) WITH ORDINALITY AS given(sha, n)
      JOIN "Commit" c ON c."repositoryId" = ${branch.repositoryId} AND c.sha = given.sha`;
    await tx.$executeRaw`
      UPDATE "Build" SET placement = 'waiting'
      WHERE placement = 'missing' AND "branchId" = ${branchId}
        AND (left(lower(revision), 7) IN (SELECT left(lower(sha), 7) FROM unnest(${shas}::text[]) AS sha)
          OR revision ~ '^r?[0-9]{1,9}$')`;
    await tx.branch.update({
      where: { id: branchId },
      data: {
        ordering,
        version: { increment: 1 },
        linkFrom: where === "after" ? (branch.linkFrom ?? first) : first,
        linkedFrom: where === "after" ? (branch.linkedFrom ?? first) : first,
        rewritten: rewritten || branch.rewritten,
      },
    });
  });
}

/** Adds commits, oldest first, to the tip of a branch that has no git, and links them. For simulations and tests. */
export async function appendCommits(db: PrismaClient, branchId: number, commits: CommitRecord[]): Promise<void> {
  const { repositoryId } = await db.branch.findUniqueOrThrow({ where: { id: branchId } });
  await storeCommits(db, repositoryId, commits, true);
  await arrangeBranch(db, branchId, { shas: commits.map(({ sha }) => sha), where: "after", ordering: "git" });
  await linkNewCommits(db, branchId);
}
