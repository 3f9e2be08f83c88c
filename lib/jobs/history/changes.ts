import { chunk, sortBy, uniq } from "es-toolkit";
import { arrangeBranch, storeCommits } from "@/lib/db/branch-history";
import type { Branch, Change, PrismaClient } from "@/lib/db/generated/client";
import { splitMessage } from "@/lib/git/read-commits";
import type { CommitRecord } from "@/lib/triage/commit";

type ChangeOrder = Pick<Change, "sourceId" | "revision" | "sequence" | "time">;

/** Each master's own order is kept, whatever its commits' clocks say; time only interleaves the masters. */
export function orderChanges(changes: ChangeOrder[]): string[] {
  const clocks = new Map<number, number>();
  const timed = sortBy(changes, ["sourceId", "sequence"]).map(({ sourceId, revision, time }) => {
    const at = Math.max(clocks.get(sourceId) ?? -Infinity, time.getTime());
    clocks.set(sourceId, at);
    return { revision, at };
  });
  return uniq(sortBy(timed, ["at"]).map(({ revision }) => revision));
}

function commitOf({ revision, author, message, files, time }: Change): CommitRecord {
  const [name = "", address = ""] = author.split(/[<>]/);
  return {
    sha: revision,
    ...splitMessage(message),
    authorName: name.trim() || address,
    authorEmail: address || (name.includes("@") ? name.trim() : ""),
    time,
    files: files.map((path) => ({ path, added: null, removed: null })),
    hunks: [],
  };
}

/** Orders a branch by the masters' change lists, for as long as git cannot. */
export async function orderByChanges(
  db: PrismaClient,
  { id: branchId, repositoryId, changesSeen }: Branch,
): Promise<void> {
  if ((await db.change.count({ where: { branchId } })) === changesSeen) return;
  const changes = await db.$queryRaw<ChangeOrder[]>`
    SELECT "sourceId", revision, sequence, time FROM "Change" WHERE "branchId" = ${branchId}`;
  const stored = (
    await db.$queryRaw<{ sha: string }[]>`
      SELECT sha FROM "BranchCommit" b JOIN "Commit" c ON c.id = b."commitId" WHERE "branchId" = ${branchId} ORDER BY position`
  ).map(({ sha }) => sha);
  const known = new Set(stored);
  const order = orderChanges(changes);
  const fresh = order.filter((sha) => !known.has(sha));
  for (const revisions of chunk(fresh, 1000)) {
    const rows = await db.change.findMany({ where: { branchId, revision: { in: revisions } } });
    await storeCommits(db, repositoryId, rows.map(commitOf), false);
  }

  const first = order.findIndex((sha) => known.has(sha));
  const last = order.findLastIndex((sha) => known.has(sha));
  const arrange = async (where: "before" | "after" | "instead", shas: string[]): Promise<void> => {
    if (shas.length > 0) await arrangeBranch(db, branchId, { shas, where, ordering: "changes" });
  };
  if (order.slice(first + 1, last + 1).every((sha) => known.has(sha))) {
    await arrange("before", order.slice(0, Math.max(0, first)));
    await arrange("after", order.slice(last + 1));
  } else {
    await arrange("instead", order);
  }
  await db.branch.updateMany({ where: { id: branchId }, data: { changesSeen: changes.length } });
}
