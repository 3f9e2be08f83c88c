import { partition } from "es-toolkit";
import { UserError } from "@/lib/errors";
import { MAX_NAMESAKES } from "@/lib/triage/chains/known-commits";
import { isHash } from "@/lib/triage/chains/names";
import { namesTyped } from "@/lib/triage/chains/references";
import type { CommitRecord } from "@/lib/triage/commit";
import type { Db } from "./connection";
import { Prisma } from "./generated/client";

/** A commit in its place on a branch. */
export interface StoredCommit extends CommitRecord {
  id: number;
  branchId: number;
  position: number;
}

const COLUMNS = Prisma.sql`c.id, c.sha, c.subject, c.body, c."authorName", c."authorEmail", c.time, c.files, c.hunks,
  c."patchId", b."branchId", b.position`;
// OFFSET 0 fixes the order of the join, so that no statistics, or a lack of them, lead to a scan of the history.
const BY_POSITION = Prisma.sql`"BranchCommit" b, LATERAL (SELECT * FROM "Commit" WHERE id = b."commitId" OFFSET 0) c`;
const BY_COMMIT = Prisma.sql`"Commit" c, LATERAL (SELECT * FROM "BranchCommit" WHERE "commitId" = c.id OFFSET 0) b`;

/** The commits after the position `after`, up to and including `upTo`, oldest first. */
export function readRange(db: Db, branchId: number, after: number, upTo: number): Promise<StoredCommit[]> {
  return db.$queryRaw`
    SELECT ${COLUMNS} FROM ${BY_POSITION}
    WHERE b."branchId" = ${branchId} AND b.position > ${after} AND b.position <= ${upTo} ORDER BY b.position`;
}

/** Oldest first. Those that the branch does not hold are left out. */
export function readCommitsById(db: Db, branchId: number, ids: number[]): Promise<StoredCommit[]> {
  return db.$queryRaw`
    SELECT ${COLUMNS} FROM ${BY_COMMIT}
    WHERE b."branchId" = ${branchId} AND c.id = ANY(${ids}::int[]) ORDER BY b.position`;
}

/** By full hashes, oldest first. Those that the branch does not hold are left out. */
export function readCommitsBySha(db: Db, branchId: number, shas: string[]): Promise<StoredCommit[]> {
  return db.$queryRaw`
    SELECT ${COLUMNS} FROM ${BY_COMMIT}
    WHERE b."branchId" = ${branchId} AND c.sha = ANY(${shas}::text[]) ORDER BY b.position`;
}

/** The latest commits that go by each name, or whose hash starts with it, by branch and then oldest first. */
export function findCommits(db: Db, wanted: string[], branchId?: number): Promise<StoredCommit[]> {
  const [hashes, names] = partition(wanted, isHash);
  const onBranch = branchId === undefined ? Prisma.empty : Prisma.sql`AND b."branchId" = ${branchId}`;
  return db.$queryRaw`
    SELECT ${COLUMNS} FROM ${BY_COMMIT} WHERE c.id = ANY(ARRAY(
      SELECT found.id FROM unnest(${hashes}::text[]) AS start, LATERAL (
        SELECT id FROM "Commit" WHERE sha >= start AND sha < start || 'g' ORDER BY sha LIMIT ${MAX_NAMESAKES}) found
      UNION
      SELECT found.id FROM unnest(${names}::text[]) AS wanted, LATERAL (
        SELECT n."commitId" AS id FROM "CommitName" n,
          LATERAL (SELECT * FROM "BranchCommit" WHERE "commitId" = n."commitId" OFFSET 0) b
        WHERE n.name = wanted ${onBranch} ORDER BY b.position DESC LIMIT ${MAX_NAMESAKES}) found
    )) ${onBranch} ORDER BY b."branchId", b.position`;
}

/** What a person typed: a hash or its start, a pull request's number, rNNN, DNNN or a URL. The first landing leads. */
export async function resolveRevision(db: Db, typed: string, branchId?: number): Promise<StoredCommit[]> {
  for (const name of namesTyped(typed)) {
    const matches = await findCommits(db, [name], branchId);
    if (matches.length > 0) return matches;
  }
  return [];
}

/** As `resolveRevision`, but it refuses what matches nothing, and the start of more than one hash. */
export async function requireRevision(
  db: Db,
  typed: string,
  branchId?: number,
): Promise<[StoredCommit, ...StoredCommit[]]> {
  const [first, ...others] = await resolveRevision(db, typed, branchId);
  if (!first) {
    throw new UserError(
      "not-found",
      `No commit "${typed}" is in the stored history. It may not have landed or been fetched yet, or be older than the builds.`,
    );
  }
  const start = typed.toLowerCase();
  if (first.sha.startsWith(start) && others.some(({ sha }) => sha !== first.sha && sha.startsWith(start))) {
    throw new UserError("invalid", `More than one commit starts with ${typed}; give more of the hash.`);
  }
  return [first, ...others];
}
