import { z } from "zod";

export const incidentClassSchema = z.enum(["regression", "intermittent", "flaky", "infrastructure", "stale-build"]);

export const incidentStateSchema = z.enum([
  "failing",
  /** Its fix or revert is in, and some bots have yet to build it. */
  "fix-landed",
  "failing-after-revert",
  /** Its tests now fail for another cause, which hides this one. */
  "masked",
  "ended",
]);

/** `recovered` is the ending of what no commit caused. */
export const endingKindSchema = z.enum(["fixed", "reverted", "test-disabled", "recovered"]);

export const milestoneKindSchema = z.enum([
  "first-failure",
  "outlived-revert",
  "test-disabled",
  "failing-again",
  "fixed",
  "reverted",
  "recovered",
]);

export const actionSchema = z.enum(["revert-now", "bisect-first", "ask-author", "wait", "not-a-commit"]);

export const reasonCodeSchema = z.enum([
  "verified-by-bisection",
  "confirmed-by-person",
  "likely-suspect",
  "seen-repeatedly",
  "still-failing",
  "no-likely-suspect",
  "rival-suspects",
  "open-range",
  "incomplete-range",
  "seen-once",
  "not-in-newest-build",
  "untrusted-builders",
  "intermittent",
  "environment-changed",
  "outlived-revert",
  "exposed-by-enabling",
  "old-change",
  "much-depends-on-it",
  "revert-landed",
  "fix-landed",
  "test-disabled",
  "ended",
  "flaky",
  "infrastructure",
  "stale-build",
  "shared-with-earlier",
]);

export const recommendationSchema = z.object({
  action: actionSchema,
  /** The commit to revert or to ask about, or the revert or fix to wait for. */
  sha: z.string().nullable(),
  reasons: z.array(z.object({ code: reasonCodeSchema, text: z.string() })),
  /** What would change the answer, in sentences. */
  wouldChange: z.array(z.string()),
});

export type IncidentClass = z.infer<typeof incidentClassSchema>;
export type IncidentState = z.infer<typeof incidentStateSchema>;
export type EndingKind = z.infer<typeof endingKindSchema>;
export type Action = z.infer<typeof actionSchema>;
export type ReasonCode = z.infer<typeof reasonCodeSchema>;
export type Recommendation = z.infer<typeof recommendationSchema>;

export const ACTION_LABELS: Record<Action, string> = {
  "revert-now": "Revert now",
  "bisect-first": "Bisect first",
  "ask-author": "Ask the author",
  wait: "Wait",
  "not-a-commit": "Not a commit's fault",
};

export const CLASS_LABELS: Record<IncidentClass, string> = {
  regression: "Regression",
  intermittent: "Intermittent regression",
  flaky: "Flaky",
  infrastructure: "Infrastructure",
  "stale-build": "Stale build folder",
};

/** Whether a commit may be at fault. */
export const isRegression = (kind: IncidentClass): boolean => kind === "regression" || kind === "intermittent";
