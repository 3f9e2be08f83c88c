import path from "node:path";
import envPaths from "env-paths";
import { z } from "zod";
import { UserError } from "./errors";

const environmentSchema = z.object({
  DATABASE_URL: z
    .string()
    .regex(/^postgres(?:ql)?:\/\//, "must start with postgresql://")
    .optional(),
  BOTSHERIFF_DATA: z.string().optional(),
  BOTSHERIFF_URL: z.url({ protocol: /^https?$/ }).optional(),
  BOTSHERIFF_PUBLIC_URL: z.url({ protocol: /^https?$/ }).optional(),
  BOTSHERIFF_TOKEN: z.string().optional(),
  BOTSHERIFF_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).optional(),
});

/** Checks environment variables against a schema. One that is set but empty counts as unset. */
export function readEnvironment<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
  const variables = Object.fromEntries(Object.entries(process.env).filter(([, value]) => value));
  const { data, error } = schema.safeParse(variables, {
    error: ({ input }) => (input === undefined ? "is not set" : undefined),
  });
  if (!error) return data;
  throw new UserError("invalid", error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`).join("\n"));
}

export const environment = (): z.output<typeof environmentSchema> => readEnvironment(environmentSchema);

/** `--data`, else BOTSHERIFF_DATA, else the user's data folder. */
export function dataFolder(chosen?: string): string {
  return path.resolve(chosen ?? environment().BOTSHERIFF_DATA ?? envPaths("botsheriff", { suffix: "" }).data);
}

/** What links that leave the server start with: the public URL, or else the origin of where it was reached. */
export function linkBase(reachedAt: string): string {
  return new URL(environment().BOTSHERIFF_PUBLIC_URL ?? reachedAt).origin;
}
