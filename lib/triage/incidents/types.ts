import type { FailureKind } from "@/lib/parse/failure";
import type { Link } from "../chains/link";
import type { CommitRecord } from "../commit";

/** One signature in one test, or outside any test. Ids depend on arrival order, so nothing is decided by them. */
export interface Key {
  id: number;
  signature: string;
  test: string | null;
  kind: FailureKind;
  message: string;
}

export type Keys = ReadonlyMap<number, Key>;

/** A build, as far as a breakage needs it. */
export interface Sighting {
  id: number;
  number: number;
  /** Null where the branch does not hold its revision. */
  position: number | null;
  /** Its end, in milliseconds. */
  time: number;
  worker: string | null;
  clean: boolean;
}

export interface Outcome extends Sighting {
  green: boolean;
  steps: { name: string; ranToEnd: boolean; keyIds: number[] }[];
}

export interface Run {
  step: string;
  lastPass: Sighting | null;
  firstFailure: Sighting;
  lastFailure: Sighting;
  nextPass: Sighting | null;
  /** The last build since `lastPass` in which the test failed for another cause, before this one appeared. */
  priorFailure: Sighting | null;
  /** The last such build after `lastFailure`. */
  laterFailure: Sighting | null;
  /** The position of each failing build; its time, where it has none. */
  failedAt: number[];
  /** When the latest of them ended, which a rebuild of an old commit makes later than `lastFailure`. */
  latestTime: number;
  workers: string[];
}

/** The failures that began and ended together on one builder. */
export interface NewBreakage extends Run {
  keyIds: number[];
  failedBuildIds: number[];
}

export interface Breakage extends NewBreakage {
  id: number;
  builderId: number;
}

/** How one signature's breakages hang together. Signatures that went the same way share one shape. */
export interface Shape {
  kind: "steady" | "intermittent" | "machine";
  /** The first spell began it. There are more only where its test was disabled in between. */
  spells: Breakage[][];
  /** Breakages that show it but say nothing of its start: without a position, or running on from an earlier cause. */
  carriedIn: Breakage[];
  /** Those that never saw the pass between this cause and its recurrence, and so say nothing of its end. */
  carriedOut: Breakage[];
  /** It had failed shortly before, and no commit explains the passes in between, so they may have been luck. */
  relapse: boolean;
}

/** One signature, from one cause, on all builders. */
export interface Symptom {
  unit: string;
  keyIds: number[];
  shape: Shape;
}

export interface PlacedCommit extends CommitRecord {
  position: number;
}

export interface PlacedLink extends Link {
  fromPosition: number;
  toPosition: number;
}

/** A builder, as it stands now. */
export interface BuilderState {
  id: number;
  /** It is on a staging master, or is tagged silent. */
  unofficial: boolean;
  retired: boolean;
  newest: Outcome | null;
  newestGreen: Outcome | null;
}
