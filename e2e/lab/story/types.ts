import type { FailureKind } from "@/lib/parse/failure";

export const BUILDERS = {
  asserts: "toy-x86_64-linux-asserts",
  sanitizer: "toy-x86_64-linux-asan-ubsan",
  release: "toy-x86_64-linux-release",
  slow: "toy-x86_64-linux-expensive-checks",
} as const;

export type BuilderKey = keyof typeof BUILDERS;

/** Replaces `from`, which the file holds once. Without `from`, it appends. Paths are below toy/. */
export interface Edit {
  file: string;
  from?: string;
  to: string;
}

export interface Change {
  /** What the truth, and `{id}` (its hash) or `{#id}` (its pull request) in a later message, call it. */
  id?: string;
  subject: string;
  body?: string;
  edits: Edit[];
}

export interface Push {
  changes: Change[];
  /** The slow builder ends its build, and starts on everything that has come since. */
  slow?: boolean;
  /** The release bot's machine is busy during its first build, which the flaky test cannot bear. */
  busy?: "once" | "then rebuilt";
  /** Builders whose hash seed exposes the intermittent regression. */
  unlucky?: BuilderKey[];
  loseWorker?: BuilderKey;
}

/** One scripted cause. Commits are named by id in the story, and by hash once it has been played. */
export interface Break {
  kind: FailureKind;
  /** Empty where nothing gets as far as a test. */
  tests: string[];
  builders: BuilderKey[];
  culprit: string;
  followUps: string[];
  intermittent?: boolean;
  ending?: { as: "fixed" | "reverted"; by: string };
}
