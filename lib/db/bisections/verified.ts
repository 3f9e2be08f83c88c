import type { Db } from "../connection";

export interface VerifiedCulprit {
  bisectionId: number;
  sha: string;
}

/** By incident, the commit that its newest verified bisection saw fail while the parent passed. */
export async function verifiedCulprits(db: Db, incidentIds: number[]): Promise<Map<number, VerifiedCulprit>> {
  const rows = await db.bisection.findMany({
    where: { incidentId: { in: incidentIds }, state: "verified" },
    select: { id: true, incidentId: true, culprit: true },
    orderBy: { id: "asc" },
  });
  return new Map(
    rows.flatMap(({ id, incidentId, culprit }) => (culprit ? [[incidentId, { bisectionId: id, sha: culprit }]] : [])),
  );
}
