import { z } from "zod";
import { failureKindSchema, failureSchema } from "@/lib/parse/failure";
import { rankingSchema, suspectSchema } from "../suspects/types";
import { milestoneKindSchema, recommendationSchema } from "../verdict";

const buildSchema = z.object({ id: z.number(), number: z.number() });

export const markSchema = z.enum(["verified", "confirmed", "cleared", "outlived"]);

export const signatureSummarySchema = z.object({
  signature: z.string(),
  kind: failureKindSchema,
  message: z.string(),
  testCount: z.number(),
  builderCount: z.number(),
  buildId: z.number(),
});

export const botSchema = z.object({
  builderId: z.number(),
  /** `waiting`: it has not built the fix yet. `masked`: its newest build could not tell. */
  state: z.enum(["failing", "waiting", "masked", "passed"]),
  testCount: z.number(),
  failureCount: z.number(),
  lastPass: buildSchema.nullable(),
  firstFailure: buildSchema,
  lastFailure: buildSchema,
  nextPass: buildSchema.nullable(),
});

const milestoneSchema = z.object({
  kind: milestoneKindSchema,
  text: z.string(),
  sha: z.string().nullable(),
  at: z.number(),
});

/** What an incident's page shows beyond its row in the list. It outlives the builds that it came from. */
export const detailsSchema = z.object({
  failure: failureSchema,
  evidence: z.object({
    builderId: z.number(),
    build: buildSchema,
    step: z.string(),
    failureId: z.number(),
    logId: z.number().nullable(),
  }),
  classReasons: z.array(z.string()),
  signatureCount: z.number(),
  signatures: z.array(signatureSummarySchema),
  bots: z.array(botSchema),
  range: z.object({
    lastPass: z.string().nullable(),
    firstFailure: z.string().nullable(),
    mayLackCommits: z.boolean(),
  }),
  /** The positions of its first and last failure, and of the pass after that. */
  span: z.object({ first: z.number(), last: z.number(), passed: z.number().nullable() }).nullable(),
  suspects: z.array(suspectSchema.extend({ mark: markSchema.nullable() })),
  noneOfThese: z.number(),
  otherChanges: rankingSchema.shape.others,
  recommendation: recommendationSchema,
  milestones: z.array(milestoneSchema),
  /** Builds in which its test failed for another cause, just before it and since. */
  priorBuildId: z.number().nullable(),
  laterBuildId: z.number().nullable(),
});

export type Details = z.infer<typeof detailsSchema>;
export type Bot = z.infer<typeof botSchema>;
export type Milestone = z.infer<typeof milestoneSchema>;
