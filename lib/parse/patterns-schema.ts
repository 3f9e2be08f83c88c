import { z } from "zod";
import { failureKindSchema } from "./failure";

export const projectPatternSchema = z.object({
  /** Plain text that every line of this failure contains. */
  contains: z.string().min(3).max(200),
  /** Narrows those lines. Its groups `message`, `file`, `line` and `test` fill the failure's fields. */
  regex: z.string().max(1000).optional(),
  kind: failureKindSchema.default("test-failure"),
});

export const projectPatternsSchema = z.array(projectPatternSchema).max(100);

export type ProjectPattern = z.output<typeof projectPatternSchema>;
