import type { Filing, FilingRequest } from "@/lib/api/filings";
import type { Context } from "@/lib/context";
import { findConfirmed, storeFiling } from "@/lib/db/filings";
import { resolveIncident } from "@/lib/db/incidents/lookups";
import { UserError } from "@/lib/errors";
import { previewOf } from "./preview";

/** Records that a person wants what they previewed to be sent. Confirming it again gives the same filing. */
export async function confirmFiling(
  context: Context,
  { confirmation, ...request }: FilingRequest & { confirmation: string },
  actor: string,
): Promise<Filing> {
  const { db } = context;
  const { preview, planned, draft } = await previewOf(context, request);
  const { incidentId, commitId, branch } = planned;
  if (draft?.confirmation === confirmation) {
    await storeFiling(db, { incidentId, commitId, repositoryId: branch.repositoryId, draft, actor });
  }
  const filing = await findConfirmed(db, await resolveIncident(db, incidentId), confirmation);
  if (filing) return filing;
  throw new UserError(
    "conflict",
    preview.obstacles.join(" ") || "This is no longer what was previewed. Preview it again.",
  );
}
