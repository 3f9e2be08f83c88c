import type { RepositoryHealth } from "@/lib/api/repositories";
import { isUrl } from "@/lib/git/location";
import type { Db } from "./connection";
import type { Repository } from "./generated/client";
import { githubRepositoryOf } from "./repositories";

type BranchHealth = RepositoryHealth["branches"][number] & { repositoryId: number };

function stateOf({ nextFetchAt, progress, error, fetchedAt }: Repository): RepositoryHealth["state"] {
  if (!nextFetchAt) return "none";
  if (progress) return "fetching";
  if (error) return "failing";
  return fetchedAt ? "ready" : "waiting";
}

export async function readRepositoryHealth(db: Db, id?: number): Promise<RepositoryHealth[]> {
  const repositories = await db.repository.findMany({ where: { id }, orderBy: { id: "asc" } });
  const branches = await db.$queryRaw<BranchHealth[]>`
    SELECT b.id, b."repositoryId", b.name, b.ordering::text, tip.sha AS tip,
      coalesce(tip.position + 1 - (SELECT min(position) FROM "BranchCommit" WHERE "branchId" = b.id), 0) AS "commitCount",
      (SELECT count(*)::int FROM (SELECT FROM "Build" WHERE placement = 'missing' AND "branchId" = b.id LIMIT 1000) m) AS "missingBuilds"
    FROM "Branch" b LEFT JOIN LATERAL (
      SELECT position, (SELECT sha FROM "Commit" WHERE id = "commitId") FROM "BranchCommit"
      WHERE "branchId" = b.id ORDER BY position DESC LIMIT 1) tip ON true
    ORDER BY b.id`;
  return repositories.map((repository) => ({
    ...repository,
    kind: !repository.nextFetchAt ? "none" : isUrl(repository.location) ? "mirror" : "checkout",
    github: githubRepositoryOf(repository),
    state: stateOf(repository),
    fetchedAt: repository.fetchedAt?.toISOString() ?? null,
    nextFetchAt: repository.nextFetchAt?.toISOString() ?? null,
    branches: branches.filter(({ repositoryId }) => repositoryId === repository.id),
  }));
}
