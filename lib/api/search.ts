import { z } from "zod";
import { failureKindSchema } from "@/lib/parse/failure";
import { endpoint } from "./endpoint";
import { integer, text, timestamp } from "./fields";

const hitsOf = <Hit extends z.ZodType>(hit: Hit) => z.object({ items: z.array(hit), more: z.boolean() });

/** The newest failure of a cause or a test. */
const sightingSchema = z.object({
  kind: failureKindSchema,
  message: z.string(),
  blameFrame: z.string().nullable(),
  test: z.string().nullable(),
  buildId: z.number(),
  buildNumber: z.number(),
  bot: z.string(),
  seenAt: timestamp,
  incidentId: z.number().nullable(),
});

export const search = endpoint({
  method: "GET",
  path: "/search",
  summary: "Causes, tests, commits and bots that hold every word of a query",
  role: "reader",
  input: z.object({ q: text(2000), limit: integer.min(1).max(100).default(10) }),
  output: z.object({
    causes: hitsOf(sightingSchema.extend({ signature: z.string() })),
    tests: hitsOf(sightingSchema.extend({ name: z.string() })),
    commits: hitsOf(z.object({ sha: z.string(), subject: z.string(), authorName: z.string(), time: timestamp })),
    bots: hitsOf(z.object({ id: z.number(), name: z.string(), source: z.string(), platform: z.string().nullable() })),
  }),
});
