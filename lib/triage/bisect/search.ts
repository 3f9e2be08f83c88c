export type Outcome = "fail" | "pass" | "skip";

/** The index of the last pass, which comes before the range. */
export const BASE = -1;

export interface Trial {
  /** Of the commit in the range, or BASE. */
  index: number;
  outcome: Outcome;
  /** Run for this search, as opposed to a build that the fleet ran anyway, perhaps on a machine that has changed since. */
  fresh: boolean;
}

export interface Search {
  /** For each commit, oldest first, a weight for its being the culprit. */
  priors: number[];
  /** Runs of commits that surely hold the fault, other than `trials`: they tell how often it shows. */
  sightings: { runs: number; failed: number };
  /**
   * The probability that fresh trials will not depend on the commit: the cause lies elsewhere, or the machine that
   * probes does not show it. Zero where the ends of the range are beyond doubt.
   */
  doubt: number;
  trials: Trial[];
}

export interface Tally {
  fail: number;
  pass: number;
  skip: number;
}

/** Gives a function that counts the outcomes at an index. */
export function tally(trials: Trial[]): (index: number) => Tally {
  const counts = new Map<number, Tally>();
  const at = (index: number): Tally => counts.get(index) ?? { fail: 0, pass: 0, skip: 0 };
  for (const { index, outcome } of trials) counts.set(index, { ...at(index), [outcome]: at(index)[outcome] + 1 });
  return at;
}
