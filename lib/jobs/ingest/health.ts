import type { Db } from "@/lib/db/connection";
import type { Prisma } from "@/lib/db/generated/client";
import { redact } from "@/lib/sources/redact";
import type { SourceError } from "@/lib/sources/source-error";

export type PolledSource = Prisma.SourceGetPayload<{ include: { repository: true } }>;

/** Null once it is removed. */
export function loadSource(db: Db, id: number): Promise<PolledSource | null> {
  return db.source.findFirst({ where: { id, nextSyncAt: { not: null } }, include: { repository: true } });
}

/** Doubles from 5 s with each failure in a row. */
export const backOffUntil = (failures: number, maxSeconds: number): Date =>
  new Date(Date.now() + Math.min(5 * 2 ** failures, maxSeconds) * 1000);

export const reasonOf = ({ message }: Error): string => redact(message).replaceAll("\0", "").slice(0, 500);

/** Nothing is asked of a stale source but the next poll. */
export async function markStale(db: Db, source: PolledSource, error: SourceError): Promise<void> {
  const backOff = backOffUntil(source.errorCount, 600);
  await db.source.updateMany({
    where: { id: source.id, nextSyncAt: { not: null } },
    data: {
      error: reasonOf(error),
      errorCount: { increment: 1 },
      pausedUntil: error.retryAt,
      nextSyncAt: error.retryAt && error.retryAt > backOff ? error.retryAt : backOff,
    },
  });
}

/** A source that is removed in mid-sync takes its rows with it, which is no fault. */
export async function unlessRemoved(db: Db, id: number, work: (source: PolledSource) => Promise<void>): Promise<void> {
  const source = await loadSource(db, id);
  try {
    if (source) await work(source);
  } catch (error) {
    if (await loadSource(db, id)) throw error;
  }
}
