import { maxBy, range, sumBy } from "es-toolkit";
import { believe, type Belief } from "./belief";
import { canTry, firstOfShortestPlan, mostTelling } from "./choose";
import { tally, type Search } from "./search";

export * from "./search";

/** A culprit is named only at this probability. */
const SURE = 0.98;
/** Giving up blames nobody, so it needs less. */
const SURE_OF_NONE = 0.95;
const STEADY = 0.9;

export type Step =
  | { kind: "probe"; index: number; purpose: "narrow" | "repeat" | "see-it-fail" | "see-parent-pass" }
  | { kind: "verified"; index: number }
  /** Commits that cannot be tested leave these, first to last. */
  | { kind: "hidden"; first: number; last: number }
  | { kind: "fails-before-range" }
  | { kind: "not-reproduced" };

export interface Assessment {
  probabilities: number[];
  outside: number;
  failRate: number;
  step: Step;
}

/**
 * The trial that is still needed to verify a commit, if any. It must have failed and its parent passed. Where there is
 * doubt, fresh trials must also have shown both outcomes: a machine that always passes would "verify" the newest
 * commit, and one that always fails the oldest.
 */
function missingProof({ trials, doubt }: Search, index: number): (Step & { kind: "probe" }) | undefined {
  const at = tally(trials);
  const hasShown = (wanted: string): boolean =>
    doubt === 0 || trials.some(({ fresh, outcome }) => fresh && outcome === wanted);
  if (at(index).fail === 0 || !hasShown("fail")) return { kind: "probe", index, purpose: "see-it-fail" };
  if (at(index - 1).pass > 0 && hasShown("pass")) return undefined;
  return { kind: "probe", index: index - 1, purpose: "see-parent-pass" };
}

/** The commits around one that no trial can tell from it. */
function inseparableFrom(index: number, { trials }: Search, { commits }: Belief): { first: number; last: number } {
  let [first, last] = [index, index];
  while (first > 0 && !canTry(first - 1, trials) && commits[first - 1]?.probability) first--;
  while (!canTry(last, trials) && commits[last + 1]?.probability) last++;
  return { first, last };
}

function nextStep(search: Search, belief: Belief): Step {
  const { trials } = search;
  const { commits, always, never, steady } = belief;
  const hasProbed = trials.some(({ fresh }) => fresh);
  if (always.probability >= SURE_OF_NONE) return { kind: "fails-before-range" };
  if (never >= SURE_OF_NONE && hasProbed) return { kind: "not-reproduced" };

  const probabilityOf = (index: number): number => commits[index]?.probability ?? 0;
  const likeliest = maxBy(range(commits.length), probabilityOf) ?? 0;
  const missing = missingProof(search, likeliest);
  if (probabilityOf(likeliest) >= SURE && !missing) return { kind: "verified", index: likeliest };
  if (probabilityOf(likeliest) >= SURE && missing && canTry(missing.index, trials)) return missing;

  const group = inseparableFrom(likeliest, search, belief);
  const isCornered = sumBy(range(group.first, group.last + 1), probabilityOf) >= SURE && group.last > group.first;
  const planned = steady >= STEADY ? firstOfShortestPlan(belief, trials) : undefined;
  const index = isCornered ? undefined : (planned ?? mostTelling(belief, trials));
  if (index === undefined) return { kind: "hidden", ...group };
  if (index === missing?.index && group.first === group.last && probabilityOf(likeliest) > 0.5) return missing;
  const isRepeat = trials.some((trial) => trial.fresh && trial.index === index);
  return { kind: "probe", index, purpose: isRepeat ? "repeat" : "narrow" };
}

/** Where a search stands, and what to do next. It follows from the trials alone, so any of them can be taken back. */
export function assess(search: Search): Assessment {
  const belief = believe(search);
  const { commits, always, never } = belief;
  const broken = [always, ...commits];
  return {
    probabilities: commits.map(({ probability }) => probability),
    outside: always.probability + never,
    failRate:
      belief.steady >= STEADY
        ? 1
        : sumBy(broken, ({ probability, failRate }) => probability * failRate) / (1 - never) || 0,
    step: nextStep(search, belief),
  };
}
