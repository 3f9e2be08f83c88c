import { rankSuspects } from "@/lib/triage/suspects";
import { caseSchema, queryOf } from "./cases";

export function answerSuspects(input: unknown): object {
  const given = caseSchema.parse(input);
  return { id: given.id, ranking: rankSuspects(queryOf(given)).suspects };
}
