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

/** Breaks come thick and fast, so that they overlap and there are enough to count. No rule was tuned on this seed. */
export const WHOLE_TRIAL: FleetSize = { ...LLVM_SIZE, seed: 2, commits: 27_000, commitsPerBreak: 15 };

export const SHORT_TRIAL: FleetSize = { ...WHOLE_TRIAL, seed: 1, builders: 60, commits: 600, buildsPerCommit: 6 };
