import { z } from "zod";
import { FILING_KINDS, type FilingKind } from "@/lib/api/filings";
import { treeChangeSchema } from "@/lib/git/try-revert";

/** All that sending needs, fixed when a person confirms it. */
export const draftSchema = z.object({
  kind: z.enum(FILING_KINDS),
  confirmation: z.string(),
  owner: z.string(),
  repo: z.string(),
  branchId: z.number(),
  /** The culprit, and the pull request that it was merged from. */
  sha: z.string(),
  pullRequest: z.number().nullable(),
  title: z.string(),
  body: z.string(),
  /** For a pull request, until it is sent. */
  commit: z
    .object({ message: z.string(), parent: z.string(), baseTree: z.string(), changes: z.array(treeChangeSchema) })
    .nullable(),
});

export type Draft = z.infer<typeof draftSchema>;

/** Hidden in what is sent, so that a retry, or another installation, finds it instead of sending it again. */
export const markerOf = (kind: FilingKind, sha: string): string => `<!-- botsheriff ${kind} ${sha} -->`;
