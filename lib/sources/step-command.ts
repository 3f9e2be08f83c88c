import { z } from "zod";

/** How a step was run, from its log's header. */
export const stepCommandSchema = z.object({
  argv: z.array(z.string()),
  /** Buildbot cuts long lines, so arguments may be missing. */
  cutOff: z.boolean(),
  directory: z.string().nullable(),
  /** Only variables known to affect a build or a test; the rest may be secret. */
  environment: z.record(z.string(), z.string()),
});

export type StepCommand = z.infer<typeof stepCommandSchema>;
