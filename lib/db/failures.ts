import { failureSchema, type Failure } from "@/lib/parse/failure";
import type { Failure as FailureRow, Prisma } from "./generated/client";

type FailureColumns = Pick<FailureRow, "kind" | "stableTest" | "signature" | "message" | "blameFrame">;

export function failureToRow(failure: Failure): FailureColumns & { detail: Prisma.InputJsonObject } {
  const { kind, stableTest, signature, message, blameFrame, ...detail } = failure;
  return { kind, stableTest, signature, message, blameFrame, detail };
}

export function failureFromRow(row: FailureColumns & Pick<FailureRow, "detail">): Failure {
  return failureSchema.parse({ ...row, ...(row.detail as Prisma.JsonObject) });
}
