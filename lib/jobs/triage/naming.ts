import { partition, sortBy } from "es-toolkit";
import { absorbedInto, newIncidentIds } from "@/lib/db/incidents/grouped";
import { succeed } from "@/lib/triage/incidents/identity";
import { breakagesOf, mostTelling, testsOf } from "@/lib/triage/incidents/leads";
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

/** A group that parts from an incident gets back the id that it had before it was joined to it. */
async function formerIds(
  pass: Pass,
  groups: { symptoms: Symptom[]; sources: number[] }[],
): Promise<(number | undefined)[]> {
  const hosts = groups.flatMap(({ sources }) => sources);
  const free = hosts.length > 0 ? await absorbedInto(pass.context.db, hosts) : [];
  return groups.map(({ symptoms, sources }) => {
    const builds = new Set<number | null>(breakagesOf(symptoms).flatMap(({ failedBuildIds }) => failedBuildIds));
    const tests = testsOf(symptoms, pass.keys);
    const index = free.findIndex(
      ({ mergedIntoId, test, evidenceBuildId }) =>
        sources.includes(mergedIntoId ?? 0) &&
        builds.has(evidenceBuildId) &&
        (test === null ? tests.length === 0 : tests.includes(test)),
    );
    return index < 0 ? undefined : free.splice(index, 1)[0]?.id;
  });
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
  const { kept, absorbed, sources } = succeed(before, groups, pass.keys);
  const former = await formerIds(
    pass,
    groups.map((symptoms, index) => ({ symptoms, sources: kept[index] ? [] : (sources[index] ?? []) })),
  );
  const known = groups.map((_, index) => kept[index] ?? former[index]);
  const created = await newIncidentIds(pass.context.db, known.filter((id) => id === undefined).length);
  const unused = [...created];
  const ids = known.map((id) => id ?? unused.shift() ?? 0);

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
