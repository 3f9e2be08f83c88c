import { partition, sortBy } from "es-toolkit";
import { absorbedInto, newIncidentIds } from "@/lib/db/incidents/grouped";
import { succeed } from "@/lib/triage/incidents/identity";
import { breakagesOf, mostTelling } from "@/lib/triage/incidents/leads";
import { least } from "@/lib/triage/incidents/ranges";
import type { Symptom } from "@/lib/triage/incidents/types";
import { ownersIn, unchangedAs } from "./grouping";
import type { Pass } from "./pass";
import type { WorkingSet } from "./working-set";

/** The groups that changed, under their ids. */
export interface Named {
  /** An incident that has lost all its symptoms has none here. */
  symptoms: Map<number, Symptom[]>;
  sources: Map<number, number[]>;
  absorbedBy: Map<number, number>;
  created: number[];
}

export async function nameGroups(pass: Pass, working: WorkingSet, all: Symptom[][]): Promise<Named> {
  const owners = ownersIn(working);
  const [same, different] = partition(all, (group) => unchangedAs(group, owners) !== undefined);
  const untouched = new Set(same.map((group) => unchangedAs(group, owners)));
  const before = [...working.incidents].filter((incident) => !untouched.has(incident) && incident.packed.length > 0);
  const groups = sortBy(
    different.map((symptoms) => ({
      symptoms,
      began: least(breakagesOf(symptoms).map(({ firstFailure }) => firstFailure.time)),
      name: mostTelling(symptoms, pass.keys)[0]?.unit,
    })),
    ["began", "name"],
  ).map(({ symptoms }) => symptoms);
  const hosts = before.map(({ id }) => id);
  const formers = hosts.length > 0 ? await absorbedInto(pass.context.db, hosts) : [];
  const { kept, absorbed, sources } = succeed(before, groups, formers, pass.keys);
  const created = await newIncidentIds(pass.context.db, kept.filter((id) => id === null).length);
  const unused = [...created];
  const ids = kept.map((id) => id ?? unused.shift() ?? 0);

  const named: Named = { symptoms: new Map(), sources: new Map(), absorbedBy: new Map(), created };
  ids.forEach((id, index) => {
    named.symptoms.set(id, groups[index] ?? []);
    named.sources.set(id, sources[index] ?? []);
  });
  for (const [id, index] of absorbed) {
    named.symptoms.set(id, []);
    const host = index === null ? undefined : ids[index];
    if (host !== undefined) named.absorbedBy.set(id, host);
  }
  return named;
}
