import { z } from "zod";

/** Counts are null for binary files, and where only the master's change list is known. */
export const changedFileSchema = z.object({
  path: z.string(),
  added: z.number().nullable(),
  removed: z.number().nullable(),
});

export const commitFactsSchema = z.object({
  sha: z.string(),
  subject: z.string(),
  body: z.string(),
  files: z.array(changedFileSchema),
  /** The functions named in the diff's `@@` headers. */
  hunks: z.array(z.string()).default([]),
});

export type ChangedFile = z.infer<typeof changedFileSchema>;
export type CommitFacts = z.infer<typeof commitFactsSchema>;
