import { z } from "zod";

export const failureKindSchema = z.enum([
  "assertion",
  "unreachable",
  "fatal-error",
  "crash",
  "asan",
  "lsan",
  "ubsan",
  "msan",
  "tsan",
  "hwasan",
  "filecheck",
  "verify",
  "gtest",
  "offload",
  "compile-error",
  "link-error",
  "configure-error",
  "timeout",
  "unexpected-pass",
  "test-failure",
  "infra",
]);

export const frameSchema = z.object({
  /** The number that the tool printed. */
  index: z.number(),
  /** Readable: qualified, without template arguments or parameters. */
  function: z.string().nullable(),
  /** Relative to the repository where that can be told. */
  file: z.string().nullable(),
  line: z.number().nullable(),
  module: z.string().nullable(),
  /** Plumbing reports the fault; a generic frame is library code that anyone may have misused. */
  role: z.enum(["plumbing", "generic", "component"]),
});

export const stackSchema = z.object({ title: z.string(), frames: z.array(frameSchema) });

const inputLineSchema = z.object({ line: z.number(), text: z.string() });

export const mismatchSchema = z.object({
  /** As in the check file: `CHECK-NEXT`. */
  directive: z.string().nullable(),
  prefix: z.string().nullable(),
  pattern: z.string().nullable(),
  scanningFrom: inputLineSchema.nullable(),
  /** The possible intended match, or the match that was out of place or excluded. */
  nearest: inputLineSchema.nullable(),
});

/** One root cause in one log. */
export const failureSchema = z.object({
  kind: failureKindSchema,
  /** False where something failed and no known format says why. */
  recognised: z.boolean(),
  /** As the log names it. */
  test: z.string().nullable(),
  /** The same on every bot and run: a googletest shard goes by its case. */
  stableTest: z.string().nullable(),
  message: z.string(),
  file: z.string().nullable(),
  line: z.number().nullable(),
  /** The first function that is not plumbing. */
  frame: z.string().nullable(),
  /** The first function that points at a component. */
  blameFrame: z.string().nullable(),
  signature: z.string(),
  stacks: z.array(stackSchema),
  mismatch: mismatchSchema.nullable(),
  /** The failing RUN line or build command, as the bot ran it. */
  command: z.string().nullable(),
  runLine: z.number().nullable(),
  /** The ninja or make target that failed. */
  target: z.string().nullable(),
  programArguments: z.string().nullable(),
  runningPass: z.string().nullable(),
  /** The most telling lines, cleaned. */
  excerpt: z.array(z.string()),
  /** Where it stands in the log, counting from 1. */
  log: z.object({ first: z.number(), cause: z.number(), last: z.number() }),
});

export type FailureKind = z.infer<typeof failureKindSchema>;
export type Frame = z.infer<typeof frameSchema>;
export type Stack = z.infer<typeof stackSchema>;
export type Mismatch = z.infer<typeof mismatchSchema>;
export type Failure = z.infer<typeof failureSchema>;
