import { z } from "zod";
import { failureSchema } from "@/lib/parse/failure";
import { endpoint } from "./endpoint";
import { noInput, timestamp } from "./fields";

export const MAX_PASTE_BYTES = 64 * 2 ** 20;

const knownIncidentSchema = z.object({
  id: z.number(),
  open: z.boolean(),
  /** `signature`: the same cause. `test`: the same test fails there, perhaps for another reason. */
  matchedBy: z.enum(["signature", "test"]),
});

const diagnosisSchema = z.object({
  failure: failureSchema,
  /** Set where the failure comes from a linked build and not from the text: its lines are in this stored log. */
  logId: z.number().nullable(),
  /** Open ones first, then the newest. */
  incidents: z.array(knownIncidentSchema),
});

const linkSchema = z.object({
  url: z.string(),
  build: z
    .object({
      id: z.number(),
      builderId: z.number(),
      builder: z.string(),
      number: z.number(),
      result: z.string().nullable(),
      revision: z.string().nullable(),
      startedAt: timestamp,
      incidentIds: z.array(z.number()),
    })
    .nullable(),
  /** Why there is no build, as a sentence. */
  problem: z.string().nullable(),
});

export const diagnosePaste = endpoint({
  method: "POST",
  path: "/paste",
  summary: "Diagnose a log, a failure mail, a bot's comment or a build URL. Nothing is stored or fetched",
  role: "reader",
  input: noInput,
  consumes: "application/octet-stream",
  maxBodyBytes: MAX_PASTE_BYTES,
  output: z.object({
    diagnoses: z.array(diagnosisSchema),
    /** Failures beyond those listed. */
    omitted: z.number(),
    /** The build URLs in the text. */
    links: z.array(linkSchema),
    lineCount: z.number(),
  }),
});

export type PasteResult = z.output<typeof diagnosePaste.output>;
