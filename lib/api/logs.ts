import { z } from "zod";
import { failureKindSchema, failureSchema } from "@/lib/parse/failure";
import { endpoint } from "./endpoint";
import { byId, flag, integer, pageOf, paging, rawResponse, text } from "./fields";

export const logSchema = z.object({
  id: z.number(),
  name: z.string(),
  lineCount: z.number(),
  /** The source, or retention, has deleted the text. */
  pruned: z.boolean(),
  step: z.object({ number: z.number(), name: z.string() }),
  build: z.object({ id: z.number(), number: z.number(), url: z.string().nullable() }),
  bot: z.object({ id: z.number(), name: z.string() }),
  /** The first 500. */
  failures: z.array(
    z.object({
      id: z.number(),
      kind: failureKindSchema,
      test: z.string().nullable(),
      message: z.string(),
      log: failureSchema.shape.log,
    }),
  ),
  failureCount: z.number(),
  /** What the parser left out, if anything. */
  capped: z
    .object({ failures: z.number(), details: z.number(), longLines: z.number(), outputLines: z.number() })
    .nullable(),
});

export type Log = z.infer<typeof logSchema>;

export const getLog = endpoint({
  method: "GET",
  path: "/logs/:id",
  summary: "A log's size, its build, and where its failures stand",
  role: "reader",
  input: byId,
  output: logSchema,
});

export const getLogLines = endpoint({
  method: "GET",
  path: "/logs/:id/lines",
  summary: "A run of a log's lines, counted from 1, with their colour codes",
  role: "reader",
  input: byId.extend({ from: integer.min(1).default(1), count: integer.min(1).max(5000).default(500) }),
  output: z.object({ from: z.number(), lines: z.array(z.string()) }),
});

export const searchLog = endpoint({
  method: "GET",
  path: "/logs/:id/search",
  summary: "The lines that hold a text. In a very long log a page may be short or empty and still have a `next`",
  role: "reader",
  input: byId.extend({ q: text(500).min(1), matchCase: flag.default(false), ...paging }),
  output: pageOf(z.object({ line: z.number(), text: z.string() })),
});

export const downloadLog = endpoint({
  method: "GET",
  path: "/logs/:id/raw",
  summary: "A whole log, as stored",
  role: "reader",
  input: byId,
  output: rawResponse,
  produces: "text/plain",
});
