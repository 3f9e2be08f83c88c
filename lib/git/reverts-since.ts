import { chunk, uniq } from "es-toolkit";
import { UserError } from "@/lib/errors";
import { findLinks, orphanReverts } from "@/lib/triage/chains";
import { namesSought } from "@/lib/triage/chains/evidence";
import { ChainGraph } from "@/lib/triage/chains/graph";
import { COMMITS_BEFORE_PIN } from "@/lib/triage/chains/known-commits";
import { isHash, namesOf } from "@/lib/triage/chains/names";
import { namesTyped } from "@/lib/triage/chains/references";
import { summarize } from "@/lib/triage/chains/summary";
import type { CommitRecord } from "@/lib/triage/commit";
import { checkoutTips, likelyBranches } from "./checkout";
import { readCommits } from "./read-commits";
import { checkRepository, firstParents, isAncestor, resolveCommit, resolveCommits } from "./revisions";
import { gitLines } from "./run";

/** The project's default branch, as far as the checkout has it. */
async function defaultTip(folder: string): Promise<string> {
  for (const branch of await likelyBranches(folder)) {
    const { published, local } = await checkoutTips(folder, branch);
    const tip = published && local && (await isAncestor(folder, published, local)) ? local : (published ?? local);
    if (tip) return tip;
  }
  return resolveCommit(folder, "HEAD");
}

/** Whatever git takes for a revision, or else a pull request's number, rNNN or DNNN. */
async function resolvePin(folder: string, typed: string, tip: string): Promise<string> {
  const [sha] = (await resolveCommits(folder, [typed])).values();
  if (sha) return sha;
  for (const name of namesTyped(typed).filter((name) => !isHash(name))) {
    const pattern = `--grep=${name.startsWith("r") ? `[@ =]${name.slice(1)}` : name}([^0-9]|$)`;
    const mentioning = await gitLines(folder, ["rev-list", "--first-parent", "--extended-regexp", pattern, tip]);
    const commit = (await readCommits(folder, mentioning)).findLast((commit) => namesOf(commit).includes(name));
    if (commit) return commit.sha;
  }
  throw new UserError("not-found", `The repository has no commit "${typed}".`);
}

async function readAll(folder: string, shas: string[]): Promise<CommitRecord[]> {
  const commits: CommitRecord[] = [];
  for (const batch of chunk(shas, 1000)) commits.push(...(await readCommits(folder, batch)));
  return commits;
}

/** What the pinned commit holds that later ones may refer to: its recent past, and any commit that they name by hash. */
async function readContained(folder: string, pin: string, later: CommitRecord[]): Promise<CommitRecord[]> {
  const recent = await firstParents(folder, pin, { limit: COMMITS_BEFORE_PIN });
  const named = await resolveCommits(folder, uniq(later.flatMap(namesSought)).filter(isHash));
  const input = `${[...named.values(), `^${pin}`].join("\n")}\n`;
  const skipped = new Set([...recent, ...(await gitLines(folder, ["rev-list", "--stdin"], { input }))]);
  const older = await readAll(
    folder,
    uniq([...named.values()]).filter((sha) => !skipped.has(sha)),
  );
  return [...older.sort((a, b) => a.time.getTime() - b.time.getTime()), ...(await readAll(folder, recent))];
}

/** What `since` contains that was reverted between it and `upTo`, newest revert first, from a repository alone. */
export async function revertsSince(folder: string, since: string, upTo?: string) {
  await checkRepository(folder);
  const tip = upTo === undefined ? await defaultTip(folder) : await resolveCommit(folder, upTo);
  const pin = await resolvePin(folder, since, tip);
  const later = await readAll(folder, await firstParents(folder, tip, { after: pin }));
  const contained = await readContained(folder, pin, later);

  const history = [...contained, ...later].map((commit, position) => ({ ...commit, position }));
  const bySha = new Map(history.map((commit) => [commit.sha, commit]));
  const positionOf = (sha: string): number => bySha.get(sha)?.position ?? -Infinity;
  const links = findLinks(history);
  const graph = new ChainGraph(links, positionOf);
  const summaries = (shas: string[]) =>
    shas.flatMap((sha) => bySha.get(sha) ?? []).map((commit) => summarize(commit, graph, (sha) => bySha.get(sha)));

  const isLater = (sha: string): boolean => positionOf(sha) >= contained.length;
  const items = links
    .filter(({ kind, from, to }) => kind === "reverts" && isLater(from) && !isLater(to))
    .filter(({ from, to }) => graph.isRevert(from) || !graph.isRevert(to))
    .reverse()
    .flatMap(({ from, to, partial }) => {
      const [revert, commit] = summaries([from, to]);
      return revert && commit ? [{ commit, revert, partial }] : [];
    });
  const unresolved = summaries(orphanReverts(later, links).map(({ sha }) => sha)).reverse();
  return { items, pinned: summaries([pin])[0] ?? null, unresolved, mayLackCommits: false };
}

export type RevertsReport = Awaited<ReturnType<typeof revertsSince>>;
