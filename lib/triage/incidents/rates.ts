import { sortBy, uniq } from "es-toolkit";
import { isPlaced, least, most, startOf, type Closing, type Range } from "./ranges";
import type { Breakage } from "./types";

const SAMPLE = { failures: 30, builders: 8 };
const LEAST_FAILURES = 3;
/** The first failures of a sharp onset come within this many commits. */
const SHARP_WITHIN = 200;
const ONSET_CHANCE = 0.001;
const BOUND_CHANCE = 0.01;

/** An intermittent failure's first sightings, and the builders that had them. */
export interface Sample {
  builderIds: number[];
  failures: number;
  first: number;
  last: number;
}

export interface Onset {
  range: Range;
  /** The share of builds that fail. */
  rate: number;
  /** Positions of the passes before the first failure. */
  passes: number[];
}

/** Null where it cannot have a sharp onset, whatever the passes around it. */
export function sampleOf(breakages: Breakage[]): Sample | null {
  const runs = sortBy(breakages.filter(isPlaced), [startOf, ({ firstFailure }) => firstFailure.time]);
  const builderIds = uniq(runs.map(({ builderId }) => builderId)).slice(0, SAMPLE.builders);
  const builds = new Map(
    runs
      .filter(({ builderId }) => builderIds.includes(builderId))
      .flatMap(({ failedBuildIds, failedAt }) =>
        failedBuildIds.map((id, index) => [id, failedAt[index] ?? 0] as const),
      ),
  );
  const first = least([...builds.values()]);
  const places = [...builds.values()].filter((place) => place <= first + SHARP_WITHIN).sort((a, b) => a - b);
  const last = most(places.slice(0, SAMPLE.failures));
  const failures = places.filter((place) => place <= last).length;
  return failures >= LEAST_FAILURES && runs[0]?.lastPass ? { builderIds, failures, first, last } : null;
}

/** How many passes in a row it takes to believe that the fault is not there. */
const passesNeeded = (rate: number): number => Math.ceil(Math.log(BOUND_CHANCE) / Math.log(1 - rate));

/** A sharp onset: had it always failed at this rate, the failures would hardly all have come so late. */
export function onsetOf({ failures, first, last }: Sample, passes: number[]): Onset | null {
  const before = passes.filter((position) => position < first).sort((a, b) => b - a);
  const since = failures + passes.filter((position) => position >= first && position <= last).length;
  let chance = 1;
  for (let placed = 1; placed < failures; placed++) chance *= (since - placed) / (since + before.length - placed);
  const rate = (failures - 1) / (since + 1);
  const after = before[passesNeeded(rate) - 1];
  return chance < ONSET_CHANCE && after !== undefined ? { range: { after, upTo: first }, rate, passes: before } : null;
}

/** Each pass at or after a commit makes it less likely, but none clears it. */
export const weightAt = ({ rate, passes }: Onset, position: number): number =>
  (1 - rate) ** passes.filter((pass) => pass >= position).length;

/** It has ended once enough builds after the last failure have passed. */
export function closingAfter(lastFailure: number, { rate }: Onset, passes: number[]): Closing {
  const later = passes.filter((position) => position > lastFailure).sort((a, b) => a - b);
  return { after: lastFailure, upTo: later[passesNeeded(rate) - 1] ?? null };
}
