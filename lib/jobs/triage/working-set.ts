import { partition } from "es-toolkit";
import type { StoredBreakage } from "@/lib/db/incidents/evidence";
import { groupedById, groupedByUnit, type Grouped } from "@/lib/db/incidents/grouped";
import { breakagesOf } from "@/lib/triage/incidents/leads";
import { packedBreakageIds, sameSymptom, unpack } from "@/lib/triage/incidents/packing";
import { unitsOf, type Unit } from "@/lib/triage/incidents/symptoms";
import type { Symptom } from "@/lib/triage/incidents/types";
import type { Pass } from "./pass";
import { symptomsOf } from "./symptoms";

export interface Loaded extends Grouped {
  symptoms: Symptom[];
}

/** The stored incidents that a pass has read. */
export class Incidents {
  readonly byId = new Map<number, Loaded>();

  constructor(private readonly pass: Pass) {}

  async add(rows: Grouped[]): Promise<Loaded[]> {
    await this.pass.loadBreakages(rows.flatMap(({ packed }) => packedBreakageIds(packed)));
    await this.pass.loadKeys(
      rows.flatMap(({ packed }) => packed.flatMap(({ symptoms }) => symptoms.flatMap(([, ids]) => ids))),
    );
    const loaded = rows.map((row) => ({ ...row, symptoms: unpack(row.packed, this.pass.breakages) }));
    for (const incident of loaded) this.byId.set(incident.id, incident);
    return loaded;
  }

  async load(ids: number[]): Promise<Loaded[]> {
    const { context, branch } = this.pass;
    if (ids.some((id) => !this.byId.has(id)))
      await this.add(await groupedById(context.db, branch.branchId, ids, this.byId.keys()));
    return ids.flatMap((id) => this.byId.get(id) ?? []);
  }
}

/** What is to be grouped again. */
export interface WorkingSet {
  incidents: Set<Loaded>;
  symptoms: Symptom[];
}

/** A build that is kept as a frozen incident's evidence must not open that incident again. */
function withoutFrozen(unit: Unit, frozen: { units: Set<string>; from: number; to: number }[]): Unit {
  const spans = frozen.filter(({ units }) => units.has(unit.name));
  const breakages = unit.breakages.filter(
    ({ firstFailure, latestTime }) => !spans.some(({ from, to }) => from <= firstFailure.time && latestTime <= to),
  );
  return { ...unit, breakages };
}

async function frozenSpans(pass: Pass, rows: Grouped[]): Promise<Parameters<typeof withoutFrozen>[1]> {
  const where = { incidentId: { in: rows.map(({ id }) => id) } };
  const units = rows.length > 0 ? await pass.context.db.incidentUnit.findMany({ where }) : [];
  return rows.map(({ id, openedAt, lastSeenAt }) => ({
    units: new Set(units.filter(({ incidentId }) => incidentId === id).map(({ unit }) => unit)),
    from: openedAt.getTime(),
    to: lastSeenAt.getTime(),
  }));
}

/** Works out afresh the symptoms of every unit that changed or is dirty, and keeps the incidents in which one differs. */
export async function gather(
  pass: Pass,
  incidents: Incidents,
  pending: StoredBreakage[],
  dirty: Loaded[],
): Promise<WorkingSet> {
  const { context, branch, keys } = pass;
  await pass.add(pending);
  const touched = new Set([
    ...unitsOf(pending, keys).map(({ name }) => name),
    ...dirty.flatMap(({ symptoms }) => symptoms.map(({ unit }) => unit)),
  ]);
  const rows = await groupedByUnit(context.db, branch.branchId, [...touched], incidents.byId.keys());
  const [frozen, others] = partition(rows, (row) => row.frozen);
  const known = [...dirty, ...(await incidents.add(others))];

  const [added, removed] = partition(pending, (breakage) => breakage.pending === "added");
  const stored = breakagesOf(known.flatMap(({ symptoms }) => symptoms.filter(({ unit }) => touched.has(unit))));
  const live = new Map([...stored, ...added].map((breakage) => [breakage.id, breakage]));
  for (const { id } of removed) live.delete(id);
  const spans = await frozenSpans(pass, frozen);
  const units = unitsOf([...live.values()], keys, touched).map((unit) => withoutFrozen(unit, spans));

  const fresh = new Map<string, Symptom[]>();
  for (const symptom of await symptomsOf(pass, units))
    fresh.set(symptom.unit, [...(fresh.get(symptom.unit) ?? []), symptom]);
  const stands = (symptom: Symptom): boolean => {
    const alike = fresh.get(symptom.unit) ?? [];
    const index = alike.findIndex((other) => sameSymptom(symptom, other));
    return !touched.has(symptom.unit) || (index >= 0 && alike.splice(index, 1).length > 0);
  };
  const working: WorkingSet = { incidents: new Set(), symptoms: [] };
  for (const incident of known) {
    const standing = incident.symptoms.filter(stands);
    if (standing.length === incident.symptoms.length && !dirty.includes(incident)) continue;
    working.incidents.add(incident);
    working.symptoms = working.symptoms.concat(standing);
  }
  return { ...working, symptoms: working.symptoms.concat([...fresh.values()].flat()) };
}
