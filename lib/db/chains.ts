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
    SELECT * FROM (
      SELECT "fromId", "toId", kind::text, partial,
        (SELECT sha FROM "Commit" WHERE id = "fromId") AS "from", (SELECT sha FROM "Commit" WHERE id = "toId") AS "to",
        (SELECT position FROM "BranchCommit" WHERE "commitId" = "fromId" AND "branchId" = ${branchId}) AS "fromPosition",
        (SELECT position FROM "BranchCommit" WHERE "commitId" = "toId" AND "branchId" = ${branchId}) AS "toPosition"
      FROM "CommitLink" WHERE "fromId" = ANY(ARRAY(SELECT id FROM connected LIMIT ${commitIds.length * 2 + MAX_CHAIN})) OFFSET 0) link
    WHERE "fromPosition" IS NOT NULL AND "toPosition" IS NOT NULL ORDER BY "fromPosition", "toPosition"`;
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
