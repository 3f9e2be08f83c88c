import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { parseText } from "@/lib/parse";
import { commitFactsSchema } from "@/lib/triage/commit";
import type { SuspectsQuery } from "@/lib/triage/suspects";
import { evidenceOfLog } from "@/lib/triage/suspects/evidence";

export const caseSchema = z.object({ id: z.string(), evidence: z.string(), candidates: z.array(commitFactsSchema) });

const labelledSchema = caseSchema.extend({
  culprit: z.string(),
  candidates: z.array(commitFactsSchema.extend({ time: z.string() })),
});

/** Gzipped JSON Lines, with the answers. */
export function readLabelled(path: string): z.infer<typeof labelledSchema>[] {
  const lines = gunzipSync(readFileSync(path)).toString().trim().split("\n");
  return lines.map((line) => labelledSchema.parse(JSON.parse(line)));
}

/** These cases always hold the culprit, and have no diffs. */
export function queryOf({ evidence, candidates }: z.infer<typeof caseSchema>): SuspectsQuery {
  const { failures } = parseText(evidence, { failed: true });
  return { evidence: evidenceOfLog(failures, Buffer.from(evidence)), candidates, noneOfThese: false };
}
