import type { Db } from "./connection";
import type { Branch, Repository } from "./generated/client";

/** `location` comes from `checkLocation` or `normalizeLocation`. The repository is fetched from now on. */
export function ensureRepository(
  db: Db,
  { location, webUrl }: { location: string; webUrl?: string | null },
): Promise<Repository> {
  const fields = { webUrl: webUrl ?? undefined, nextFetchAt: new Date() };
  return db.repository.upsert({ where: { location }, create: { location, ...fields }, update: fields });
}

/** One that is never fetched: its commits come from a master's changes, or from `appendCommits`. */
export function ensureRepositoryWithoutGit(db: Db, name: string, webUrl?: string): Promise<Repository> {
  return db.repository.upsert({ where: { location: name }, create: { location: name, webUrl }, update: {} });
}

export async function requestFetch(db: Db, repositoryId: number): Promise<void> {
  await db.repository.updateMany({
    where: { id: repositoryId, nextFetchAt: { not: null } },
    data: { nextFetchAt: new Date() },
  });
}

export async function ensureBranch(db: Db, repositoryId: number, name: string): Promise<Branch> {
  const { count } = await db.branch.createMany({ data: { repositoryId, name }, skipDuplicates: true });
  if (count > 0) await requestFetch(db, repositoryId);
  return db.branch.findUniqueOrThrow({ where: { repositoryId_name: { repositoryId, name } } });
}

/** Has the fetch job look for a hash further back than the stored history goes. Says whether git is there to ask. */
export async function requestOlderCommit(db: Db, hash: string, branchId?: number): Promise<boolean> {
  const branches = await db.branch.updateManyAndReturn({
    where: { id: branchId, ordering: "git", repository: { nextFetchAt: { not: null }, failedFetches: 0 } },
    data: { wantedCommit: hash },
  });
  for (const repositoryId of new Set(branches.map((branch) => branch.repositoryId)))
    await requestFetch(db, repositoryId);
  return branches.length > 0;
}

export async function describeBranch(db: Db, id: number) {
  const { name, repositoryId, ordering } = await db.branch.findUniqueOrThrow({ where: { id } });
  return { id, name, repositoryId, mayLackCommits: ordering === "changes" };
}

/** `owner/name`: the setting, or else the one in a GitHub web URL. */
export function githubRepositoryOf({ github, webUrl }: Pick<Repository, "github" | "webUrl">): string | null {
  return github ?? /^https?:\/\/github\.[^/]+\/([\w-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(webUrl ?? "")?.[1] ?? null;
}
