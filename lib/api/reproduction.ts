import { z } from "zod";
import { endpoint } from "./endpoint";
import { byId, integer, pageOf } from "./fields";

const folderSchema = z.enum(["SRC", "BUILD"]);

/** One argument: literal text, and the user's folders where the bot had its own. */
export const wordSchema = z.array(z.union([z.string(), z.object({ folder: folderSchema })]));

export const recipeStepSchema = z.object({
  phase: z.enum(["configure", "build", "test"]),
  /** Where it must run. Other steps name every folder that they use. */
  cwd: folderSchema.optional(),
  environment: z.record(z.string(), wordSchema),
  argv: z.array(wordSchema),
});

/** What to run, given a checkout (SRC) and a build folder (BUILD). It is data: no shell reads it unquoted. */
export const recipeSchema = z.object({
  /** The signature that the bot saw. */
  signature: z.string(),
  /** The phase in which the bot saw it. */
  failsIn: recipeStepSchema.shape.phase,
  steps: z.array(recipeStepSchema),
});

export const reproductionSchema = z.object({
  failureId: z.number(),
  buildId: z.number(),
  builder: z.object({ id: z.number(), name: z.string(), platform: z.string().nullable() }),
  /** A git URL, or the path of a checkout on the server. */
  repository: z.string(),
  revision: z.string().nullable(),
  test: z.string().nullable(),
  shell: z.enum(["sh", "powershell"]),
  /** The whole script: checkout, configure, build, test. */
  script: z.string(),
  /** The script's parts, for someone who has a build already. They use $SRC and $BUILD. */
  commands: z.array(z.object({ title: z.string(), text: z.string() })),
  /** The failing RUN line or compiler command with the user's folders. */
  failingCommand: z.string().nullable(),
  /** Null where no Linux container can stand in for the bot. */
  dockerfile: z.string().nullable(),
  /** For LLVM's sanitizer bots: their own script from llvm-zorg, at this revision. */
  sanitizerScript: z.string().nullable(),
  /** What the machine must have, such as "macOS" or "an NVIDIA GPU". */
  needs: z.array(z.string()),
  /** What the bot's logs did not tell, as sentences. */
  lacks: z.array(z.string()),
  recipe: recipeSchema,
});

export type Word = z.infer<typeof wordSchema>;
export type RecipeStep = z.infer<typeof recipeStepSchema>;
export type Recipe = z.infer<typeof recipeSchema>;
export type Reproduction = z.infer<typeof reproductionSchema>;

/** Check out this commit, not the build's: for a bisection by hand. */
const revision = z
  .string()
  .regex(/^[\da-f]{7,64}$/, "must be a commit hash")
  .optional();

export const getFailureReproduction = endpoint({
  method: "GET",
  path: "/failures/:id/reproduction",
  summary: "How to reproduce one failure of a build",
  role: "reader",
  input: byId.extend({ revision }),
  output: reproductionSchema,
});

export const listIncidentReproductions = endpoint({
  method: "GET",
  path: "/incidents/:id/reproductions",
  summary: "How to reproduce an incident: one recipe for each failing bot, the easiest first",
  role: "reader",
  input: byId.extend({ revision, builderId: integer.optional(), limit: integer.min(1).max(50).default(10) }),
  output: pageOf(reproductionSchema),
});
