import { z } from "zod";
import { failureKindSchema, failureSchema } from "@/lib/parse/failure";
import { botSchema, markSchema, signatureSummarySchema } from "@/lib/triage/incidents/details";
import { rankingSchema, reasonSchema } from "@/lib/triage/suspects/types";
import {
  actionSchema,
  endingKindSchema,
  incidentClassSchema,
  incidentStateSchema,
  milestoneKindSchema,
  recommendationSchema,
} from "@/lib/triage/verdict";
import { commitSummarySchema } from "./commits";
import { endpoint } from "./endpoint";
import { byId, flag, integer, pageOf, paging, text, timestamp } from "./fields";

export const INCIDENT_TABS = ["open", "flaky", "infrastructure", "ended"] as const;
export const incidentTabSchema = z.enum(INCIDENT_TABS);

const builderRefSchema = z.object({ id: z.number(), name: z.string() });
const buildRefSchema = z.object({ id: z.number(), number: z.number(), revision: z.string().nullable() });

export const incidentSummarySchema = z.object({
  id: z.number(),
  tab: incidentTabSchema,
  class: incidentClassSchema,
  state: incidentStateSchema,
  /** The state in words: "Fix landed, waiting for 3 slow bots", "Still failing after the revert". */
  status: z.string(),
  branch: z.string(),
  /** The most telling failure, in the tool's own words. */
  cause: z.object({
    kind: failureKindSchema,
    message: z.string(),
    test: z.string().nullable(),
    blameFrame: z.string().nullable(),
  }),
  testCount: z.number(),
  builderCount: z.number(),
  /** Those of `builderCount` on which it has not passed since. */
  failingBuilderCount: z.number(),
  /** The first five, failing ones first. */
  builders: z.array(builderRefSchema),
  /** What the failing bots share and the passing ones lack: "only Darwin". */
  only: z.array(z.string()),
  /** Null where nobody is blamed. */
  topSuspect: z.object({ commit: commitSummarySchema, probability: z.number() }).nullable(),
  nextStep: actionSchema,
  ending: z.object({ kind: endingKindSchema, commit: commitSummarySchema.nullable() }).nullable(),
  owner: z.string().nullable(),
  bugUrl: z.string().nullable(),
  /** Null once it has run out. Snoozed incidents sort last. */
  snoozedUntil: timestamp.nullable(),
  /** When its first failing build finished. */
  openedAt: timestamp,
  lastSeenAt: timestamp,
  endedAt: timestamp.nullable(),
  /** When triage first had it: compare with the last visit to see what is new. */
  createdAt: timestamp,
  /** When its class, state, top suspect, next step, bots or decisions last changed. */
  changedAt: timestamp,
});

export const suspectSchema = z.object({
  commit: commitSummarySchema,
  probability: z.number(),
  reasons: z.array(reasonSchema),
  /** `verified` by a bisection; `confirmed` or `cleared` by a person; `outlived`: reverted, and the failure stayed. */
  mark: markSchema.nullable(),
});

export const incidentBotSchema = botSchema.omit({ builderId: true }).extend({
  builder: builderRefSchema,
  lastPass: buildRefSchema.nullable(),
  firstFailure: buildRefSchema,
  lastFailure: buildRefSchema,
  nextPass: buildRefSchema.nullable(),
});

export const decisionInputSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("claim"), owner: text(100).trim().min(1).optional() }),
  z.object({ kind: z.literal("note"), text: text(10_000).trim().min(1) }),
  z.object({ kind: z.literal("snooze"), until: z.iso.datetime({ offset: true }) }),
  z.object({ kind: z.literal("link-bug"), url: z.url({ protocol: /^https?$/ }).pipe(text(2000)) }),
  z.object({ kind: z.literal("mark-flaky") }),
  z.object({ kind: z.literal("confirm-suspect"), sha: text(64) }),
  z.object({ kind: z.literal("clear-suspect"), sha: text(64) }),
  /** This incident joins the other, and its id redirects there. */
  z.object({ kind: z.literal("merge"), into: integer }),
  /** The failures with these signatures, or of these tests, or on these builders become an incident of their own. */
  z.object({
    kind: z.literal("split"),
    signatures: z.array(text(500)).max(5000).default([]),
    tests: z.array(text(2000)).max(5000).default([]),
    builderIds: z.array(integer).max(1000).default([]),
  }),
]);

export const decisionSchema = z.object({
  id: z.number(),
  kind: z.enum(decisionInputSchema.options.map((option) => option.shape.kind.value)),
  actor: z.string(),
  at: timestamp,
  /** In words, to follow the actor's name: "claimed it", "cleared 1a2b3c4d5e". */
  summary: z.string(),
  /** The text of a note. */
  note: z.string().nullable(),
  undone: z.object({ actor: z.string(), at: timestamp }).nullable(),
});

