import { z } from "zod";
import type { Failure } from "@/lib/parse/failure";
import type { CommitFacts } from "../commit";

/** Something other than a commit that differs between the last pass and the first failure. */
export const otherChangeSchema = z.object({
  kind: z.enum(["worker", "host-compiler", "cmake-arguments", "checkout"]),
  /** As people read it: "the host compiler changed from GCC 12 to GCC 13". */
  description: z.string(),
});

export const reasonSchema = z.object({
  /** Names and paths stand between backticks. */
  text: z.string(),
  effect: z.enum(["for", "against"]),
});

export const suspectSchema = z.object({ sha: z.string(), probability: z.number(), reasons: z.array(reasonSchema) });

/** The probabilities of `suspects`, `others` and `none` sum to 1. Both lists have the likeliest first. */
export const rankingSchema = z.object({
  suspects: z.array(suspectSchema),
  others: z.array(otherChangeSchema.extend({ probability: z.number() })),
  none: z.number(),
});

export type OtherChange = z.infer<typeof otherChangeSchema>;
export type Reason = z.infer<typeof reasonSchema>;
export type Suspect = z.infer<typeof suspectSchema>;
export type Ranking = z.infer<typeof rankingSchema>;

export interface Evidence {
  failures?: Failure[];
  /** Tool output or test names that are not in `failures`. */
  text?: string;
}

export interface FileDiff {
  path: string;
  /** First and last line of each change, numbered as at the end of the range. Only for files that the evidence names. */
  lines: [number, number][];
  /** Every changed line is blank or a comment. */
  onlyComments: boolean;
}

export interface CommitDiff {
  files: FileDiff[];
  /** The evidence's identifiers that the commit's added or removed lines hold. */
  identifiers: string[];
}

/** What only the repository can tell. */
export interface DiffFacts {
  /** By hash. A commit that is absent is judged without them. */
  commits: Map<string, CommitDiff>;
  /** For a source file, the share of earlier changes to a failing test that changed it too. */
  coChange: Map<string, { test: string; share: number }>;
}

export interface SuspectsQuery {
  evidence: Evidence;
  /** In any order. */
  candidates: CommitFacts[];
  diffs?: DiffFacts;
  /** The top-level folders that every failing builder builds, where that is known. */
  projects?: string[];
  /** Changes that every failing builder underwent. */
  otherChanges?: OtherChange[];
  /** The range comes from the master's change list. */
  mayLackCommits?: boolean;
  /** How many workers began to fail in this range: several rarely break on their own at once. The default is 1. */
  workers?: number;
  /** How many builds have shown the failure. The default is `workers`. */
  failedBuilds?: number;
  /** False only where the cause is known to be among the candidates and other changes. */
  noneOfThese?: boolean;
}
