import { isNil, omitBy } from "es-toolkit";
import type { z } from "zod";
import { sourceOptionsSchema, type NewSource, type sourceSchema, type updateSource } from "@/lib/api/sources";
import type { Context } from "@/lib/context";
import { found, UserError } from "@/lib/errors";
import { removeFolder } from "@/lib/git/folder";
import type { Address, CheckedSource } from "@/lib/sources/check";
import { redact } from "@/lib/sources/redact";
import type { Db } from "./connection";
import type { PrismaClient, Source as SourceRow } from "./generated/client";
import { forgetSource } from "./incidents/retention";
import { ensureBranch, ensureRepository, requestFetch } from "./repositories";

const OVERDUE_MS = 2 * 60_000;
const BUILDS_PER_DELETE = 500;

type SourceView = z.input<typeof sourceSchema>;

/** Why what we have of a source may be out of date. */
export function staleReason({ error, nextSyncAt }: Pick<SourceRow, "error" | "nextSyncAt">): string | null {
  if (error) return error;
  const isOverdue = nextSyncAt && Date.now() - nextSyncAt.getTime() > OVERDUE_MS;
  return isOverdue ? "Its sync is overdue. Is `botsheriff serve` or `botsheriff worker` running?" : null;
}

export async function readSources(db: Db, id?: number): Promise<SourceView[]> {
  const [sources, backlog] = await Promise.all([
    db.source.findMany({
      where: { id },
      omit: { cursor: true },
      include: { repository: { select: { location: true } }, _count: { select: { builders: true } } },
      orderBy: { id: "asc" },
    }),
    db.$queryRaw<{ sourceId: number; unread: number; retrying: number }[]>`
      SELECT "sourceId", count(*) FILTER (WHERE error IS NULL)::int AS unread, count(error)::int AS retrying
      FROM "Build" JOIN "Builder" builder ON builder.id = "builderId"
      WHERE state IN ('listed', 'fetched') GROUP BY "sourceId"`,
  ]);
  return sources.map((source) => {
    const { unread = 0, retrying = 0 } = backlog.find(({ sourceId }) => sourceId === source.id) ?? {};
    const reason = staleReason(source);
    return {
      ...source,
      repository: redact(source.repository.location),
      options: sourceOptionsSchema.parse(source.options),
      health: reason ? "stale" : source.progress !== null || unread > 0 ? "syncing" : "ok",
      staleReason: reason,
      builders: source._count.builders,
      progress: { listed: source.progress ?? 1, unread, retrying },
    };
  });
}

export const readSource = async (db: Db, id: number): Promise<SourceView> =>
  found((await readSources(db, id))[0], `Source ${id}`);

/** Two sources for one master would show each of its failures twice. */
export async function refuseDuplicate(db: Db, { name, url }: Partial<Address>, except?: number): Promise<void> {
  const other = await db.source.findFirst({ where: { OR: [{ name }, { url }], id: { not: except } } });
  if (!other) return;
  const reason = other.url === url ? `${url} is already watched, as` : "There is already a source named";
  throw new UserError("conflict", `${reason} "${other.name}".`);
}

export function createSource(db: PrismaClient, source: NewSource, checked: CheckedSource): Promise<SourceRow> {
  const { name, url, branch } = checked;
  return db.$transaction(async (tx) => {
    // A double click adds it once.
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('new source'))`;
    await refuseDuplicate(tx, checked);
    const { id: repositoryId } = await ensureRepository(tx, checked);
    await ensureBranch(tx, repositoryId, branch);
    const { kind, staging } = source;
    const options = sourceOptionsSchema.parse(source);
    return tx.source.create({
      data: { name, url, branch, repositoryId, kind, staging, options, progress: 0, nextSyncAt: new Date() },
    });
  });
}

export async function changeSource(db: Db, change: z.output<typeof updateSource.input>): Promise<void> {
  const { id, name, staging, ...changed } = change;
  const source = found(await db.source.findUnique({ where: { id } }), `Source ${id}`);
  if (name) await refuseDuplicate(db, { name }, id);
  const options = sourceOptionsSchema.parse(
    omitBy({ ...sourceOptionsSchema.parse(source.options), ...changed }, isNil),
  );
  await db.source.update({ where: { id }, data: { name, staging, options } });
  await syncNow(db, id);
}

/** Cuts short every wait but one that the source asked for. */
export async function syncNow(db: Db, sourceId: number): Promise<void> {
  const source = found(await db.source.findUnique({ where: { id: sourceId } }), `Source ${sourceId}`);
  await requestFetch(db, source.repositoryId);
  if (source.kind === "upload") return;
  const nextSyncAt = new Date(Math.max(Date.now(), source.pausedUntil?.getTime() ?? 0));
  await db.source.update({ where: { id: sourceId }, data: { nextSyncAt } });
  await retryBuildsNow(db, sourceId);
}

export async function retryBuildsNow(db: Db, sourceId: number): Promise<void> {
  await db.build.updateMany({
    where: { state: "listed", retryAt: { not: null }, builder: { sourceId } },
    data: { retryAt: null },
  });
}

/** Its repository goes with it, commits and incidents included, unless another source uses that. */
export async function deleteSource({ db, dataDir }: Context, id: number): Promise<void> {
  const source = await db.source.findUnique({ where: { id }, include: { repository: true } });
  const { repositoryId, repository } = found(source, `Source ${id}`);
  await db.source.update({ where: { id }, data: { nextSyncAt: null, error: "It is being removed." } });
  // A few at a time, so that nobody else waits long.
  for (let deleted = 1; deleted > 0;) {
    deleted = await db.$executeRaw`
      DELETE FROM "Build" WHERE id IN (
        SELECT build.id FROM "Builder" builder JOIN "Build" build ON build."builderId" = builder.id
        WHERE "sourceId" = ${id} LIMIT ${BUILDS_PER_DELETE})`;
  }
  const wasLast = await db.$transaction(async (tx) => {
    await forgetSource(tx, id);
    await tx.source.deleteMany({ where: { id } });
    const { count } = await tx.repository.deleteMany({ where: { id: repositoryId, sources: { none: {} } } });
    await tx.$executeRaw`
      INSERT INTO "TriageTask" ("branchId", cause, quiet)
      SELECT id, 'rebuild', true FROM "Branch" WHERE "repositoryId" = ${repositoryId}`;
    return count > 0;
  });
  if (wasLast) await removeFolder(dataDir, repository.location);
}
