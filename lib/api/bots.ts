import { z } from "zod";
import { buildSummarySchema, causeSchema } from "./builds";
import { endpoint } from "./endpoint";
import { byId, integer, pageOf, paging, text, timestamp } from "./fields";

export const workerSchema = z.object({
  name: z.string(),
  connected: z.boolean(),
  paused: z.boolean(),
  /** How the worker describes its machine. */
  host: z.string().nullable(),
});

export const botSchema = z.object({
  id: z.number(),
  name: z.string(),
  source: z.object({ id: z.number(), name: z.string(), staging: z.boolean() }),
  tags: z.array(z.string()),
  platform: z.string().nullable(),
  /** Null where the source cannot tell. */
  online: z.boolean().nullable(),
  /** The source no longer runs it. */
  retired: z.boolean(),
  /** Why what is shown may be out of date. */
  staleReason: z.string().nullable(),
  branch: z.string().nullable(),
  /** The result of `latest`. */
  status: z.enum(["red", "green", "unknown"]),
  /** The green or red build that is furthest along the branch. */
  latest: buildSummarySchema.nullable(),
  /** Up to 12, newest first in git's order. */
  recent: z.array(buildSummarySchema),
  lastGreen: buildSummarySchema.nullable(),
  /** How many commits the branch has after `latest`. */
  behindTip: z.number().nullable(),
  /** This and the rest describe `latest` where it is red. */
  cause: causeSchema.nullable(),
  /** A failure is known if it is flaky, or began in an earlier build. Both are 0 until triage has seen the build. */
  failures: z.object({ new: z.number(), known: z.number() }),
  incidentIds: z.array(z.number()),
});

export const botBuildSchema = buildSummarySchema.extend({
  branch: z.string(),
  worker: z.string().nullable(),
  forced: z.boolean(),
  cause: causeSchema.nullable(),
  failureCount: z.number(),
});

const tallyFields = {
  /** Green or red builds. */
  builds: z.number(),
  green: z.number(),
  /** Builds that show a flaky failure. */
  flaky: z.number(),
  /** Of green builds. */
  medianSeconds: z.number().nullable(),
};

const botStatsSchema = z.object({
  greenShare: z.number().nullable(),
  flakeRate: z.number().nullable(),
  ...tallyFields,
  /** UTC days that had builds, oldest first. */
  days: z.array(
    z.object({
      day: z.iso.date(),
      ...tallyFields,
      workers: z.array(z.object({ name: z.string(), builds: z.number(), green: z.number() })),
    }),
  ),
  workers: z.array(z.object({ name: z.string(), ...tallyFields })),
});

export type Worker = z.infer<typeof workerSchema>;
export type Bot = z.infer<typeof botSchema>;
export type BotBuild = z.infer<typeof botBuildSchema>;
export type BotStats = z.infer<typeof botStatsSchema>;

export const listBots = endpoint({
  method: "GET",
  path: "/bots",
  summary: "Builders, red first, with their recent builds and the cause",
  role: "reader",
  input: z.object({
    source: integer.optional(),
    tag: text(200).optional(),
    platform: text(200).optional(),
    status: botSchema.shape.status.optional(),
    limit: integer.min(1).max(2000).default(1000),
    cursor: paging.cursor,
  }),
  output: pageOf(botSchema),
});

export const getBot = endpoint({
  method: "GET",
  path: "/bots/:id",
  summary: "One builder, with its workers",
  role: "reader",
  input: byId,
  output: botSchema.extend({ workers: z.array(workerSchema), syncedAt: timestamp.nullable() }),
});

export const listBotBuilds = endpoint({
  method: "GET",
  path: "/bots/:id/builds",
  summary: "A builder's builds, the last started first",
  role: "reader",
  input: byId.extend(paging),
  output: pageOf(botBuildSchema),
});

export const getBotStats = endpoint({
  method: "GET",
  path: "/bots/:id/stats",
  summary: "A builder's green share, flake rate, build time and workers, in the days up to its last build",
  role: "reader",
  input: byId.extend({ days: integer.min(1).max(90).default(14) }),
  output: botStatsSchema,
});
