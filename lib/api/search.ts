import { z } from "zod";
import { failureKindSchema } from "@/lib/parse/failure";
import { endpoint } from "./endpoint";
import { integer, pageOf, paging, text, timestamp } from "./fields";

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

const testBotSchema = z.object({
  id: z.number(),
  name: z.string(),
  platform: z.string().nullable(),
  failureCount: z.number(),
  lastFailure: sightingSchema.pick({ kind: true, message: true, buildId: true, buildNumber: true, seenAt: true }),
  /** Newest first in git's order. `pass`: the step that runs the test ran to its end, and the test did not fail. */
  recent: z.array(z.object({ id: z.number(), number: z.number(), outcome: z.enum(["pass", "fail", "unknown"]) })),
});

export const getTestHistory = endpoint({
  method: "GET",
  path: "/tests/history",
  summary: "A test on every bot where it has failed, the last to fail first",
  role: "reader",
  input: z.object({ name: text(2000).min(1), ...paging }),
  output: pageOf(testBotSchema).extend({
    botCount: z.number(),
    failureCount: z.number(),
    /** It has failed more often than is counted here. */
    capped: z.boolean(),
  }),
});

export const listFlakyTests = endpoint({
  method: "GET",
  path: "/tests/flaky",
  summary: "The tests of flaky incidents that have not ended, the most failures first",
  role: "reader",
  input: z.object({ q: text(200).default(""), ...paging }),
  output: pageOf(
    z.object({
      name: z.string(),
      kind: failureKindSchema,
      message: z.string(),
      failureCount: z.number(),
      botCount: z.number(),
      lastSeenAt: timestamp,
      incidentIds: z.array(z.number()),
    }),
  ),
});

export type SearchResults = z.output<typeof search.output>;
export type Sighting = z.output<typeof sightingSchema>;
export type TestBot = z.output<typeof testBotSchema>;
export type FlakyTest = z.output<typeof listFlakyTests.output>["items"][number];
