import { partition, uniq, uniqBy } from "es-toolkit";
import { findLinks, orphanReverts } from "@/lib/triage/chains";
import { namesSought } from "@/lib/triage/chains/evidence";
import { NEARBY } from "@/lib/triage/chains/known-commits";
import { readLinksAround } from "./chains";
import { findCommits, readCommitsById, readRange, type StoredCommit } from "./commits";
import type { Db } from "./connection";
import type { Branch, PrismaClient } from "./generated/client";
import { githubRepositoryOf } from "./repositories";

const BATCH = 500;

/** What linking needs of the history before `batch`: a fixed number of commits, however long that history is. */
async function readEarlier(db: Db, branch: Branch, batch: StoredCommit[], first: number) {
  const isEarlier = ({ position }: { position: number }): boolean => position < first;
  const nearby = await readRange(db, branch.id, first - NEARBY - 1, first - 1);
  const named = (await findCommits(db, uniq(batch.flatMap(namesSought)), branch.id)).filter(isEarlier);
  const around = await readLinksAround(
    db,
    branch.id,
    [...nearby, ...named].map(({ id }) => id),
  );
  const links = around.filter(({ fromPosition }) => fromPosition < first);
  const linked = await readCommitsById(db, branch.id, uniq(links.flatMap(({ fromId, toId }) => [fromId, toId])));
  return { earlier: uniqBy([...nearby, ...named, ...linked], ({ id }) => id), links };
}

/** Links the commits from `Branch.linkFrom` to the tip. Triage hears of them once all are linked. */
export async function linkNewCommits(db: PrismaClient, branchId: number): Promise<void> {
  for (;;) {
    const branch = await db.branch.findUnique({ where: { id: branchId }, include: { repository: true } });
    if (!branch || branch.linkFrom === null) return;
    const { linkFrom, version } = branch;
    const [batch, beyond] = partition(
      await readRange(db, branchId, linkFrom - 1, linkFrom + BATCH),
      ({ position }) => position < linkFrom + BATCH,
    );
    const context = await readEarlier(db, branch, batch, linkFrom);
    const links = findLinks(batch, { ...context, repository: githubRepositoryOf(branch.repository) });
    const orphans = orphanReverts(batch, links).map(({ id }) => id);
    const ids = new Map([...context.earlier, ...batch].map(({ sha, id }) => [sha, id]));

    await db.$transaction(async (tx) => {
      const done = beyond.length === 0;
      const { count } = await tx.branch.updateMany({
        where: { id: branchId, version },
        data: done ? { linkFrom: null, linkedFrom: null, rewritten: false } : { linkFrom: linkFrom + BATCH },
      });
      // The history changed meanwhile, so the batch is read again.
      if (count === 0) return;
      // A commit shared with another branch keeps its links to commits that only that branch has stored.
      await tx.commitLink.deleteMany({
        where: { fromId: { in: batch.map(({ id }) => id) }, to: { branches: { some: { branchId } } } },
      });
      await tx.commitLink.createMany({
        data: links.map(({ from, to, ...link }) => ({ ...link, fromId: ids.get(from) ?? 0, toId: ids.get(to) ?? 0 })),
        skipDuplicates: true,
      });
      await tx.$executeRaw`
        UPDATE "Commit" SET "orphanRevert" = NOT "orphanRevert"
        WHERE id = ANY(${batch.map(({ id }) => id)}::int[]) AND "orphanRevert" <> (id = ANY(${orphans}::int[]))`;
      if (!done) return;
      await tx.triageTask.create({
        data: {
          branchId,
          cause: branch.rewritten ? "rebuild" : "commits",
          quiet: branch.rewritten,
          position: branch.linkedFrom,
        },
      });
    });
  }
}
