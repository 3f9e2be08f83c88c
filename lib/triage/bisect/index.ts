import { maxBy, range, sumBy } from "es-toolkit";
import { believe, type Belief } from "./belief";
import { canTry, firstOfShortestPlan, mostTelling } from "./choose";
import { BASE, tally, type Search } from "./search";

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

type Probe = Step & { kind: "probe" };
type Group = { first: number; last: number };

/**
 * The trials that are still needed to pin the fault on these commits: a failure at the last, and a pass before the
 * first. Where there is doubt, fresh trials must also have shown both outcomes: a machine that always passes would
 * "verify" the newest commit, and one that always fails the oldest.
 */
function missingProof({ trials, doubt }: Search, { first, last }: Group): Probe[] {
  const at = tally(trials);
  const lacks = (wanted: "fail" | "pass", index: number): boolean =>
    at(index)[wanted] === 0 || (doubt > 0 && !trials.some(({ fresh, outcome }) => fresh && outcome === wanted));
  const missing: Probe[] = [];
  if (lacks("fail", last)) missing.push({ kind: "probe", index: last, purpose: "see-it-fail" });
  if (lacks("pass", first - 1)) missing.push({ kind: "probe", index: first - 1, purpose: "see-parent-pass" });
  return missing;
}

/** The commits around one that no trial can tell from it. */
function inseparableFrom(index: number, { trials }: Search, { commits }: Belief): Group {
  let [first, last] = [index, index];
  while (first > 0 && !canTry(first - 1, trials) && commits[first - 1]?.probability) first--;
  while (!canTry(last, trials) && commits[last + 1]?.probability) last++;
  return { first, last };
}

/** Before giving up, the end of the range that is in doubt is tried: an unlikely culprit may lie just inside it. */
function verdictOutside({ trials }: Search, { commits, always, never }: Belief): Step | undefined {
  if (always.probability >= SURE_OF_NONE) {
    if (tally(trials)(BASE).fail > 0) return { kind: "fails-before-range" };
    if (canTry(BASE, trials)) return { kind: "probe", index: BASE, purpose: "see-parent-pass" };
  }
  if (never >= SURE_OF_NONE) {
    const index = commits.findLastIndex(
      (_, each) => !trials.some((trial) => trial.outcome === "fail" && trial.index < each),
    );
    const hasPassed = trials.some((trial) => trial.fresh && trial.outcome === "pass" && trial.index >= index);
    if (hasPassed) return { kind: "not-reproduced" };
    if (canTry(index, trials)) return { kind: "probe", index, purpose: "see-it-fail" };
  }
  return undefined;
}

function nextStep(search: Search, belief: Belief): Step {
  const { trials } = search;
  const { commits, steady } = belief;
  const outside = verdictOutside(search, belief);
  if (outside) return outside;

  const probabilityOf = (index: number): number => commits[index]?.probability ?? 0;
  const likeliest = maxBy(range(commits.length), probabilityOf) ?? 0;
  const group = inseparableFrom(likeliest, search, belief);
  const missing = missingProof(search, group);
  if (sumBy(range(group.first, group.last + 1), probabilityOf) >= SURE) {
    if (missing.length === 0 && group.first === group.last) return { kind: "verified", index: likeliest };
    return missing.find(({ index }) => canTry(index, trials)) ?? { kind: "hidden", ...group };
  }

  const index = (steady >= STEADY ? firstOfShortestPlan(belief, trials) : undefined) ?? mostTelling(belief, trials);
  if (index === undefined) return { kind: "hidden", ...group };
  const proof = probabilityOf(likeliest) > 0.5 ? missing.find((probe) => probe.index === index) : undefined;
  const isRepeat = trials.some((trial) => trial.fresh && trial.index === index);
  return proof ?? { kind: "probe", index, purpose: isRepeat ? "repeat" : "narrow" };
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
