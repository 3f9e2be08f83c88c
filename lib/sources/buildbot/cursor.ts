import { z } from "zod";

const knownBuilderSchema = z.object({
  id: z.number(),
  name: z.string(),
  tags: z.array(z.string()),
  retired: z.boolean(),
});

/** Times are the master's Unix seconds, but for the two that say when we last asked. */
export const cursorSchema = z.object({
  builders: z.array(knownBuilderSchema),
  buildersAskedAt: z.number(),
  workersAskedAt: z.number(),
  /** The newest build. If the master has another under its id, or none, its ids were reset. */
  anchor: z.object({ buildid: z.number(), builderid: z.number(), started_at: z.number() }).nullable(),
  /** An id that the last poll found missing: the master may have been about to commit it. */
  gap: z.number().nullable(),
  lastChange: z.number(),
  /** Added to change ids, so that they keep rising over a reset. */
  firstSequence: z.number(),
  backfill: z.object({
    /** Where the window ends. */
    until: z.number(),
    /** The lowest build id listed. */
    oldest: z.number(),
    /** How many days of the window are listed. */
    days: z.number(),
    /** No older build exists. */
    exhausted: z.boolean(),
    /** Builders that have a green build listed, or have been searched for one. */
    settled: z.array(z.number()),
    done: z.boolean(),
    /** After a reset: builds that ended since are news. */
    liveAfter: z.number().nullable(),
  }),
});

export type Cursor = z.infer<typeof cursorSchema>;
export type KnownBuilder = z.infer<typeof knownBuilderSchema>;
