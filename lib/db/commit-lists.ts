import { groupBy } from "es-toolkit";
import type { z } from "zod";
import type { OutputOf } from "@/lib/api/client";
import type { listCommits, listReverts, RevertEntry } from "@/lib/api/commits";
import { toPage } from "@/lib/api/fields";
import { UserError } from "@/lib/errors";
import { SUSPECTED } from "@/lib/triage/commit-verdict";
import { summarizeCommits, type Summarizable } from "./commit-summaries";
import { requireRevision, resolveRevision, type StoredCommit } from "./commits";
import type { Db } from "./connection";
import { Prisma } from "./generated/client";
import { requestOlderCommit } from "./repositories";
import { everyWord, wordsOf } from "./search-words";

const MAX_UNRESOLVED = 50;
const SUMMARY_COLUMNS = Prisma.sql`c.id, c.sha, c.subject, c."authorName", c."authorEmail", c.time, b."branchId", b.position`;

/** Commits in their places. One that is on several branches is listed once, on the first. */
const placed = (branchId: number | undefined): Prisma.Sql => Prisma.sql`"Commit" c CROSS JOIN LATERAL (
  SELECT * FROM "BranchCommit" WHERE "commitId" = c.id AND "branchId" = coalesce(${branchId ?? null}::int, "branchId")
  ORDER BY "branchId" LIMIT 1) b`;

const cursorOf = ({ time, position }: Summarizable, tie: number): string => `${time.getTime()}_${position}_${tie}`;

function beforeCursor(cursor: string | undefined, tie: Prisma.Sql): Prisma.Sql {
  if (cursor === undefined) return Prisma.sql`true`;
  if (!/^-?\d{1,14}_-?\d{1,9}_\d{1,9}$/.test(cursor))
    throw new UserError("invalid", "cursor: not one that was given out.");
  const [milliseconds = 0, position, last] = cursor.split("_").map(Number);
  const time = new Date(milliseconds);
  return Prisma.sql`c.time <= ${time} AND (c.time, b.position, ${tie}) < (${time}, ${position}::int, ${last}::int)`;
}

export async function readCommitPage(
  db: Db,
  { author = "", branchId, limit, cursor }: z.output<typeof listCommits.input>,
): Promise<OutputOf<typeof listCommits>> {
  const words = wordsOf(author.replace(/[<>]/g, " "));
  const rows = await db.$queryRaw<Summarizable[]>`
    SELECT ${SUMMARY_COLUMNS} FROM ${placed(branchId)}
    WHERE ${beforeCursor(cursor, Prisma.sql`c.id`)}
      AND ${everyWord(words, (word) => Prisma.sql`(c."authorName" ILIKE ${word} OR c."authorEmail" ILIKE ${word})`)}
    ORDER BY c.time DESC, b.position DESC, c.id DESC LIMIT ${limit + 1}`;
  const { items, next } = toPage(rows, limit, (last) => cursorOf(last, last.id));
  const incidents = await db.incident.findMany({
    where: {
      suspectSha: { in: items.map(({ sha }) => sha) },
      suspectProbability: { gte: SUSPECTED },
      tab: { in: ["open", "ended"] },
    },
    select: { id: true, suspectSha: true },
  });
  const suspecting = groupBy(incidents, ({ suspectSha }) => suspectSha ?? "");
  const summaries = await summarizeCommits(db, items);
  return {
    items: summaries.map((commit) => ({ ...commit, suspectedIn: suspecting[commit.sha]?.map(({ id }) => id) ?? [] })),
    next,
  };
}

async function requirePinned(db: Db, since: string, branchId: number | undefined): Promise<StoredCommit> {
  const unknownHash = /^[0-9a-f]{7,64}$/i.test(since) && (await resolveRevision(db, since, branchId)).length === 0;
  if (unknownHash && (await requestOlderCommit(db, since.toLowerCase(), branchId))) {
    throw new UserError(
      "not-found",
      `No commit ${since} is in the stored history. If it is among the branch's last 20,000, it is being fetched: ask again in a few minutes.`,
    );
  }
  return (await requireRevision(db, since, branchId))[0];
}

