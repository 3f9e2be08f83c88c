import { maxBy, memoize, minBy, range, sum } from "es-toolkit";
import type { Belief } from "./belief";
import { BASE, type Trial } from "./search";

/** Planning takes cubic time. With more commits than this, halving the probability is as good. */
const MOST_TO_PLAN = 48;
const LEAST_BITS = 1e-4;

const entropy = (p: number): number => (p <= 0 || p >= 1 ? 0 : -p * Math.log2(p) - (1 - p) * Math.log2(1 - p));

/** A commit that does not build is mostly one of a run, so its neighbours are poor bets too. */
function chanceOfVerdict(index: number, trials: Trial[]): number {
  const here = trials.filter((trial) => trial.index === index && trial.fresh);
  if (here.length > 0) return here.at(-1)?.outcome === "skip" ? 0 : 1;
  const skips = trials.filter(({ outcome }) => outcome === "skip");
  return 1 - 0.9 * 0.6 ** Math.min(...skips.map((skip) => Math.abs(skip.index - index)));
}

export const canTry = (index: number, trials: Trial[]): boolean => chanceOfVerdict(index, trials) > 0;

/** The commit whose outcome has the most mutual information with the culprit, if any has some. */
export function mostTelling({ commits, always }: Belief, trials: Trial[]): number | undefined {
  let failing = 0;
  let noise = 0;
  const options = [always, ...commits].map(({ probability, failRate }, offset) => {
    failing += probability * failRate;
    noise += probability * entropy(failRate);
    return { index: BASE + offset, bits: (entropy(failing) - noise) * chanceOfVerdict(BASE + offset, trials) };
  });
  const best = maxBy(options, ({ bits }) => bits);
  return best && best.bits > LEAST_BITS ? best.index : undefined;
}

/**
 * For a steady failure, the first step of the plan with the fewest builds on average: the root of the optimal
 * alphabetic tree. It beats halving where one commit is likely, since that commit and its parent settle the matter.
 */
export function firstOfShortestPlan({ commits }: Belief, trials: Trial[]): number | undefined {
  if (trials.some(({ outcome }) => outcome === "skip")) return undefined;
  const indexes = (wanted: string): number[] =>
    trials.filter(({ outcome }) => outcome === wanted).map(({ index }) => index);
  const first = Math.max(BASE, ...indexes("pass")) + 1;
  const last = Math.min(commits.length - 1, ...indexes("fail"));
  if (last <= first || last - first >= MOST_TO_PLAN) return undefined;

  const weights = commits.slice(first, last + 1).map(({ probability }) => probability);
  const plan = memoize((span: number): { split: number; builds: number } => {
    const [from, to] = [Math.floor(span / MOST_TO_PLAN), span % MOST_TO_PLAN];
    const buildsIn = (start: number, end: number): number => plan(start * MOST_TO_PLAN + end).builds;
    const splits = range(from, to).map((split) => ({ split, builds: buildsIn(from, split) + buildsIn(split + 1, to) }));
    const best = minBy(splits, ({ builds }) => builds);
    return best
      ? { split: best.split, builds: best.builds + sum(weights.slice(from, to + 1)) }
      : { split: from, builds: 0 };
  });
  return first + plan(last - first).split;
}
