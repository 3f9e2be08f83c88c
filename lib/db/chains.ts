import { ChainGraph } from "@/lib/triage/chains/graph";
import type { Link } from "@/lib/triage/chains/link";
import type { Db } from "./connection";

export interface StoredLink extends Link {
  fromId: number;
  toId: number;
  fromPosition: number;
  toPosition: number;
}

const MAX_CHAIN = 500;

/** The branch's links among every commit that is connected to one of these. */
export function readLinksAround(db: Db, branchId: number, commitIds: number[]): Promise<StoredLink[]> {
  return db.$queryRaw`
    WITH RECURSIVE connected(id) AS (
      SELECT unnest(${commitIds}::int[])
      UNION
      SELECT next.id FROM connected, LATERAL (
        SELECT "toId" AS id FROM "CommitLink" WHERE "fromId" = connected.id
        UNION ALL SELECT "fromId" FROM "CommitLink" WHERE "toId" = connected.id OFFSET 0) next
    )
    SELECT l."fromId", l."toId", l.kind::text, l.partial, later.position AS "fromPosition", earlier.position AS "toPosition",
      (SELECT sha FROM "Commit" WHERE id = l."fromId") AS "from", (SELECT sha FROM "Commit" WHERE id = l."toId") AS "to"
    FROM "CommitLink" l
    JOIN "BranchCommit" later ON later."commitId" = l."fromId" AND later."branchId" = ${branchId}
    JOIN "BranchCommit" earlier ON earlier."commitId" = l."toId" AND earlier."branchId" = ${branchId}
    WHERE l."fromId" = ANY(ARRAY(SELECT id FROM connected LIMIT ${commitIds.length * 2 + MAX_CHAIN}))
    ORDER BY later.position, earlier.position`;
}

/** Answers `standing(sha)`, `timeline(sha)` and `followUps(shas)` for these commits, from one query. */
export async function readChainGraph(
  db: Db,
  branchId: number,
  commits: { id: number; sha: string; position: number }[],
): Promise<ChainGraph> {
  const links = await readLinksAround(
    db,
    branchId,
    commits.map(({ id }) => id),
  );
  const positions = new Map(commits.map(({ sha, position }) => [sha, position]));
  for (const link of links) positions.set(link.from, link.fromPosition).set(link.to, link.toPosition);
  return new ChainGraph(links, (sha) => positions.get(sha) ?? -Infinity);
}
