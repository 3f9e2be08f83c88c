import { z } from "zod";
import { endpoint } from "./endpoint";
import { noInput } from "./fields";

/** Counted back from the newest build. Null keeps them for ever. */
const days = z.number().int().min(1).max(36_500).nullable();

export const retentionSchema = z.object({ logDays: days, buildDays: days });
export type Retention = z.infer<typeof retentionSchema>;

export const getRetention = endpoint({
  method: "GET",
  path: "/retention",
  summary: "How long logs and builds are kept, and the size of the database",
  role: "reader",
  input: noInput,
  output: retentionSchema.extend({ databaseBytes: z.number() }),
});

export const setRetention = endpoint({
  method: "PUT",
  path: "/retention",
  summary: "Change how long logs and builds are kept",
  role: "admin",
  input: retentionSchema,
  output: retentionSchema,
});
