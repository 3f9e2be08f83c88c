import { z } from "zod";
import { commitSummarySchema } from "./commits";
import { endpoint } from "./endpoint";
import { byId, noInput, pageOf, text, timestamp } from "./fields";

/** The commit to revert; the default is the incident's culprit or top suspect. */
const ofIncident = byId.extend({ commit: text(500).optional() });

export const revertTrialSchema = z.discriminatedUnion("outcome", [
  /** The patch is null past 1 MiB, or if it is not UTF-8; the commands still make it. */
  z.object({ outcome: z.literal("clean"), tip: z.string(), patch: z.string().nullable() }),
  z.object({
    outcome: z.literal("conflicts"),
    tip: z.string(),
    /** The commit whose revert does not apply. */
    sha: z.string(),
    conflicts: z.array(z.object({ path: z.string(), excerpt: z.string() })),
  }),
  /** The tip no longer holds the change. */
  z.object({ outcome: z.literal("already-reverted"), tip: z.string() }),
  z.object({ outcome: z.literal("not-tried"), reason: z.string() }),
]);

export const revertPlanSchema = z.object({
  culprit: commitSummarySchema,
  /** Newest first, so the culprit is last. */
  commits: z.array(z.object({ commit: commitSummarySchema, why: z.enum(["culprit", "follow-up", "same-lines"]) })),
  trial: revertTrialSchema,
  /** A shell script that makes the revert commit in a checkout of the branch. */
  commands: z.string(),
  /** Drafts for a person to edit: the commit message, and the Markdown notice to the author. */
  message: z.string(),
  notice: z.string(),
  /** What speaks against reverting, such as a recommendation other than "revert now". */
  cautions: z.array(z.string()),
});

export const getRevertPlan = endpoint({
  method: "GET",
  path: "/incidents/:id/revert",
  summary: "The revert set tried on the branch's tip, with its patch, commands, commit message and notice",
  role: "reader",
  input: ofIncident,
  output: revertPlanSchema,
});

export const FILING_KINDS = ["comment", "issue", "pull"] as const;

/** `message` and `notice` are the person's edits of the plan's. */
const filingRequest = ofIncident.extend({
  kind: z.enum(FILING_KINDS),
  message: text(60_000).optional(),
  notice: text(60_000).optional(),
});

export const filingSchema = z.object({
  id: z.number(),
  incidentId: z.number(),
  sha: z.string(),
  kind: z.enum(FILING_KINDS),
  state: z.enum(["sending", "filed", "refused"]),
  title: z.string(),
  url: z.string().nullable(),
  remoteState: z.enum(["open", "closed", "merged"]).nullable(),
  /** Why it was refused, or why the last try failed. */
  problem: z.string().nullable(),
  /** Where it stands, in a sentence: "Merged; waiting for the bots." */
  status: z.string(),
  confirmedBy: z.string(),
  confirmedAt: timestamp,
  greenAt: timestamp.nullable(),
});

export const filingPreviewSchema = z.object({
  kind: z.enum(FILING_KINDS),
  /** Such as "A comment on llvm/llvm-project#125556". */
  destination: z.string(),
  title: z.string(),
  /** Markdown, exactly as it will be sent. */
  body: z.string(),
  /** The commit message and the patch of a pull request. */
  message: z.string().nullable(),
  patch: z.string().nullable(),
  /** The page on GitHub for doing it by hand, prefilled as far as GitHub allows. */
  link: z.string().nullable(),
  cautions: z.array(z.string()),
  /** Why it cannot be sent, such as there being no token. */
  obstacles: z.array(z.string()),
  /** What `createFiling` needs, to show that this very text was seen. Null while there are obstacles. */
  confirmation: z.string().nullable(),
});

export const previewFiling = endpoint({
  method: "POST",
  path: "/incidents/:id/filings/preview",
  summary: "What would be sent to GitHub. Nothing is sent",
  role: "reader",
  input: filingRequest,
  output: filingPreviewSchema,
});

export const createFiling = endpoint({
  method: "POST",
  path: "/incidents/:id/filings",
  summary: "Confirm a preview. It is sent in the background, once however often this is called",
  role: "triager",
  input: filingRequest.extend({ confirmation: text(100) }),
  output: filingSchema,
});

export const listFilings = endpoint({
  method: "GET",
  path: "/incidents/:id/filings",
  summary: "What was filed about an incident, and where each filing stands",
  role: "reader",
  input: byId,
  output: pageOf(filingSchema),
});

export const getGitHub = endpoint({
  method: "GET",
  path: "/github",
  summary: "Whether the server has a GITHUB_TOKEN, and which API it files to",
  role: "reader",
  input: noInput,
  output: z.object({ hasToken: z.boolean(), apiUrl: z.string() }),
});

export type RevertTrial = z.output<typeof revertTrialSchema>;
export type RevertPlan = z.output<typeof revertPlanSchema>;
export type FilingKind = (typeof FILING_KINDS)[number];
export type FilingRequest = z.output<typeof filingRequest>;
export type FilingPreview = z.output<typeof filingPreviewSchema>;
export type Filing = z.output<typeof filingSchema>;
