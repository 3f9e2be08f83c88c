import type { Db } from "../connection";

/** Whether the incident that an id leads to has ended since a time, or is no longer shown. */
export async function hasEndedSince(db: Db, id: number, since: Date): Promise<boolean> {
  const select = { mergedIntoId: true, tab: true, endedAt: true };
  const { mergedIntoId, tab, endedAt } = await db.incident.findUniqueOrThrow({ where: { id }, select });
  return mergedIntoId ? hasEndedSince(db, mergedIntoId, since) : !tab || (endedAt !== null && endedAt > since);
}
