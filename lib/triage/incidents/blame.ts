import { sumBy } from "es-toolkit";
import { shortSha } from "../commit";
import type { Ranking, Reason } from "../suspects";
import { MOST_WITNESSES } from "../suspects/alternatives";
import type { Closing, Range } from "./ranges";
import type { Breakage, PlacedCommit, PlacedLink } from "./types";

/** An innocent commit is reverted within a given stretch of this many commits about once in 17 times. */
const REVERT_STRETCH = 30;
const REVERT_EVIDENCE = 17;
const FOLLOW_UP_EVIDENCE = 20;
/** A commit from before the test changed its way of failing is the cause only if the other failure hid it. */
const HIDDEN_CAUSE = 0.25;
/** Where the evidence is of a kind that misleads, no commit gets more than this. */
const DOUBTFUL = 0.8;
const ONLY_EXPOSES = 0.3;
const ANY_WITNESSES = 3;
const STEADY_RUN = 2;

/** What the history says of a range, beyond what its commits look like. */
export interface Circumstances {
  range: Range;
  commits: PlacedCommit[];
  /** Those whose target is in the range. */
  links: PlacedLink[];
  /** The positions of all failing builds. */
  failedAt: number[];
  closing: Closing | null;
  /** The position at which the test last failed for another cause. */
  changedAfter: number | null;
  /** The commits that enable a failing test. */
  enablers: string[];
  /** For an intermittent failure, what the passes leave of a position's likelihood. */
  weightAt?: (position: number) => number;
}

const wholeReverts = ({ links }: Pick<Circumstances, "links">): PlacedLink[] =>
  links.filter(({ kind, partial }) => kind === "reverts" && !partial);

/** Changes that were both made and taken back before the first failure, and the reverts that did only that. */
export function undoneInRange({ range, links }: Pick<Circumstances, "range" | "links">): string[] {
  const undone = wholeReverts({ links }).filter(({ fromPosition }) => fromPosition <= range.upTo);
  const relands = new Set(links.filter(({ kind }) => kind === "relands").map(({ from }) => from));
  return undone.flatMap(({ from, to }) => [from, to]).filter((sha) => !relands.has(sha));
}

/** The reverts after which it was seen failing, while the change had not come back. */
export function outlivedReverts({
  range,
  links,
  failedAt,
}: Pick<Circumstances, "range" | "links" | "failedAt">): PlacedLink[] {
  return wholeReverts({ links }).filter((revert) => {
    const back = links.find(
      ({ kind, to, fromPosition }) => kind === "relands" && to === revert.to && fromPosition > revert.fromPosition,
    );
    const gone = (position: number): boolean =>
      position >= revert.fromPosition && position < (back?.fromPosition ?? Infinity);
    return revert.fromPosition > range.upTo && failedAt.some(gone);
  });
}

/** Reverts or follow-ups that landed after the last failure, and by the first pass if there is one. */
export function landedAtEnd(links: PlacedLink[], closing: Closing | null, kind: PlacedLink["kind"]): PlacedLink[] {
  return links.filter(
    (link) =>
      link.kind === kind &&
      closing !== null &&
      link.fromPosition > closing.after &&
      link.fromPosition <= (closing.upTo ?? Infinity),
  );
}

/** The follow-up that came just as the test changed its way of failing, and the change that its chain began with. */
export function changingFollowUp({ links, range, changedAfter }: Circumstances): { sha: string; root: string } | null {
  const follows = links.filter(({ kind }) => kind === "follows");
  const link = follows.findLast(
    ({ fromPosition, toPosition }) =>
      changedAfter !== null && toPosition <= changedAfter && fromPosition > changedAfter && fromPosition <= range.upTo,
  );
  const rootOf = (sha: string): string => {
    const earlier = follows.find(({ from }) => from === sha);
    return earlier ? rootOf(earlier.to) : sha;
  };
  return link ? { sha: link.from, root: rootOf(link.to) } : null;
}

/** How many workers vouch for a range. Past the first few, only those that show it is no matter of luck. */
export function witnessesOf(onsets: Breakage[], deterministic: boolean): number {
  const workers = (some: Breakage[]): number =>
    new Set(some.map(({ builderId, firstFailure }) => firstFailure.worker ?? builderId)).size;
  const steady = onsets.filter(({ failedAt }) => deterministic || failedAt.length >= STEADY_RUN);
  return Math.max(Math.min(workers(onsets), ANY_WITNESSES), Math.min(workers(steady), MOST_WITNESSES));
}

interface Adjustment {
  factor: number;
  reason?: Reason;
}

function adjustmentsFor({ sha, position }: PlacedCommit, circumstances: Circumstances): Adjustment[] {
  const { links, closing, changedAfter, weightAt } = circumstances;
  const adjustments: Adjustment[] = [{ factor: weightAt?.(position) ?? 1 }];
  const add = (factor: number, text: string): number =>
    adjustments.push({ factor, reason: { text, effect: factor > 1 ? "for" : "against" } });
  const revert = landedAtEnd(links, closing, "reverts").find(({ to }) => to === sha);
  if (revert && closing && closing.upTo !== null) {
    const narrowness = REVERT_STRETCH / Math.min(closing.upTo - closing.after, REVERT_STRETCH);
    add(REVERT_EVIDENCE * narrowness, `it stopped failing with the revert \`${shortSha(revert.from)}\``);
  }
  if (changedAfter !== null && position <= changedAfter) add(HIDDEN_CAUSE, "the test first failed in another way");
  if (changingFollowUp(circumstances)?.sha === sha)
    add(FOLLOW_UP_EVIDENCE, "a follow-up, after which the failure changed");
  return adjustments;
}

/** Weighs a ranking by what happened around the range. What is taken from a commit goes to "none of these". */
export function weigh(ranking: Ranking, circumstances: Circumstances, doubtful: boolean): Ranking {
  const commits = new Map(circumstances.commits.map((commit) => [commit.sha, commit]));
  const weighed = ranking.suspects.map(({ sha, probability, reasons }) => {
    const commit = commits.get(sha);
    const adjustments = commit ? adjustmentsFor(commit, circumstances) : [];
    return {
      sha,
      odds: adjustments.reduce((odds, { factor }) => odds * factor, probability),
      reasons: [...adjustments.flatMap(({ reason }) => reason ?? []), ...reasons],
    };
  });
  const total = sumBy(weighed, ({ odds }) => odds) + ranking.none + sumBy(ranking.others, (one) => one.probability);
  const hidden = circumstances.changedAfter !== null && !changingFollowUp(circumstances);
  const ceiling = doubtful || hidden ? DOUBTFUL : 1;
  const suspects = weighed
    .map(({ sha, odds, reasons }) => {
      if (!circumstances.enablers.includes(sha)) return { sha, probability: Math.min(odds / total, ceiling), reasons };
      const exposes: Reason = { text: "enables the test, which may only expose an older fault", effect: "against" };
      return { sha, probability: Math.min(odds / total, ONLY_EXPOSES), reasons: [exposes, ...reasons] };
    })
    .sort((a, b) => b.probability - a.probability || a.sha.localeCompare(b.sha));
  const others = ranking.others.map((other) => ({ ...other, probability: other.probability / total }));
  return { suspects, others, none: Math.max(0, 1 - sumBy([...suspects, ...others], (one) => one.probability)) };
}
