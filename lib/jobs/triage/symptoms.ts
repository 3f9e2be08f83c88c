import { partition } from "es-toolkit";
import { landedAtEnd } from "@/lib/triage/incidents/blame";
import type { Cluster } from "@/lib/triage/incidents/noise";
import { closingOf, clustersOf, isPlaced, rangeOf } from "@/lib/triage/incidents/ranges";
import { disabling, hideableTests } from "@/lib/triage/incidents/switches";
import { shapesOf, symptomOf, type Unit } from "@/lib/triage/incidents/symptoms";
import type { Breakage, Shape, Symptom } from "@/lib/triage/incidents/types";
import type { Pass } from "./pass";

/** A signature that has come and gone more often than this is judged without looking at each of its commits. */
const MAX_STUDIED = 12;

/** Where it ended on the bots that have passed since. */
function firstEnding(breakages: Breakage[]): { after: number; upTo: number } | null {
  const closing = closingOf(breakages.filter(({ nextPass }) => nextPass));
  return closing && closing.upTo !== null ? { after: closing.after, upTo: closing.upTo } : null;
}

async function study(pass: Pass, breakages: Breakage[], tests: string[]): Promise<Cluster> {
  const [range, closing] = [rangeOf(breakages), firstEnding(breakages)];
  if (!range || !closing) return { breakages, explained: false, disabled: false };
  const disabled = disabling(await pass.commits(closing.after, closing.upTo), tests) !== null;
  const links = range.after === null ? [] : await pass.linksTo(range.after, range.upTo);
  const remedies = [...landedAtEnd(links, closing, "reverts"), ...landedAtEnd(links, closing, "follows")];
  return { breakages, explained: disabled || remedies.length > 0, disabled };
}

/** Sorts each unit's breakages by cause. Units that went the same way are worked out once, and share their shapes. */
export async function symptomsOf(pass: Pass, units: Unit[]): Promise<Symptom[]> {
  const clustered = new Map<string, Breakage[][]>();
  const shaped = new Map<string, Shape[]>();
  const symptoms: Symptom[] = [];
  for (const unit of units) {
    const [key] = unit.keys;
    if (!key) continue;
    const [placed, unplaced] = partition(unit.breakages, isPlaced);
    const cohort = unit.breakages.map(({ id }) => id).join();
    const sets = clustered.get(cohort) ?? clustersOf(placed);
    clustered.set(cohort, sets);
    const worthStudy = sets.length > 1 && sets.length <= MAX_STUDIED && key.kind !== "infra";
    if (worthStudy) await pass.loadCommits(sets.flatMap((set) => firstEnding(set) ?? []));
    const clusters: Cluster[] = [];
    for (const breakages of sets) {
      clusters.push(
        worthStudy
          ? await study(pass, breakages, hideableTests(unit.keys))
          : { breakages, explained: false, disabled: false },
      );
    }
    const course = [cohort, key.kind === "infra" ? unit.name : key.kind, clusters.map(({ disabled }) => disabled)].join(
      " ",
    );
    const shapes = shaped.get(course) ?? shapesOf(key, clusters, unplaced);
    shaped.set(course, shapes);
    symptoms.push(...shapes.map((shape) => symptomOf(unit, shape)));
  }
  return symptoms.filter(({ keyIds }) => keyIds.length > 0);
}
