import { linkNewCommits } from "@/lib/db/linking";
import { placeWaitingBuilds } from "@/lib/db/placement";
import { requestFetch } from "@/lib/db/repositories";
import type { Job } from "../job";
import { orderByChanges } from "./changes";

/** Links a branch's new commits and places its new builds. It never runs git, so it never waits for a fetch. */
export const placeJob: Job = {
  name: "place",
  async due({ db }) {
    const due = await db.$queryRaw<{ id: number }[]>`
      SELECT id FROM "Branch" b
      WHERE "linkFrom" IS NOT NULL
        OR (SELECT true FROM "Build" WHERE placement = 'waiting' AND "branchId" = b.id LIMIT 1)
        OR (ordering = 'changes' AND "changesSeen" <> (SELECT count(*) FROM "Change" WHERE "branchId" = b.id))`;
    return due.map(({ id }) => id);
  },
  async run({ db }, id) {
    const branch = await db.branch.findUnique({ where: { id }, include: { repository: true } });
    if (!branch) return;
    if (branch.ordering === "changes") await orderByChanges(db, branch);
    await linkNewCommits(db, id);
    const { wantsFetch } = await placeWaitingBuilds(db, id);
    // A repository that is failing keeps to its back-off.
    if (wantsFetch && branch.repository.failedFetches === 0) await requestFetch(db, branch.repositoryId);
  },
};
