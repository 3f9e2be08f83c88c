import { chunk } from "es-toolkit";
import { arrangeBranch, branchEnd, storeCommits, type Arrangement, type BranchEnd } from "@/lib/db/branch-history";
import type { Branch } from "@/lib/db/generated/client";
import { readUnplacedBuilds } from "@/lib/db/placement";
import type { Lineage, Mirror } from "@/lib/git/mirror";
import { readCommits } from "@/lib/git/read-commits";
import { firstParents, resolveCommits } from "@/lib/git/revisions";
import { COMMITS_BEFORE_PIN } from "@/lib/triage/chains/known-commits";
import { isHash } from "@/lib/triage/chains/names";
import type { JobContext } from "../job";

const DAY_MS = 86_400_000;

const DEPTH = {
  leastCommits: 500,
  leastDays: 14,
  /** A build may be of a commit that is some days older than itself. */
  daysBeforeBuild: 3,
  mostCommits: 20_000,
};
const READ_AT_ONCE = 200;
/** Older history is read in turns, so that new commits do not wait for it. */
const OLDER_PER_RUN = 1000;

export interface ImportContext extends JobContext {
  mirror: Mirror;
  report: (progress: string) => void;
}

interface Needs {
  since: Date;
  /** Hashes that may lie further back. */
  revisions: string[];
}

/** How many of the newest commits are needed. Infinity while more history could hold one of the revisions. */
function depthNeeded({ commits, shallow }: Lineage, { since, revisions }: Needs): number {
  const depths = new Map(commits.map(({ sha }, depth) => [sha.slice(0, 7), depth]));
  const found = revisions.map((revision) => depths.get(revision.slice(0, 7)) ?? (shallow ? Infinity : -Infinity));
  const byDate = commits.findLastIndex(({ time }) => time >= since) + 2;
  const least = Math.max(DEPTH.leastCommits, byDate);
  return Math.max(least, ...found.filter((depth) => depth >= least).map((depth) => depth + COMMITS_BEFORE_PIN));
}

/** The history that is needed, oldest first, fetching further back until it is all there. */
async function neededHistory({ mirror }: ImportContext, branch: Branch, tip: string, needs: Needs, most: number) {
  let lineage = await mirror.lineage(tip, most + 1);
  while (lineage.shallow && lineage.commits.length < Math.min(most, depthNeeded(lineage, needs))) {
    const before = lineage.commits.length;
    await mirror.deepen(branch.name, Math.min(Math.max(before, DEPTH.leastCommits), most - before));
    lineage = await mirror.lineage(tip, most + 1);
    if (lineage.commits.length <= before) break;
  }
  const depth = Math.min(most, depthNeeded({ ...lineage, shallow: false }, needs));
  return lineage.commits
    .slice(0, depth)
    .map(({ sha }) => sha)
    .reverse();
}

/** Stores up to `budget` commits that are not yet stored, and says whether that was all of them. */
async function storeFromGit(context: ImportContext, branch: Branch, shas: string[], budget: number): Promise<boolean> {
  const { db, mirror, signal, report } = context;
  const fresh = await db.$queryRaw<{ sha: string }[]>`
    SELECT sha FROM unnest(${shas}::text[]) AS given(sha) WHERE NOT EXISTS (
      SELECT FROM "Commit" c WHERE c."repositoryId" = ${branch.repositoryId} AND c.sha = given.sha AND c."fromGit")`;
  let done = shas.length - fresh.length;
  for (const batch of chunk(fresh.slice(0, budget), READ_AT_ONCE)) {
    report(`Reading the commits of ${branch.name}: ${done} of ${shas.length}`);
    const commits = await readCommits(
      mirror.folder,
      batch.map(({ sha }) => sha),
      { signal },
    );
    await storeCommits(db, branch.repositoryId, commits, true);
    done += batch.length;
  }
  return done === shas.length;
}

async function adopt(
  context: ImportContext,
  branch: Branch,
  shas: string[],
  where: Arrangement["where"],
): Promise<boolean> {
  if (shas.length === 0) return true;
  const complete = await storeFromGit(context, branch, shas, where === "before" ? OLDER_PER_RUN : Infinity);
  if (complete) await arrangeBranch(context.db, branch.id, { shas, where, ordering: "git" });
  return complete;
}

/** The commits from `stored` to `tip`; null if the branch no longer passes through `stored`. */
async function commitsSince(folder: string, stored: BranchEnd, tip: string): Promise<string[] | null> {
  if (stored.sha === tip) return [];
  if ((await resolveCommits(folder, [stored.sha])).size === 0) return null;
  const shas = await firstParents(folder, tip, { after: stored.sha });
  const [parent] = (await resolveCommits(folder, [`${shas[0]}^`])).values();
  return parent === stored.sha ? shas : null;
}

/** Brings a branch's stored history level with git's. */
export async function importBranch(context: ImportContext, branch: Branch): Promise<"done" | "unfinished" | "absent"> {
  const { db, mirror } = context;
  // Read before the fetch, so that a commit is not sought in the past merely because it is newer than the fetch.
  const unplaced = await readUnplacedBuilds(db, branch.id, branch.searchedBuild);
  const [oldest, newest] = [await branchEnd(db, branch.id, "asc"), await branchEnd(db, branch.id, "desc")];
  const revisions = [...unplaced.revisions, ...(branch.wantedCommit ? [branch.wantedCommit] : [])];
  const built = [...unplaced.revisions, newest?.sha ?? ""].filter(isHash);
  const tip = await mirror.update(branch.name, built);
  if (!tip) return "absent";

  const dates = [Date.now() - DEPTH.leastDays * DAY_MS, oldest?.time.getTime() ?? Infinity];
  if (unplaced.earliest) dates.push(unplaced.earliest.getTime() - DEPTH.daysBeforeBuild * DAY_MS);
  const needs = { since: new Date(Math.min(...dates)), revisions };
  const most = Math.max(
    DEPTH.mostCommits,
    oldest && newest ? newest.position - oldest.position + DEPTH.leastCommits : 0,
  );

  const newer = newest && branch.ordering === "git" ? await commitsSince(mirror.folder, newest, tip) : null;
  if (!newer) {
    await adopt(context, branch, await neededHistory(context, branch, tip, needs, most), "instead");
  } else {
    await adopt(context, branch, newer, "after");
    const isOlder = (revision: string): boolean => !newer.some((sha) => sha.startsWith(revision));
    if (revisions.some(isOlder)) {
      const history = await neededHistory(context, branch, tip, needs, most);
      const older = history.slice(0, Math.max(0, history.indexOf(oldest?.sha ?? "")));
      if (!(await adopt(context, branch, older, "before"))) return "unfinished";
    }
  }
  if (mirror.problems.length === 0) {
    await db.branch.updateMany({
      where: { id: branch.id, wantedCommit: branch.wantedCommit },
      data: { searchedBuild: unplaced.newestId, wantedCommit: null },
    });
  }
  return "done";
}
