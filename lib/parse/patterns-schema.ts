import { z } from "zod";
import { failureKindSchema } from "./failure";
import { MIN_MARKER_BYTES } from "./scan/markers";

function checkRegex(source: string, context: z.RefinementCtx): void {
  try {
    new RegExp(source);
  } catch (error) {
    context.addIssue({ code: "custom", message: String(error) });
  }
}

export const projectPatternSchema = z.strictObject({
  /** Plain text that every line of this failure contains. */
  contains: z
    .string()
    .trim()
    .min(MIN_MARKER_BYTES)
    .max(200)
    .regex(/^\P{Cc}*$/u, "must be one line of text"),
  /** Narrows those lines. Its groups `message`, `file`, `line` and `test` fill the failure's fields. */
  regex: z.string().max(1000).superRefine(checkRegex).optional(),
  kind: failureKindSchema.default("test-failure"),
});

export const projectPatternsSchema = z.array(projectPatternSchema).max(100);

/** A project's botsheriff.json. */
export const projectConfigSchema = z.object({ patterns: projectPatternsSchema });

export type ProjectPattern = z.output<typeof projectPatternSchema>;
