import { z } from "zod";
import { endpoint } from "./endpoint";
import { byId, done, integer, pageOf, paging, text, timestamp } from "./fields";

/** Marked by hand, run by `botsheriff bisect`, or forced on the master. */
export const bisectionModeSchema = z.enum(["manual", "local", "forced"]);
export const bisectionStateSchema = z.enum(["running", "verified", "inconclusive", "cancelled"]);
/** `skip`: it did not build, or failed in another way. */
export const probeOutcomeSchema = z.enum(["fail", "pass", "skip"]);

/** What a commit does to the failing test, which did not run before it. */
export const testEffectSchema = z.enum(["adds", "enables"]).nullable();

export const probeSchema = z.object({
  id: z.number(),
  sha: z.string(),
  origin: z.enum(["fleet", "manual", "local", "forced"]),
  /** Null while a forced build is awaited. */
  outcome: probeOutcomeSchema.nullable(),
  note: z.string().nullable(),
  actor: z.string().nullable(),
  buildId: z.number().nullable(),
  undone: z.boolean(),
  createdAt: timestamp,
});

export const bisectionSummarySchema = z.object({
  id: z.number(),
  incidentId: z.number(),
  mode: bisectionModeSchema,
  state: bisectionStateSchema,
  /** The hash, once verified. */
  culprit: z.string().nullable(),
  startedBy: z.string(),
  createdAt: timestamp,
});

export const bisectionSchema = bisectionSummarySchema.extend({
  /** Where the search stands, in one sentence. */
  summary: z.string(),
  /** Whose build a probe repeats. */
  builder: z.object({ id: z.number(), name: z.string() }).nullable(),
  /** How often a broken commit is thought to fail: 1 for a steady failure. */
  failRate: z.number(),
  /** The last pass, which comes before the first of `commits`. */
  base: z.string(),
  /** Oldest first. `prior` is the probability before any probe. */
  commits: z.array(
    z.object({
      sha: z.string(),
      subject: z.string(),
      test: testEffectSchema,
      prior: z.number(),
      probability: z.number(),
      failed: z.number(),
      passed: z.number(),
      skipped: z.number(),
    }),
  ),
  /** The probability that the cause is not in the range. */
  outside: z.number(),
  /** What to try now. `command` builds and tests that commit, where a recipe is known. */
  next: z.object({ sha: z.string(), subject: z.string(), why: z.string(), command: z.string() }).nullable(),
  /** Oldest first. */
  probes: z.array(probeSchema),
  /** Of forced builds. */
  budget: z.object({ used: z.number(), limit: z.number() }).nullable(),
  /** Why forcing does not go on. Marks by hand still count. */
  error: z.string().nullable(),
});

export type BisectionMode = z.infer<typeof bisectionModeSchema>;
export type BisectionSummary = z.output<typeof bisectionSummarySchema>;
export type Bisection = z.output<typeof bisectionSchema>;
export type Probe = z.output<typeof probeSchema>;

export const listBisections = endpoint({
  method: "GET",
  path: "/incidents/:id/bisections",
  summary: "An incident's bisections, newest first, and how one can be started",
  role: "reader",
  input: byId.extend(paging),
  output: pageOf(bisectionSummarySchema).extend({
    /** Why none can be started, if so. */
    refusal: z.string().nullable(),
    /** The failing builders, quickest first. `budget` is null where builds cannot be forced. */
    builders: z.array(z.object({ id: z.number(), name: z.string(), budget: z.number().nullable() })),
  }),
});

export const startBisection = endpoint({
  method: "POST",
  path: "/incidents/:id/bisections",
  summary: "Start bisecting an incident's range, or go on in this mode with the bisection that is running",
  role: "triager",
  input: byId.extend({
    mode: bisectionModeSchema.default("manual"),
    builderId: integer.optional(),
    /** At most the source's budget, which is the default. */
    budget: integer.min(1).optional(),
  }),
  output: bisectionSchema,
});

export const getBisection = endpoint({
  method: "GET",
  path: "/bisections/:id",
  summary: "A bisection: its probabilities, probes and next commit",
  role: "reader",
  input: byId,
  output: bisectionSchema,
});

export const markProbe = endpoint({
  method: "POST",
  path: "/bisections/:id/probes",
  summary: "Record that a commit failed, passed or could not be tested",
  role: "triager",
  input: byId.extend({
    sha: z.string().regex(/^[\da-f]{4,64}$/i, "must be a commit's hash"),
    outcome: probeOutcomeSchema,
    origin: z.enum(["manual", "local"]).default("manual"),
    note: text(500).optional(),
  }),
  output: bisectionSchema,
});

export const undoProbe = endpoint({
  method: "DELETE",
  path: "/bisections/:id/probes/:probeId",
  summary: "Stop counting a probe",
  role: "triager",
  input: byId.extend({ probeId: integer }),
  output: bisectionSchema,
});

export const cancelBisection = endpoint({
  method: "POST",
  path: "/bisections/:id/cancel",
  summary: "Stop a bisection, and withdraw its result",
  role: "triager",
  input: byId,
  output: bisectionSchema,
});

/** The credentials are not part of it: they are in the server's environment. */
export const forcingSchema = z.object({
  /** The most builds that one bisection may force. */
  budget: integer.min(1).max(200),
  /** The force scheduler. The default is the first that offers the builder. */
  scheduler: text(200).min(1).optional(),
});

export const getForcing = endpoint({
  method: "GET",
  path: "/sources/:id/forcing",
  summary: "Whether bisections may force builds on a Buildbot master",
  role: "reader",
  input: byId,
  output: z.object({ forcing: forcingSchema.nullable() }),
});

export const allowForcing = endpoint({
  method: "PUT",
  path: "/sources/:id/forcing",
  summary: "Let bisections force builds on a Buildbot master",
  role: "admin",
  input: byId.extend(forcingSchema.shape),
  output: done,
});

export const forbidForcing = endpoint({
  method: "DELETE",
  path: "/sources/:id/forcing",
  summary: "Stop bisections from forcing builds on a Buildbot master",
  role: "admin",
  input: byId,
  output: done,
});
