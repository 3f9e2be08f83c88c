import { z } from "zod";
import { endpoint } from "./endpoint";
import { byId, done, flag, integer, noInput, pageOf, text, timestamp } from "./fields";

export const sourceKindSchema = z.enum(["buildbot", "jenkins", "upload"]);

const optionFields = {
  /** Counted back from the source's newest build. */
  backfillDays: z.number().min(0).max(3650),
  pollSeconds: z.number().min(1).max(86_400),
  /** For one request. */
  timeoutSeconds: z.number().min(0.1).max(600),
  /** The environment variable that holds `user:password`, for a source that cannot be read without. */
  credentialsVariable: z.string().regex(/^BOTSHERIFF_SOURCE_\w+$/, "must start with BOTSHERIFF_SOURCE_"),
};

export const sourceOptionsSchema = z.object({
  backfillDays: optionFields.backfillDays.default(3),
  pollSeconds: optionFields.pollSeconds.default(30),
  timeoutSeconds: optionFields.timeoutSeconds.default(30),
  credentialsVariable: optionFields.credentialsVariable.optional(),
});

export const sourceSchema = z.object({
  id: z.number(),
  name: z.string(),
  kind: sourceKindSchema,
  url: z.string().nullable(),
  repositoryId: z.number(),
  /** Without credentials. */
  repository: z.string(),
  branch: z.string(),
  staging: z.boolean(),
  options: sourceOptionsSchema,
  health: z.enum(["syncing", "ok", "stale"]),
  staleReason: z.string().nullable(),
  /** The last sync that succeeded. */
  syncedAt: timestamp.nullable(),
  nextSyncAt: timestamp.nullable(),
  builders: z.number(),
  progress: z.object({
    /** The share of the backfill window whose builds are listed, from 0 to 1. */
    listed: z.number(),
    /** Builds that were not green, and whose logs are still to be read. */
    unread: z.number(),
    /** Builds whose logs could not be fetched, and will be tried again. */
    retrying: z.number(),
  }),
});

const sourceName = text(100).trim().min(1);

const newSourceSchema = z.object({
  kind: z.enum(["buildbot", "jenkins"]).default("buildbot"),
  /** The address of any of its pages will do. */
  url: text(2000).trim().min(1),
  /** A git URL to mirror, or the path of a checkout on the server. */
  repository: text(2000).trim().min(1),
  /** The default comes from the URL. */
  name: sourceName.optional(),
  /** The default is the repository's own default branch. */
  branch: text(200).trim().min(1).optional(),
  staging: flag.default(false),
  ...sourceOptionsSchema.shape,
});

export type Source = z.infer<typeof sourceSchema>;
export type SourceOptions = z.infer<typeof sourceOptionsSchema>;
export type NewSource = z.infer<typeof newSourceSchema>;

export const listSources = endpoint({
  method: "GET",
  path: "/sources",
  summary: "Every source, with its health and progress",
  role: "reader",
  input: noInput,
  output: pageOf(sourceSchema),
});

export const listPresets = endpoint({
  method: "GET",
  path: "/source-presets",
  summary: "Well-known sources, ready to be added",
  role: "reader",
  input: noInput,
  output: pageOf(z.object({ id: z.string(), title: z.string(), description: z.string(), source: newSourceSchema })),
});

export const checkSource = endpoint({
  method: "POST",
  path: "/source-checks",
  summary: "Check a source's URL and repository without adding it",
  role: "admin",
  input: newSourceSchema,
  output: z.object({ name: z.string(), url: z.string(), branch: z.string(), builders: z.number() }),
});

export const addSource = endpoint({
  method: "POST",
  path: "/sources",
  summary: "Check a source's URL and repository, and start to follow it",
  role: "admin",
  input: newSourceSchema,
  output: sourceSchema,
});

export const updateSource = endpoint({
  method: "PATCH",
  path: "/sources/:id",
  summary: "Change a source's name or settings",
  role: "admin",
  input: z.object({
    id: integer,
    name: sourceName.optional(),
    staging: flag.optional(),
    backfillDays: optionFields.backfillDays.optional(),
    pollSeconds: optionFields.pollSeconds.optional(),
    timeoutSeconds: optionFields.timeoutSeconds.optional(),
    credentialsVariable: optionFields.credentialsVariable.nullable().optional(),
  }),
  output: sourceSchema,
});

export const removeSource = endpoint({
  method: "DELETE",
  path: "/sources/:id",
  summary: "Remove a source with its builders, builds and logs",
  role: "admin",
  input: byId,
  output: done,
});

export const syncSource = endpoint({
  method: "POST",
  path: "/sources/:id/sync",
  summary: "Poll a source now, unless it has asked for a pause",
  role: "triager",
  input: byId,
  output: sourceSchema,
});
