import { z } from "zod";
import { failureSchema } from "@/lib/parse/failure";
import { stepCommandSchema } from "@/lib/sources/step-command";
import { endpoint } from "./endpoint";
import { byId, pageOf, paging, timestamp } from "./fields";

export const buildResultSchema = z.enum([
  "success",
  "warnings",
  "failure",
  "skipped",
  "exception",
  "retry",
  "cancelled",
]);

export type BuildResult = z.infer<typeof buildResultSchema>;

export const isGreen = (result: BuildResult | null): boolean => result === "success" || result === "warnings";
/** The other results say nothing of the code, so they leave a bot as it was. */
export const isRed = (result: BuildResult | null): boolean => result === "failure" || result === "exception";

export const buildSummarySchema = z.object({
  id: z.number(),
  number: z.number(),
  /** Null while it runs. */
  result: buildResultSchema.nullable(),
  revision: z.string().nullable(),
  startedAt: timestamp,
  finishedAt: timestamp.nullable(),
});

/** A build's first failure in one line or, where it has none, what its source says. */
export const causeSchema = z.object({
  kind: failureSchema.shape.kind.nullable(),
  test: z.string().nullable(),
  message: z.string(),
});

export const stepSchema = z.object({
  number: z.number(),
  name: z.string(),
  result: buildResultSchema.nullable(),
  /** Only then did the tests that it does not name pass. */
  ranToEnd: z.boolean(),
  summary: z.string(),
  startedAt: timestamp.nullable(),
  finishedAt: timestamp.nullable(),
  command: stepCommandSchema.nullable(),
  /** For a sub-step of an annotated script: the number of the script's step, whose log holds its lines. */
  parent: z.number().nullable(),
  /** `line` is where the step begins in the log. */
  logs: z.array(
    z.object({ id: z.number(), name: z.string(), lineCount: z.number(), pruned: z.boolean(), line: z.number() }),
  ),
});

const buildFailureSchema = failureSchema.extend({
  id: z.number(),
  step: z.string(),
  logId: z.number().nullable(),
  incidentId: z.number().nullable(),
});

const neighbourSchema = buildSummarySchema.nullable();

export const buildSchema = buildSummarySchema.extend({
  bot: z.object({ id: z.number(), name: z.string() }),
  source: z.object({ id: z.number(), name: z.string() }),
  branch: z.string(),
  /** Where people browse the repository. */
  repositoryUrl: z.string().nullable(),
  /** Its page at the source. */
  url: z.string().nullable(),
  /** Steps and failures are complete once it is `ready`. Green builds have none. */
  state: z.enum(["running", "listed", "fetched", "ready"]),
  summary: z.string(),
  /** Why its steps or logs could not be read. */
  error: z.string().nullable(),
  worker: z.string().nullable(),
  forced: z.boolean(),
  properties: z.record(z.string(), z.string()),
  steps: z.array(stepSchema),
  /** The first 200; `listBuildFailures` gives them all. */
  failures: z.array(buildFailureSchema),
  failureCount: z.number(),
  /** Failures that the parser counted but did not keep. */
  cappedFailures: z.number(),
  /** On the same bot, by start time. */
  previous: neighbourSchema,
  next: neighbourSchema,
});

export type BuildSummary = z.infer<typeof buildSummarySchema>;
export type Cause = z.infer<typeof causeSchema>;
export type Build = z.infer<typeof buildSchema>;
export type BuildStep = z.infer<typeof stepSchema>;
export type BuildFailure = z.infer<typeof buildFailureSchema>;

export const getBuild = endpoint({
  method: "GET",
  path: "/builds/:id",
  summary: "A build with its steps, logs and failures",
  role: "reader",
  input: byId,
  output: buildSchema,
});

export const listBuildFailures = endpoint({
  method: "GET",
  path: "/builds/:id/failures",
  summary: "A build's failures, in the order of its logs",
  role: "reader",
  input: byId.extend(paging),
  output: pageOf(buildFailureSchema),
});
