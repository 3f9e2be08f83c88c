import type { Db } from "../connection";

/** An incident and all that were merged into it. Their bisections stay theirs, so that a merge can be undone. */
export async function familyOf(db: Db, incidentId: number): Promise<number[]> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    WITH RECURSIVE family (id) AS (
      SELECT ${incidentId}::int UNION SELECT member.id FROM "Incident" member JOIN family ON member."mergedIntoId" = family.id)
    SELECT id FROM family`;
  return rows.map(({ id }) => id);
}

/** Whether the incident that an id leads to has ended since a time, or is no longer shown. */
export async function hasEndedSince(db: Db, id: number, since: Date): Promise<boolean> {
  const select = { mergedIntoId: true, tab: true, endedAt: true };
  const { mergedIntoId, tab, endedAt } = await db.incident.findUniqueOrThrow({ where: { id }, select });
  return mergedIntoId ? hasEndedSince(db, mergedIntoId, since) : !tab || (endedAt !== null && endedAt > since);
}
