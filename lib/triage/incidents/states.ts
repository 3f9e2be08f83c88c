import type { IncidentState } from "../verdict";
import { placeOf } from "./breakages";
import { MEMORY, silenceNeeded } from "./noise";
import { isPlaced, lastOf, most, type Closing } from "./ranges";
import type { Remedy } from "./remedy";
import type { Breakage, BuilderState } from "./types";

/** A bot that has not built a fix after this many more commits is no longer waited for. */
const PATIENCE = 1000;
const QUIET_CHANCE = 0.01;
const QUIET = { commits: 300, milliseconds: 7 * 86_400_000 };

export interface Progress {
  /** The breakages that have not passed since, on builders that still run. */
  open: Breakage[];
  closing: Closing | null;
  remedy: Remedy | null;
  outlivedRevert: boolean;
  tip: number;
}

export function steadyState({ open, closing, remedy, outlivedRevert, tip }: Progress): IncidentState {
  if (open.length === 0 || tip - (closing?.upTo ?? tip) > PATIENCE) return "ended";
  if (remedy) return "fix-landed";
  if (open.every(({ laterFailure }) => laterFailure)) return "masked";
  return outlivedRevert ? "failing-after-revert" : "failing";
}

/** With a sharp onset, `closing` has an end only after enough passes. */
export function intermittentState({ closing, remedy, outlivedRevert }: Progress): IncidentState {
  if (typeof closing?.upTo === "number") return "ended";
  return remedy ? "fix-landed" : outlivedRevert ? "failing-after-revert" : "failing";
}

/** The position, or for builds without one the time, at which a flake has been quiet for long enough to be over. */
export function quietAt(breakages: Breakage[]): { placed: boolean; place: number } {
  const placed = breakages.filter(isPlaced);
  const some = placed.length > 0 ? placed : breakages;
  const [shortest, longest] =
    placed.length > 0 ? [QUIET.commits, MEMORY] : [QUIET.milliseconds, 4 * QUIET.milliseconds];
  const silence = Math.min(Math.max(silenceNeeded(some, QUIET_CHANCE), shortest), longest);
  return { placed: placed.length > 0, place: most(some.map(lastOf)) + silence };
}

export function flakeState(breakages: Breakage[], builders: BuilderState[]): IncidentState {
  const { placed, place } = quietAt(breakages);
  const reached = placed
    ? builders.flatMap(({ newest }) => (newest ? placeOf(newest) : []))
    : breakages.flatMap(({ nextPass }) => nextPass?.time ?? []);
  return most(reached) >= place || builders.every(({ retired }) => retired) ? "ended" : "failing";
}
