import type { Context } from "@/lib/context";
import { found, UserError } from "@/lib/errors";
import { removeFolder } from "@/lib/git/folder";
import { checkLocation, normalizeLocation } from "@/lib/git/location";
import type { Db } from "./connection";
import type { Prisma, Repository } from "./generated/client";

interface RepositoryChange {
  id: number;
  location?: string;
  webUrl?: string | null;
  github?: string | null;
}

async function moveTo(db: Db, repository: Repository, typed: string): Promise<Prisma.RepositoryUpdateInput> {
  const source = await db.source.findFirst({ where: { repositoryId: repository.id }, orderBy: { id: "asc" } });
  const { location, webUrl } = await checkLocation(typed, source?.branch);
  if (await db.repository.findUnique({ where: { location } })) {
    throw new UserError("conflict", `${location} is already the repository of another source.`);
  }
  const health = { nextFetchAt: new Date(), fetchedAt: null, error: null, failedFetches: 0 };
  return { location, webUrl: repository.webUrl ?? webUrl, ...health };
}

/** A new location is checked first. Its history is then compared with the stored one, as after a force-push. */
export async function changeRepository({ db, dataDir }: Context, change: RepositoryChange): Promise<void> {
  const { id, location, webUrl, github } = change;
  const repository = found(await db.repository.findUnique({ where: { id } }), `Repository ${id}`);
  if (webUrl && /^[^/]*\/\/[^/]*@|\?/.test(webUrl)) {
    throw new UserError("invalid", "webUrl: must not hold credentials or a query.");
  }
  const moved = location && location !== repository.location && normalizeLocation(location) !== repository.location;
  const move = moved ? await moveTo(db, repository, location) : {};
  await db.repository.update({ where: { id }, data: { ...move, github, ...(webUrl !== undefined && { webUrl }) } });
  if (moved) await removeFolder(dataDir, repository.location);
}
