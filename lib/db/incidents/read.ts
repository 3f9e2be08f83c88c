import { incidentSchema, type Incident } from "@/lib/api/incidents";
import { wordsFor } from "@/lib/triage/incidents/decisions";
import { detailsSchema, type Details } from "@/lib/triage/incidents/details";
import type { Recommendation } from "@/lib/triage/verdict";
import type { Db } from "../connection";
import { Prisma } from "../generated/client";
import { decidedFrom } from "./grouped";
import { familyOf, incidentsOfBuilds, resolveIncident, type IncidentRow } from "./lookups";
import { builderRef, readReferred, summaryOf } from "./summaries";
import { earlierInChain } from "./write";

type Link = Incident["links"][number];

/** The regressions with the same signature just before and after it. */
function recurrencesOf(db: Db, { id, branchId, openedAt, tab }: IncidentRow, { failure }: Details): Promise<Link[]> {
  if (tab !== "open" && tab !== "ended") return Promise.resolve([]);
  return db.$queryRaw`
    WITH alike AS (
      SELECT id, message, status, "openedAt", "lastSeenAt" FROM "Incident"
      WHERE id = ANY(ARRAY(
        SELECT DISTINCT shown."incidentId" FROM "FailureKey" key,
        LATERAL (SELECT "incidentId" FROM "IncidentKey" WHERE "keyId" = key.id OFFSET 0) AS shown
        WHERE key.signature = ${failure.signature})) AND "branchId" + 0 = ${branchId} AND tab::text IN ('open', 'ended') AND id <> ${id})
    (SELECT 'recurrence-of' AS kind, id, message, status FROM alike WHERE "openedAt" < ${openedAt} ORDER BY "openedAt" DESC LIMIT 1)
    UNION ALL
    (SELECT 'recurred-as', id, message, status FROM alike WHERE "openedAt" > ${openedAt} ORDER BY "openedAt" LIMIT 1)`;
}

/** The incidents for whose causes its tests failed just before it, and since. */
async function changesOf(db: Db, { id }: IncidentRow, { priorBuildId, laterBuildId }: Details): Promise<Link[]> {
  const links: Link[] = [];
  for (const [kind, buildId] of [
    ["changed-from", priorBuildId],
    ["changed-into", laterBuildId],
  ] as const) {
    if (buildId === null) continue;
    const others = ((await incidentsOfBuilds(db, [buildId]))[buildId] ?? []).map(({ incidentId }) => incidentId);
    const testsOf = (incident: Prisma.Sql): Prisma.Sql => Prisma.sql`
      SELECT (SELECT test FROM "FailureKey" WHERE id = "keyId") AS test FROM "IncidentKey" WHERE "incidentId" = ${incident}`;
    const rows = await db.$queryRaw<Omit<Link, "kind">[]>`
      SELECT id, message, status FROM "Incident" other WHERE id = ANY(${others}::int[]) AND id <> ${id} AND EXISTS (
        SELECT FROM (${testsOf(Prisma.sql`other.id`)} INTERSECT ${testsOf(Prisma.sql`${id}`)}) AS shared WHERE test IS NOT NULL)`;
    links.push(...rows.map((row) => ({ ...row, kind })));
  }
  return links;
}

async function recommendationOf(
  db: Db,
  { id, followUp }: IncidentRow,
  { recommendation }: Details,
): Promise<Recommendation> {
  if (!followUp) return recommendation;
  const [{ earlier }] = await db.$queryRaw<[{ earlier: (Recommendation & { id: number }) | null }]>`
    SELECT (${earlierInChain(Prisma.sql`details->'recommendation' || jsonb_build_object('id', id)`)}) AS earlier FROM "Incident" later WHERE id = ${id}`;
  if (!earlier) return recommendation;
  const text = `A follow-up changed incident ${earlier.id} into this failure, so the answer is the same.`;
  return { ...earlier, reasons: [{ code: "shared-with-earlier", text }, ...earlier.reasons] };
}

async function decisionsOf(db: Db, id: number): Promise<unknown[]> {
  const family = { in: await familyOf(db, id) };
  const rows = await db.decision.findMany({
    where: { OR: [{ incidentId: family }, { targetId: family }] },
    orderBy: { id: "asc" },
  });
  return rows.map((row) => {
    const decided = decidedFrom(row);
    const note = decided.choice.kind === "note" ? decided.choice.text : null;
    return {
      ...row,
      summary: wordsFor(decided),
      note,
      undone: row.undoneAt && { actor: row.undoneBy, at: row.undoneAt },
    };
  });
}

/** One incident whole. The id of a merged one gives the incident that it joined. */
export async function readIncident(db: Db, id: number): Promise<Incident> {
  const row = await resolveIncident(db, id);
  const details = detailsSchema.parse(row.details);
  const { range, suspects, milestones, bots, evidence } = details;
  const builds = [
    evidence.build,
    ...bots.flatMap((bot) => [bot.lastPass, bot.firstFailure, bot.lastFailure, bot.nextPass]),
  ];
  const [referred, branch, revisions, recurrences, changes, recommendation, decisions] = await Promise.all([
    readReferred(
      db,
      [row],
      [range.lastPass, range.firstFailure, ...[...suspects, ...milestones].map(({ sha }) => sha)],
    ),
    db.repository.findFirstOrThrow({
      where: { branches: { some: { id: row.branchId } } },
      select: { id: true, webUrl: true },
    }),
    db.$queryRaw<{ id: number; revision: string | null }[]>`
      SELECT id, revision FROM "Build" WHERE id = ANY(${builds.flatMap((build) => build?.id ?? [])}::int[])`,
    recurrencesOf(db, row, details),
    changesOf(db, row, details),
    recommendationOf(db, row, details),
    decisionsOf(db, row.id),
  ]);
  const commit = (sha: string | null) => referred.commit(row.branchId, sha);
  const revisionOf = new Map(revisions.map((build) => [build.id, build.revision]));
  const buildRef = (build: { id: number } | null) => build && { ...build, revision: revisionOf.get(build.id) ?? null };
  return incidentSchema.parse({
    ...details,
    ...summaryOf(row, referred),
    ...{
      branchId: row.branchId,
      repositoryId: branch.id,
      webUrl: branch.webUrl,
      frozen: row.frozen,
      chainSha: row.chainSha,
    },
    evidence: { ...evidence, builder: builderRef(referred, evidence.builderId), build: buildRef(evidence.build) },
    bots: bots.map((bot) => ({
      ...bot,
      builder: builderRef(referred, bot.builderId),
      ...{ lastPass: buildRef(bot.lastPass), firstFailure: buildRef(bot.firstFailure) },
      ...{ lastFailure: buildRef(bot.lastFailure), nextPass: buildRef(bot.nextPass) },
    })),
    range: {
      ...range,
      lastPass: commit(range.lastPass),
      firstFailure: commit(range.firstFailure),
      size: row.rangeFrom === null || row.rangeTo === null ? null : row.rangeTo - row.rangeFrom,
    },
    suspects: suspects
      .map((suspect) => ({ ...suspect, commit: commit(suspect.sha) }))
      .filter((suspect) => suspect.commit),
    milestones: milestones.map((one) => ({ ...one, commit: commit(one.sha), at: new Date(one.at) })),
    links: [...recurrences, ...changes],
    recommendation,
    decisions,
  });
}
