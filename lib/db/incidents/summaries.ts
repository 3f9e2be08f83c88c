import { groupBy, uniq } from "es-toolkit";
import type { CommitSummary } from "@/lib/api/commits";
import { incidentSummarySchema, type IncidentSummary } from "@/lib/api/incidents";
import { contrast, type BuilderTraits } from "@/lib/triage/incidents/contrast";
import { readSummaries } from "../commit-summaries";
import type { Db } from "../connection";
import type { IncidentRow } from "./lookups";

const BUILDERS_NAMED = 5;

export type ListedRow = Omit<IncidentRow, "details">;

/** What a page of incidents refers to. */
export interface Referred {
  commit: (branchId: number, sha: string | null) => CommitSummary | null;
  builders: Map<number, BuilderTraits>;
  branches: Map<number, string>;
}

export async function readReferred(db: Db, rows: ListedRow[], moreShas: (string | null)[] = []): Promise<Referred> {
  const commits = new Map<number, Map<string, CommitSummary>>();
  for (const [branchId, own] of Object.entries(groupBy(rows, (row) => row.branchId))) {
    const shas = [...own.flatMap(({ suspectSha, endingSha }) => [suspectSha, endingSha]), ...moreShas].filter(
      (sha) => sha !== null,
    );
    commits.set(Number(branchId), await readSummaries(db, Number(branchId), uniq(shas)));
  }
  const builderIds = uniq(rows.flatMap((row) => [...row.builderIds, ...row.passingBuilderIds]));
  const builders = await db.$queryRaw<(BuilderTraits & { id: number })[]>`
    SELECT id, name, tags, platform FROM "Builder" WHERE id = ANY(${builderIds}::int[])`;
  const branches = await db.branch.findMany({
    where: { id: { in: [...commits.keys()] } },
    select: { id: true, name: true },
  });
  return {
    commit: (branchId, sha) => commits.get(branchId)?.get(sha ?? "") ?? null,
    builders: new Map(builders.map((builder) => [builder.id, builder])),
    branches: new Map(branches.map(({ id, name }) => [id, name])),
  };
}

export const builderRef = ({ builders }: Referred, id: number): IncidentSummary["builders"][number] => ({
  id,
  name: builders.get(id)?.name ?? "(removed)",
});

export function summaryOf(row: ListedRow, referred: Referred): IncidentSummary {
  const traits = (ids: number[]): BuilderTraits[] => ids.flatMap((id) => referred.builders.get(id) ?? []);
  const suspect = referred.commit(row.branchId, row.suspectSha);
  const failing = new Set(row.builderIds);
  return incidentSummarySchema.parse({
    ...row,
    branch: referred.branches.get(row.branchId),
    cause: row,
    builderCount: row.builderIds.length,
    builders: row.builderIds.slice(0, BUILDERS_NAMED).map((id) => builderRef(referred, id)),
    only: contrast(traits(row.builderIds), traits(row.passingBuilderIds.filter((id) => !failing.has(id)))),
    topSuspect: suspect && { commit: suspect, probability: row.suspectProbability },
    ending: row.endingKind && { kind: row.endingKind, commit: referred.commit(row.branchId, row.endingSha) },
    snoozedUntil: row.snoozedUntil && row.snoozedUntil > new Date() ? row.snoozedUntil : null,
  });
}

/** In the order of `ids`, without those that were merged into others. */
export async function readIncidentSummaries(db: Db, ids: number[]): Promise<IncidentSummary[]> {
  const rows = await db.incident.findMany({ where: { id: { in: ids } }, omit: { symptoms: true, details: true } });
  const referred = await readReferred(db, rows);
  const byId = new Map(rows.filter(({ tab }) => tab).map((row) => [row.id, row]));
  return ids.flatMap((id) => byId.get(id) ?? []).map((row) => summaryOf(row, referred));
}