export const incidentSchema = incidentSummarySchema.extend({
  branchId: z.number(),
  repositoryId: z.number(),
  /** Where people browse the repository. */
  webUrl: z.string().nullable(),
  /** Its builds were pruned, so it no longer changes. */
  frozen: z.boolean(),
  failure: failureSchema,
  /** Where `failure` was seen. `logId` is null if the log is gone. */
  evidence: z.object({
    builder: builderRefSchema,
    build: buildRefSchema,
    step: z.string(),
    failureId: z.number(),
    logId: z.number().nullable(),
  }),
  /** Why it has its class. */
  classReasons: z.array(z.string()),
  signatureCount: z.number(),
  /** The first twenty, that of `failure` first. */
  signatures: z.array(signatureSummarySchema),
  bots: z.array(incidentBotSchema),
  /** After `lastPass`, up to and with `firstFailure`. With no `lastPass` it is open, and nobody is blamed. */
  range: z.object({
    lastPass: commitSummarySchema.nullable(),
    firstFailure: commitSummarySchema.nullable(),
    size: z.number().nullable(),
    /** It comes from the master's change list, which may lack commits. */
    mayLackCommits: z.boolean(),
  }),
  /** Likeliest first; at most 50, and those that were marked. */
  suspects: z.array(suspectSchema),
  /** The probability that the cause is neither among `suspects` nor among `otherChanges`. */
  noneOfThese: z.number(),
  /** Suspects that are not commits: a worker, host compiler, cmake argument or checkout that changed in the range. */
  otherChanges: rankingSchema.shape.others,
  recommendation: recommendationSchema,
  /** The commit whose chain tells this incident's story; linked incidents share it. */
  chainSha: z.string().nullable(),
  links: z.array(
    z.object({
      /** This one is a `recurrence-of` or `changed-from` the other; or it `recurred-as` or `changed-into` it. */
      kind: z.enum(["recurrence-of", "recurred-as", "changed-from", "changed-into"]),
      id: z.number(),
      message: z.string(),
      status: z.string(),
    }),
  ),
  /** What the builds and commits say happened, oldest first. */
  milestones: z.array(
    z.object({ kind: milestoneKindSchema, text: z.string(), commit: commitSummarySchema.nullable(), at: timestamp }),
  ),
  /** What people did, oldest first. */
  decisions: z.array(decisionSchema),
});

export const listIncidents = endpoint({
  method: "GET",
  path: "/incidents",
  summary: "Incidents, worst first; ended ones newest first",
  role: "reader",
  input: z.object({
    ...paging,
    tab: z.enum([...INCIDENT_TABS, "all"]).default("open"),
    /** Part of the cause's message, test or frame. */
    q: text(200).optional(),
    builderId: integer.optional(),
    sourceId: integer.optional(),
    branch: text(200).optional(),
    owner: text(100).optional(),
    unclaimed: flag.optional(),
    snoozed: flag.optional(),
    /** Part of the top suspect's author's name or address. */
    author: text(200).optional(),
    nextStep: actionSchema.optional(),
    test: text(2000).optional(),
    signature: text(500).optional(),
  }),
  /** `counts` follow the filters, and stop at 1,000. */
  output: pageOf(incidentSummarySchema).extend({ counts: z.record(incidentTabSchema, z.number()) }),
});

export const getIncident = endpoint({
  method: "GET",
  path: "/incidents/:id",
  summary: "One incident. The id of a merged one gives the incident that it joined, under that one's id",
  role: "reader",
  input: byId,
  output: incidentSchema,
});

export const listIncidentTests = endpoint({
  method: "GET",
  path: "/incidents/:id/tests",
  summary: "An incident's tests, by name",
  role: "reader",
  input: byId.extend({ ...paging, cursor: text(3000).optional(), q: text(200).optional() }),
  output: pageOf(
    z.object({
      test: z.string(),
      signature: z.string(),
      kind: failureKindSchema,
      message: z.string(),
      builderCount: z.number(),
      failing: z.boolean(),
      /** A build in which it failed. */
      buildId: z.number(),
    }),
  ),
});

export const getIncidentGrid = endpoint({
  method: "GET",
  path: "/incidents/:id/grid",
  summary: "What each builder saw of an incident at each commit around its range and its ending",
  role: "reader",
  input: byId,
  output: z.object({
    /** Oldest first, at most 120. `skippedBefore` counts the commits left out before one. */
    commits: z.array(z.object({ commit: commitSummarySchema, inRange: z.boolean(), skippedBefore: z.number() })),
    /** Builders that show the failure come first. A commit that a builder did not build has no cell. */
    rows: z.array(
      z.object({
        builder: builderRefSchema,
        affected: z.boolean(),
        cells: z.array(
          z.object({
            /** An index into `commits`. */
            column: z.number(),
            outcome: z.enum(["pass", "fail", "unknown"]),
            buildId: z.number(),
          }),
        ),
      }),
    ),
    /** Builders left out of `rows`. */
    moreBuilders: z.number(),
  }),
});

export const decide = endpoint({
  method: "POST",
  path: "/incidents/:id/decisions",
  summary: "Claim, note, snooze, link a bug, mark flaky, confirm or clear a suspect, merge or split",
  role: "triager",
  input: byId.extend({ decision: decisionInputSchema }),
  /** `incidentId` is where to look next: the incident merged into or split off, or else this one. */
  output: z.object({ decisionId: z.number(), incidentId: z.number() }),
});

export const undoDecision = endpoint({
  method: "DELETE",
  path: "/decisions/:id",
  summary: "Undo a decision. It stays in the history",
  role: "triager",
  input: byId,
  output: z.object({ incidentId: z.number() }),
});

export const rebuildIncidents = endpoint({
  method: "POST",
  path: "/incidents/rebuild",
  summary: "Derive all incidents again in the background, keeping ids and decisions and notifying nobody",
  role: "admin",
  input: z.object({}),
  output: z.object({ branches: z.number() }),
});

export type IncidentTab = z.infer<typeof incidentTabSchema>;
export type IncidentSummary = z.infer<typeof incidentSummarySchema>;
export type Incident = z.infer<typeof incidentSchema>;
export type IncidentBot = z.infer<typeof incidentBotSchema>;
export type Suspect = z.infer<typeof suspectSchema>;
export type Decision = z.infer<typeof decisionSchema>;
export type DecisionInput = z.infer<typeof decisionInputSchema>;
