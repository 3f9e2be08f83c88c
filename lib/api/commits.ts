import { z } from "zod";
import { CHANGE_STATES, LINK_KINDS } from "@/lib/triage/chains/link";
import { changedFileSchema } from "@/lib/triage/commit";
import { BOT_VERDICTS } from "@/lib/triage/commit-verdict";
import { endpoint } from "./endpoint";
import { byId, integer, pageOf, paging, text, timestamp } from "./fields";

const commitMentionSchema = z.object({ sha: z.string(), subject: z.string(), time: timestamp });

export const commitSummarySchema = commitMentionSchema.extend({
  authorName: z.string(),
  authorEmail: z.string(),
  /** On the repository's web site. */
  url: z.string().nullable(),
  pullRequest: z.number().nullable(),
  branchId: z.number(),
  position: z.number(),
  /** What has become of the change by the branch's tip. */
  state: z.enum(CHANGE_STATES),
  /** Its latest revert, and the reland after that. */
  revertedBy: commitMentionSchema.nullable(),
  relandedBy: commitMentionSchema.nullable(),
  /** The hashes of the commits that it reverts. */
  reverts: z.array(z.string()),
});

export const chainSchema = z.object({
  /** Of the change that the chain began with. */
  state: z.enum(CHANGE_STATES),
  /** Oldest first. A commit that nothing refers to is a chain of one. */
  events: z.array(
    z.object({
      role: z.enum(["landed", "follow-up", "revert", "partial-revert", "reland"]),
      commit: commitSummarySchema,
      links: z.array(z.object({ kind: z.enum(LINK_KINDS), sha: z.string(), partial: z.boolean() })),
    }),
  ),
});

const branchSchema = z.object({
  id: z.number(),
  name: z.string(),
  repositoryId: z.number(),
  /** The order is the master's change list, since git does not have the history yet. */
  mayLackCommits: z.boolean(),
});

/** A hash or its start, `#123` or `123`, `r310489`, `D29660`, or the URL of a commit, pull request or review. */
const revision = text(500).trim().min(1);
const byRevision = z.object({ rev: revision, branchId: integer.optional() });

export const listCommits = endpoint({
  method: "GET",
  path: "/commits",
  summary: "Commits, newest first; `author` is an address, a name or part of one",
  role: "reader",
  input: z.object({ author: text(200).trim().optional(), branchId: integer.optional(), ...paging }),
  output: pageOf(commitSummarySchema.extend({ suspectedIn: z.array(z.number()) })),
});

export const getCommit = endpoint({
  method: "GET",
  path: "/commits/:rev",
  summary: "A commit and its chain, by hash, pull request number, rNNN or DNNN",
  role: "reader",
  input: byRevision,
  output: z.object({
    commit: commitSummarySchema.extend({ body: z.string(), files: z.array(changedFileSchema) }),
    branch: branchSchema,
    chain: chainSchema,
    /** Other commits that go by the same number, and this one on other branches. */
    alsoMatches: z.array(commitSummarySchema),
  }),
});

const buildMentionSchema = z.object({ id: z.number(), number: z.number(), revision: z.string().nullable() });

const botFailureSchema = z.object({
  test: z.string().nullable(),
  message: z.string(),
  signature: z.string(),
  incidentId: z.number().nullable(),
});

export { BOT_VERDICTS };

const botStatusSchema = z.object({
  builderId: z.number(),
  name: z.string(),
  online: z.boolean().nullable(),
  /**
   * new-failures: its first build with the commit has failures that the build before lacked; other commits may be why.
   * failed-before: all its failures were there before. unknown: it failed, with no earlier build to compare.
   * building and waiting: still to come.
   */
  verdict: z.enum(BOT_VERDICTS),
  /** The first build that holds the commit, and the last that does not. */
  build: buildMentionSchema.nullable(),
  before: buildMentionSchema.nullable(),
  /** How many commits those two are apart. */
  commitsInBuild: z.number().nullable(),
  /** The first few of each, and how many there are. */
  newFailures: z.array(botFailureSchema),
  newFailureCount: z.number(),
  oldFailures: z.array(botFailureSchema),
  oldFailureCount: z.number(),
});

export const getCommitStatus = endpoint({
  method: "GET",
  path: "/commits/:rev/status",
  summary: "Did this commit break anything? The bots that have built it, those to come, and incidents that suspect it",
  role: "reader",
  input: byRevision,
  output: z.object({
    commit: commitSummarySchema,
    branch: branchSchema,
    /** culprit: verified, confirmed or very likely. pending: nothing against it, with bots still to come. */
    verdict: z.enum(["culprit", "suspect", "pending", "clear"]),
    /** The verdict in a sentence. */
    answer: z.string(),
    /** Likeliest first. */
    incidents: z.array(
      z.object({
        id: z.number(),
        title: z.string(),
        open: z.boolean(),
        probability: z.number(),
        reasons: z.array(z.string()),
      }),
    ),
    /** In the order of BOT_VERDICTS. */
    bots: z.array(botStatusSchema),
  }),
});

export const getBuildRange = endpoint({
  method: "GET",
  path: "/builds/:id/range",
  summary: "The commits after the builder's last green build, up to this build, newest first",
  role: "reader",
  input: byId.extend(paging),
  output: pageOf(commitSummarySchema.extend({ sincePreviousBuild: z.boolean() })).extend({
    /**
     * bounded: it starts after `lastGreen`. open: no earlier green build is known, so the items are just the commits
     * since the previous build. waiting: git is being asked. missing: the branch does not hold the build's revision.
     */
    state: z.enum(["bounded", "open", "waiting", "missing"]),
    lastGreen: buildMentionSchema.nullable(),
    total: z.number(),
    mayLackCommits: z.boolean(),
  }),
});

export const revertEntrySchema = z.object({
  /** The reverted change. Its `state` and `relandedBy` say whether it is back. */
  commit: commitSummarySchema,
  revert: commitSummarySchema,
  partial: z.boolean(),
});

export const listReverts = endpoint({
  method: "GET",
  path: "/reverts",
  summary: "Reverts, newest first; with `since`, what that commit contains that was reverted after it",
  role: "reader",
  input: z.object({ since: revision.optional(), branchId: integer.optional(), ...paging }),
  output: pageOf(revertEntrySchema).extend({
    pinned: commitSummarySchema.nullable(),
    /** On the first page: the latest reverts whose target is not in the stored history, most likely because it is older. */
    unresolved: z.array(commitSummarySchema),
    mayLackCommits: z.boolean(),
  }),
});

export type CommitSummary = z.output<typeof commitSummarySchema>;
export type Chain = z.output<typeof chainSchema>;
export type BotStatus = z.output<typeof botStatusSchema>;
export type RevertEntry = z.output<typeof revertEntrySchema>;
