import { z } from "zod";

/** Counts are null for binary files, and where only the master's change list is known. */
export const changedFileSchema = z.object({
  path: z.string(),
  added: z.number().nullable(),
  removed: z.number().nullable(),
  /** Absent for a file that is only edited. A rename is one of each. */
  status: z.enum(["created", "deleted"]).optional(),
  /** It adds, or takes away, lines that keep tests from counting: XFAIL, UNSUPPORTED, REQUIRES, DISABLED_ and the like. */
  tests: z.enum(["disables", "enables"]).optional(),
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

/** All that is kept of a commit. */
export interface CommitRecord extends CommitFacts {
  authorName: string;
  authorEmail: string;
  time: Date;
  /** Absent where the diff is unknown or empty. */
  patchId?: string | null;
}

export const shortSha = (sha: string): string => sha.slice(0, 12);
