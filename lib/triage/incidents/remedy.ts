import type { Ranking } from "../suspects";
import type { EndingKind } from "../verdict";
import { landedAtEnd } from "./blame";
import type { Closing } from "./ranges";
import { disabling } from "./switches";
import type { PlacedCommit, PlacedLink } from "./types";

/** A revert of so likely a suspect is taken to be meant for this failure. */
const MEANT = 0.25;
const LIKELY = 0.5;

export interface Remedy {
  kind: EndingKind;
  sha: string | null;
  /** What ties the commit to the failure: a link or a change to its test; what it changes; or only when it landed. */
  basis: "link" | "content" | "timing";
}

export interface Aftermath {
  closing: Closing;
  /** The commits of `closing`; none while no pass bounds it. */
  commits: PlacedCommit[];
  /** The links that they, or with no pass yet any later commits, make. */
  links: PlacedLink[];
  suspect: { sha: string; probability: number } | undefined;
  /** Those that failed last, where disabling them would hide the failure. */
  tests: string[];
}

/** What the commits after the last failure plainly did about it. */
export function evidentRemedy({ closing, commits, links, suspect, tests }: Aftermath): Remedy | null {
  const aimed = (kind: PlacedLink["kind"], least: number): string | undefined =>
    landedAtEnd(links, closing, kind).findLast(({ to }) => to === suspect?.sha && suspect.probability >= least)?.from;
  const revert = aimed("reverts", MEANT);
  if (revert) return { kind: "reverted", sha: revert, basis: "link" };
  const disabler = disabling(commits, tests);
  if (disabler) return { kind: "test-disabled", sha: disabler.sha, basis: "link" };
  const followUp = aimed("follows", closing.upTo === null ? LIKELY : MEANT);
  return followUp ? { kind: "fixed", sha: followUp, basis: "link" } : null;
}

/** Failing that, the only commit before the pass, or the one that the failure's own evidence points at. */
export function likelyRemedy({ commits, links }: Aftermath, ranking: Ranking): Remedy {
  const [top] = ranking.suspects;
  const pointedAt = top && top.probability >= LIKELY && top.reasons.some(({ effect }) => effect === "for");
  const sha = commits.length === 1 || pointedAt ? (top?.sha ?? null) : null;
  const isRevert = links.some(({ kind, from }) => kind === "reverts" && from === sha);
  return { kind: isRevert ? "reverted" : "fixed", sha, basis: pointedAt ? "content" : "timing" };
}
