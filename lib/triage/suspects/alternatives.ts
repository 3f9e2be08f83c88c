import type { Clues } from "./clues";
import type { OtherChange, SuspectsQuery } from "./types";

/** All of these are odds against "some commit of the range did it", before the commits are looked at. */
const UNSEEN_CAUSE = 0.03;
/** A failure that was seen once may be a flake. */
const ONE_OFF = 0.12;
const MISSING_COMMIT = 0.25;
const BROKEN_MACHINE = 1e6;

/** Beyond so many workers, one more makes an unseen cause no less likely. */
export const MOST_WITNESSES = 6;

const CHANGE_ODDS: Record<OtherChange["kind"], Record<Clues["phase"], number>> = {
  // Builders with several workers change between them all day.
  worker: { configure: 0.3, compile: 0.15, link: 0.15, test: 0.1 },
  "host-compiler": { configure: 3, compile: 5, link: 3, test: 0.5 },
  "cmake-arguments": { configure: 5, compile: 2, link: 3, test: 1 },
  checkout: { configure: 1, compile: 0.3, link: 0.3, test: 0.3 },
};

export interface Alternatives {
  others: { change: OtherChange; odds: number }[];
  none: number;
}

/** The explanations that are not a commit of the range. */
export function alternativesTo(query: SuspectsQuery, { phase }: Clues): Alternatives {
  const {
    evidence,
    candidates,
    otherChanges = [],
    mayLackCommits,
    workers = 1,
    failedBuilds = workers,
    noneOfThese = true,
  } = query;
  const others = otherChanges.map((change) => ({ change, odds: CHANGE_ODDS[change.kind][phase] }));
  if (candidates.length + others.length === 0) return { others, none: 1 };
  if (!noneOfThese) return { others, none: 0 };
  const { failures = [] } = evidence;
  if (failures.length > 0 && failures.every(({ kind }) => kind === "infra")) return { others, none: BROKEN_MACHINE };
  const witnesses = Math.min(Math.max(workers, 1), MOST_WITNESSES);
  const oneOff = failedBuilds > 1 ? 0 : ONE_OFF;
  return { others, none: UNSEEN_CAUSE / witnesses ** 2 + oneOff + (mayLackCommits ? MISSING_COMMIT : 0) };
}
