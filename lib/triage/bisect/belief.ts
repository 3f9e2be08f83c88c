import { sum, sumBy } from "es-toolkit";
import { BASE, tally, type Search, type Trial } from "./search";

/** How often a broken commit may fail, each with its prior. Most failures are steady. */
const RATES = [0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.03]
  .map((rate) => ({ rate, prior: 0.01 }))
  .concat({ rate: 1, prior: 0.89 });
/** The machine that probes may differ from the bots, so their record counts for no more runs than this. */
const MOST_SIGHTINGS = 10;
/** No ranking can rule a commit out: only trials do. */
const LEAST_PRIOR = 1e-9;

export interface Hypothesis {
  probability: number;
  /** How often a broken commit fails, if it holds. */
  failRate: number;
}

export interface Belief {
  /** That each commit is the culprit. */
  commits: Hypothesis[];
  /** That fresh trials can fail at any commit, the base included. */
  always: Hypothesis;
  /** The probability that they never fail. */
  never: number;
  /** The probability that the failure shows on every run of a broken commit. */
  steady: number;
}

/** For each first broken index from BASE to `size` (none is broken), the log of how likely the trials then are. */
function logLikelihoods(trials: Trial[], size: number, rate: number): number[] {
  const at = tally(trials);
  const firstFailure = Math.min(...trials.filter(({ outcome }) => outcome === "fail").map(({ index }) => index));
  const values = [];
  let total = 0;
  for (let index = size; index >= BASE; index--) {
    const { fail, pass } = at(index);
    total += fail * Math.log(rate) + (pass > 0 ? pass * Math.log(1 - rate) : 0);
    values.push(index > firstFailure ? -Infinity : total);
  }
  return values.reverse();
}

/** Turns logs of weights into probabilities, or into zeros if nothing is possible. */
function normalised(rows: number[][]): number[][] {
  const top = rows.reduce((best, row) => row.reduce((a, b) => Math.max(a, b), best), -Number.MAX_VALUE);
  const weights = rows.map((row) => row.map((value) => Math.exp(value - top)));
  const total = sumBy(weights, sum) || 1;
  return weights.map((row) => row.map((weight) => weight / total));
}

/** By rate and commit, what the suspects' ranking and the fleet's builds say. */
function beforeProbing({ priors, sightings, trials }: Search): number[][] {
  const scale = Math.min(1, MOST_SIGHTINGS / sightings.runs);
  const [failed, passed] = [sightings.failed * scale, (sightings.runs - sightings.failed) * scale];
  const fleet = trials.filter(({ fresh }) => !fresh);
  return normalised(
    RATES.map(({ rate, prior }) => {
      const ofRate = Math.log(prior * rate ** failed * (1 - rate) ** passed);
      const ofTrials = logLikelihoods(fleet, priors.length, rate);
      return priors.map((weight, index) => Math.log(weight + LEAST_PRIOR) + ofRate + (ofTrials[index + 1] ?? 0));
    }),
  );
}

/** The exact posterior over the culprit and the failure rate together. A sound commit is taken never to fail. */
export function believe(search: Search): Belief {
  const { priors, doubt, trials } = search;
  const fresh = trials.filter((trial) => trial.fresh);
  const before = beforeProbing(search);
  // Each row runs from "always" over the commits to "never". Of the two, failing to reproduce is the more usual.
  const after = normalised(
    RATES.map(({ rate }, row) => {
      const commits = before[row] ?? [];
      const outside = doubt * sum(commits);
      const weights = [outside / 3, ...commits.map((weight) => weight * (1 - doubt)), (2 * outside) / 3];
      return logLikelihoods(fresh, priors.length, rate).map((value, column) => value + Math.log(weights[column] ?? 0));
    }),
  );
  function hypothesis(index: number): Hypothesis {
    const byRate = RATES.map(({ rate }, row) => ({ rate, weight: after[row]?.[index + 1] ?? 0 }));
    const probability = sumBy(byRate, ({ weight }) => weight);
    return { probability, failRate: sumBy(byRate, ({ rate, weight }) => rate * weight) / probability || 0 };
  }
  const commits = priors.map((_, index) => hypothesis(index));
  const never = hypothesis(priors.length).probability;
  const always = hypothesis(BASE);
  // A bot that failed at the base leaves no commit possible.
  if (!before.some((row) => row.some(Boolean))) always.probability = 1;
  return { commits, always, never, steady: sum(after.at(-1) ?? []) };
}
