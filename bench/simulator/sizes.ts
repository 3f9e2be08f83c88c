import type { FleetSize } from "./simulate";

/** About 500,000 builds and 100,000 failures. */
export const LLVM_SIZE: FleetSize = {
  seed: 1,
  builders: 200,
  commits: 40_000,
  buildsPerCommit: 12.5,
  commitsPerBreak: 200,
  flakyTests: 12,
};

/** Breaks come thick and fast, so that they overlap and there are enough to count. */
export const TRIAL: FleetSize = { ...LLVM_SIZE, commits: 4500, commitsPerBreak: 15 };

/** Six fleets, with seeds that no rule of blame was tuned on. */
export const WHOLE_TRIAL: FleetSize[] = [11, 12, 13, 14, 15, 16].map((seed) => ({ ...TRIAL, seed }));

export const SHORT_TRIAL: FleetSize = { ...TRIAL, builders: 60, commits: 600, buildsPerCommit: 6 };
