import { getBuildRange, getCommit, getCommitStatus, listCommits, listReverts } from "@/lib/api/commits";
import { readBuildRange } from "@/lib/db/build-range";
import { readCommitPage, readRevertPage } from "@/lib/db/commit-lists";
import { readCommitStatus } from "@/lib/db/commit-status";
import { readChain, summarizeCommits } from "@/lib/db/commit-summaries";
import { requireRevision } from "@/lib/db/commits";
import { describeBranch } from "@/lib/db/repositories";
import { found } from "@/lib/errors";
import { sharedRoute, type Route } from "@/lib/server/route";

export const commitsRoutes: Route[] = [
  sharedRoute(listCommits, (query, { db }) => readCommitPage(db, query)),
  sharedRoute(getCommit, async ({ rev, branchId }, { db }) => {
    const matches = await requireRevision(db, rev, branchId);
    const [commit] = matches;
    const [summary, ...alsoMatches] = await summarizeCommits(db, matches);
    return {
      commit: { ...found(summary, rev), body: commit.body, files: commit.files },
      branch: await describeBranch(db, commit.branchId),
      chain: found(await readChain(db, commit.branchId, commit.sha), rev),
      alsoMatches,
    };
  }),
  sharedRoute(getCommitStatus, async ({ rev, branchId }, { db }) => {
    const [commit] = await requireRevision(db, rev, branchId);
    return readCommitStatus(db, commit);
  }),
  sharedRoute(getBuildRange, (query, { db }) => readBuildRange(db, query)),
  sharedRoute(listReverts, (query, { db }) => readRevertPage(db, query)),
];
