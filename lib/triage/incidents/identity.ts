import { sortBy } from "es-toolkit";
import { breakagesOf, mostTelling, testsOf } from "./leads";
import { least } from "./ranges";
import type { Keys, Symptom } from "./types";

export interface Succession {
  /** For each group, the id that it keeps or gets back; null for a new one. */
  kept: (number | null)[];
  /** For each id that no group keeps, the group that it leads to; null if its failures are gone. */
  absorbed: Map<number, number | null>;
  /** For each group, the earlier incidents that it has failures from. */
  sources: number[][];
}

/** An incident that triage once joined to another, as it was last seen. */
export interface Former {
  id: number;
  mergedIntoId: number | null;
  test: string | null;
  evidenceBuildId: number | null;
}

function marksOf(symptoms: Symptom[], keys: Keys) {
  const breakages = breakagesOf(symptoms);
  return {
    builds: new Set(breakages.flatMap(({ failedBuildIds }) => failedBuildIds)),
    units: new Set(symptoms.map(({ unit }) => unit)),
    tests: new Set(testsOf(symptoms, keys)),
    began: least(breakages.map(({ firstFailure }) => firstFailure.time)),
  };
}

type Marks = ReturnType<typeof marksOf>;

const shared = <T>(a: Set<T>, b: Set<T>): number => [...a].filter((value) => b.has(value)).length;

/** A re-parse changes signatures, and then only the builds and tests are left to know an incident by. */
function successorsOf(old: Marks, headline: string, groups: Marks[]): number[] {
  const candidates = groups
    .map((group, index) => ({ index, group, builds: shared(old.builds, group.builds) }))
    .filter(({ builds }) => builds > 0)
    .map(({ index, group, builds }) => ({
      index,
      units: -shared(old.units, group.units),
      tests: -shared(old.tests, group.tests),
      headline: -Number(group.units.has(headline)),
      began: group.began,
      builds: -builds,
    }));
  const alike = candidates.filter(({ units }) => units < 0);
  const sameTests = candidates.filter(
    ({ tests, index }) => tests < 0 || old.tests.size + (groups[index]?.tests.size ?? 0) === 0,
  );
  const best = alike.length > 0 ? alike : sameTests.length > 0 ? sameTests : candidates;
  // The part that was seen most gave the incident its range and its suspect, however many tests the others have.
  return sortBy(best, ["builds", "units", "headline", "tests", "began"]).map(({ index }) => index);
}

const wasIt = ({ test, evidenceBuildId }: Former, group: Marks | undefined): boolean =>
  !!group && group.builds.has(evidenceBuildId ?? 0) && (test === null ? group.tests.size === 0 : group.tests.has(test));

/**
 * Ids are facts. The oldest id of those that join is kept. When an incident splits, a part that had an id of its own
 * gets that back, and the main one of the others keeps the incident's.
 */
export function succeed(
  incidents: { id: number; symptoms: Symptom[] }[],
  groups: Symptom[][],
  formers: Former[],
  keys: Keys,
): Succession {
  const marks = groups.map((group) => marksOf(group, keys));
  const result: Succession = { kept: groups.map(() => null), absorbed: new Map(), sources: groups.map(() => []) };
  for (const { id, symptoms } of sortBy(incidents, ["id"])) {
    const successors = successorsOf(marksOf(symptoms, keys), mostTelling(symptoms, keys)[0]?.unit ?? "", marks);
    for (const index of successors) result.sources[index]?.push(id);
    const joined = formers.filter(({ mergedIntoId }) => mergedIntoId === id);
    const main = successors.find((index) => !joined.some((former) => wasIt(former, marks[index]))) ?? successors[0];
    if (main !== undefined && result.kept[main] === null) result.kept[main] = id;
    else result.absorbed.set(id, main ?? null);
  }
  for (const former of formers) {
    const index = marks.findIndex(
      (group, at) => !result.kept[at] && result.sources[at]?.includes(former.mergedIntoId ?? 0) && wasIt(former, group),
    );
    if (index >= 0) result.kept[index] = former.id;
  }
  return result;
}
