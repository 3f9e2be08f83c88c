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

/** `owner/name`: the setting, or else the one in a GitHub web URL. */
export function githubRepositoryOf({ github, webUrl }: Pick<Repository, "github" | "webUrl">): string | null {
  return github ?? /^https?:\/\/github\.[^/]+\/([\w-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(webUrl ?? "")?.[1] ?? null;
}
