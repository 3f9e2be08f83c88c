import { groupBy } from "es-toolkit";
import type { Chain, CommitSummary } from "@/lib/api/commits";
import { summarize } from "@/lib/triage/chains/summary";
import { readChainGraph } from "./chains";
import { readCommitsBySha, type StoredCommit } from "./commits";
import type { Db } from "./connection";

export type Summarizable = Omit<StoredCommit, "body" | "files" | "hunks">;

async function summarizeOnBranch(db: Db, branchId: number, commits: Summarizable[]): Promise<CommitSummary[]> {
  const [graph, { webUrl }] = await Promise.all([
    readChainGraph(db, branchId, commits),
    db.repository.findFirstOrThrow({ where: { branches: { some: { id: branchId } } }, select: { webUrl: true } }),
  ]);
  const later = commits
    .map(({ sha }) => graph.standing(sha))
    .flatMap(({ revertedBy, relandedBy }) => [revertedBy ?? [], relandedBy ?? []].flat());
  const mentioned = new Map(
    (later.length > 0 ? await readCommitsBySha(db, branchId, later) : []).map((c) => [c.sha, c]),
  );
  return commits.map((commit) => ({
    ...summarize(commit, graph, (sha) => mentioned.get(sha)),
    url: webUrl && `${webUrl.replace(/\/$/, "")}/commit/${commit.sha}`,
    branchId,
    position: commit.position,
  }));
}

/** Adds what has become of each commit, keeping their order. Three queries a branch. */
export async function summarizeCommits(db: Db, commits: Summarizable[]): Promise<CommitSummary[]> {
  const summaries = new Map<Summarizable | undefined, CommitSummary>();
  for (const [branchId, group] of Object.entries(groupBy(commits, (commit) => commit.branchId))) {
    const found = await summarizeOnBranch(db, Number(branchId), group);
    found.forEach((summary, index) => summaries.set(group[index], summary));
  }
  return commits.flatMap((commit) => summaries.get(commit) ?? []);
}

/** By full hash. Those that the branch does not hold are left out. */
export async function readSummaries(db: Db, branchId: number, shas: string[]): Promise<Map<string, CommitSummary>> {
  const summaries = await summarizeCommits(db, await readCommitsBySha(db, branchId, shas));
  return new Map(summaries.map((summary) => [summary.sha, summary]));
}

/** The timeline of the change that a commit is part of; null if the branch does not hold the commit. */
export async function readChain(db: Db, branchId: number, sha: string): Promise<Chain | null> {
  const [commit] = await readCommitsBySha(db, branchId, [sha]);
  if (!commit) return null;
  const graph = await readChainGraph(db, branchId, [commit]);
  const timeline = graph.timeline(sha);
  const summaries = await readSummaries(
    db,
    branchId,
    timeline.map((event) => event.sha),
  );
  const events = timeline.flatMap(({ sha: at, role }) => {
    const summary = summaries.get(at);
    const links = graph.linksFrom(at).map(({ kind, to, partial }) => ({ kind, sha: to, partial }));
    return summary ? [{ role, commit: summary, links }] : [];
  });
  return { state: events[0]?.commit.state ?? "landed", events };
}