type RevertRow = Summarizable & { targetId: number; partial: boolean };

async function toEntries(db: Db, rows: RevertRow[]): Promise<RevertEntry[]> {
  const targets = await db.$queryRaw<Summarizable[]>`
    SELECT ${SUMMARY_COLUMNS}
    FROM unnest(${rows.map((row) => row.targetId)}::int[], ${rows.map((row) => row.branchId)}::int[]) WITH ORDINALITY AS given(id, branch, n)
    JOIN "Commit" c USING (id) JOIN "BranchCommit" b ON b."commitId" = c.id AND b."branchId" = given.branch ORDER BY given.n`;
  const summaries = await summarizeCommits(db, [...rows, ...targets]);
  return rows.flatMap(({ partial }, index) => {
    const [revert, commit] = [summaries[index], summaries[rows.length + index]];
    return revert && commit ? [{ commit, revert, partial }] : [];
  });
}

export async function readRevertPage(
  db: Db,
  { since, branchId: chosen, limit, cursor }: z.output<typeof listReverts.input>,
): Promise<OutputOf<typeof listReverts>> {
  const pinned = since === undefined ? null : await requirePinned(db, since, chosen);
  const branchId = pinned?.branchId ?? chosen;
  const afterPin = pinned ? Prisma.sql`b.position > ${pinned.position}` : Prisma.sql`true`;
  const inPin = pinned ? Prisma.sql`target.position <= ${pinned.position}` : Prisma.sql`true`;
  // A pin bounds the search by position.
  const reverts = pinned
    ? Prisma.sql`"BranchCommit" b JOIN "Commit" c ON c.id = b."commitId" AND b."branchId" = ${pinned.branchId}
        JOIN "CommitLink" link ON link."fromId" = c.id AND link.kind = 'reverts'`
    : Prisma.sql`"CommitLink" link JOIN (${placed(branchId)}) ON link."fromId" = c.id AND link.kind = 'reverts'`;
  // The revert of a revert is a reland, and is shown as that.
  const rows = await db.$queryRaw<RevertRow[]>`
    SELECT ${SUMMARY_COLUMNS}, link."toId" AS "targetId", link.partial FROM ${reverts}
    JOIN "BranchCommit" target ON target."commitId" = link."toId" AND target."branchId" = b."branchId"
    WHERE ${afterPin} AND ${inPin} AND ${beforeCursor(cursor, Prisma.sql`link."toId"`)}
      AND NOT EXISTS (
        SELECT FROM "CommitLink" back JOIN "CommitLink" undone ON undone."fromId" = link."toId" AND undone.kind = 'reverts'
        WHERE back."fromId" = c.id AND back.kind = 'relands')
    ORDER BY c.time DESC, b.position DESC, link."toId" DESC LIMIT ${limit + 1}`;
  const { items, next } = toPage(rows, limit, (last) => cursorOf(last, last.targetId));
  const unresolved = await db.$queryRaw<Summarizable[]>`
    SELECT ${SUMMARY_COLUMNS} FROM ${placed(branchId)}
    WHERE c."orphanRevert" AND ${cursor === undefined} AND ${afterPin}
    ORDER BY c.time DESC, b.position DESC LIMIT ${MAX_UNRESOLVED}`;
  const [pinnedSummary = null] = await summarizeCommits(db, pinned ? [pinned] : []);
  return {
    items: await toEntries(db, items),
    next,
    pinned: pinnedSummary,
    unresolved: await summarizeCommits(db, unresolved),
    mayLackCommits:
      (await db.branch.count({ where: { id: branchId, ordering: "changes", changesSeen: { gt: 0 } } })) > 0,
  };
}
