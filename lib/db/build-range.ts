import type { z } from "zod";
import type { OutputOf } from "@/lib/api/client";
import type { getBuildRange } from "@/lib/api/commits";
import { numbersInCursor } from "@/lib/api/cursor";
import { found } from "@/lib/errors";
import { summarizeCommits } from "./commit-summaries";
import { readRange } from "./commits";
import type { Db } from "./connection";
import type { BuildResult } from "./generated/client";

type Range = OutputOf<typeof getBuildRange>;

export async function readBuildRange(
  db: Db,
  { id, limit, cursor }: z.output<typeof getBuildRange.input>,
): Promise<Range> {
  const [skipped = 0] = numbersInCursor(cursor, [1e9]);
  const { builderId, branchId, position, placement, revision, branch } = found(
    await db.build.findUnique({ where: { id }, include: { branch: { include: { repository: true } } } }),
    `Build ${id}`,
  );
  const mayLackCommits = branch.ordering === "changes";
  if (position === null) {
    const { nextFetchAt, error } = branch.repository;
    const isFetching = Boolean(revision) && !error && nextFetchAt !== null && nextFetchAt <= new Date();
    const state = placement === "waiting" || isFetching ? "waiting" : "missing";
    return { items: [], next: null, state, lastGreen: null, total: 0, mayLackCommits };
  }

  // One query a result, since only then does the index give the last one at once.
  const lastWith = (result: BuildResult) =>
    db.build.findFirst({
      where: { builderId, branchId, result, position: { lt: position } },
      orderBy: { position: "desc" },
      select: { id: true, number: true, revision: true, position: true },
    });
  const [success, warnings, failure] = await Promise.all((["success", "warnings", "failure"] as const).map(lastWith));
  const lastGreen = ((warnings?.position ?? -Infinity) > (success?.position ?? -Infinity) ? warnings : success) ?? null;
  const previous = Math.max(lastGreen?.position ?? -Infinity, failure?.position ?? -Infinity);
  const sincePrevious = Number.isFinite(previous) ? previous : position - 1;
  const after = lastGreen?.position ?? sincePrevious;

  const newest = position - skipped;
  const commits = await readRange(db, branchId, Math.max(after, newest - limit), newest);
  const summaries = await summarizeCommits(db, commits.reverse());
  return {
    items: summaries.map((commit) => ({ ...commit, sincePreviousBuild: commit.position > sincePrevious })),
    next: newest - limit > after ? String(skipped + limit) : null,
    state: lastGreen ? "bounded" : "open",
    lastGreen,
    total: position - after,
    mayLackCommits,
  };
}
