import { z } from "zod";
import type { Draft } from "@/lib/act/github/draft";
import { filingSchema, type Filing } from "@/lib/api/filings";
import { UserError } from "@/lib/errors";
import type { Db } from "./connection";
import { Prisma, type Filing as FilingRow, type PrismaClient } from "./generated/client";
import { familyOf, resolveIncident, type IncidentRow } from "./incidents/lookups";
import { requestFetch } from "./repositories";
import { storableJson } from "./storable";

type Row = Omit<FilingRow, "draft"> & { sha: string; title: string };

function statusOf({ state, problem, remoteState }: Row, incident: IncidentRow): string {
  if (state === "refused") return "Not filed.";
  if (state === "sending") return problem ? "Not sent yet; it will be tried again." : "Being sent.";
  const there = remoteState === "merged" ? "Merged" : remoteState === "closed" ? "Closed" : "Filed";
  if (incident.endedAt) {
    return `${there}; ${incident.endingKind === "test-disabled" ? "the bots are green because the test was disabled" : "the bots are green"}.`;
  }
  const bots = incident.failingBuilderCount === 1 ? "1 bot is" : `${incident.failingBuilderCount} bots are`;
  return incident.state === "failing" ? `${there}; ${bots} still red.` : `${there}. ${incident.status}.`;
}

async function readFilings(db: Db, incident: IncidentRow, where: Prisma.Sql): Promise<Filing[]> {
  const rows = await db.$queryRaw<Row[]>`
    SELECT id, "incidentId", kind::text, state::text, draft->>'sha' AS sha, draft->>'title' AS title, url, "remoteState",
      problem, "confirmedBy", "confirmedAt", "greenAt"
    FROM "Filing" WHERE ${where} ORDER BY id`;
  return z.array(filingSchema).parse(rows.map((row) => ({ ...row, status: statusOf(row, incident) })));
}

/** Also those of incidents merged into it, and those about its top suspect from other incidents. */
export async function filingsOfIncident(db: Db, incident: IncidentRow): Promise<Filing[]> {
  const where = Prisma.sql`"incidentId" = ANY(${await familyOf(db, incident.id)}::int[])
    OR "commitId" = ANY(ARRAY(SELECT id FROM "Commit" WHERE sha = ${incident.suspectSha}))`;
  return readFilings(db, incident, where);
}

/** The filing that this very preview led to, unless it was refused. */
export async function findConfirmed(db: Db, incident: IncidentRow, confirmation: string): Promise<Filing | undefined> {
  return (
    await readFilings(db, incident, Prisma.sql`state <> 'refused' AND draft->>'confirmation' = ${confirmation}`)
  )[0];
}

/** Null where triage has since found that there was no such incident. */
export function incidentOfFiling(db: Db, { incidentId }: FilingRow): Promise<IncidentRow | null> {
  return resolveIncident(db, incidentId).catch((error: unknown) => {
    if (error instanceof UserError) return null;
    throw error;
  });
}

interface Confirmed {
  incidentId: number;
  commitId: number;
  repositoryId: number;
  draft: Draft;
  actor: string;
}

/** Does nothing where the commit has such a filing already, unless that was refused. */
export async function storeFiling(
  db: PrismaClient,
  { incidentId, commitId, repositoryId, draft, actor }: Confirmed,
): Promise<void> {
  const now = new Date();
  await db.$transaction(async (tx) => {
    await tx.$executeRaw`
      INSERT INTO "Filing" ("incidentId", "commitId", kind, draft, "confirmedBy", "confirmedAt", "nextCheckAt")
      VALUES (${incidentId}, ${commitId}, ${draft.kind}::"FilingKind", ${storableJson(draft)}::jsonb, ${actor}, ${now}, ${now})
      ON CONFLICT ("commitId", kind) DO UPDATE SET
        "incidentId" = excluded."incidentId", draft = excluded.draft, "confirmedBy" = excluded."confirmedBy",
        "confirmedAt" = excluded."confirmedAt", "nextCheckAt" = excluded."nextCheckAt",
        state = 'sending', attempts = 0, problem = NULL, url = NULL
      WHERE "Filing".state = 'refused'`;
    // Whether it is already reverted is judged on history fetched after this moment.
    await requestFetch(tx, repositoryId);
  });
}
