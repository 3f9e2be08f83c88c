import { z } from "zod";
import { Prisma } from "../generated/client";

export const FORMAT = "botsheriff-export";

/** An export is gzipped JSON Lines: a header, batches of rows, and a count that shows it to be whole. */
export const headerSchema = z.object({
  format: z.literal(FORMAT),
  migrations: z.array(z.string()).min(1),
  /** The last id given out for each table, so that a deleted row's id is not used again. */
  sequences: z.record(z.string(), z.number()),
});
export const entrySchema = z.union([
  z.object({ table: z.string(), rows: z.array(z.unknown()) }),
  z.object({ totalRows: z.number() }),
]);

export const ALL_TABLES = Object.values(Prisma.ModelName);

const CREDENTIALS: string[] = ["Apikey", "Session", "Verification", "WebhookAddress"];
export const EXPORTED_TABLES = ALL_TABLES.filter((table) => !CREDENTIALS.includes(table));
