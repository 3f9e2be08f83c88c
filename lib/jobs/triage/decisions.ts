import { uniq } from "es-toolkit";
import { decisionInputSchema, type DecisionInput } from "@/lib/api/incidents";
import type { Context } from "@/lib/context";
import { requireRevision } from "@/lib/db/commits";
import type { Db } from "@/lib/db/connection";
import { decisionsInForce } from "@/lib/db/incidents/grouped";
import { familyOf, resolveIncident, type IncidentRow } from "@/lib/db/incidents/lookups";
import { lockTriage, markDirty } from "@/lib/db/incidents/tasks";
import { hideIncidents } from "@/lib/db/incidents/write";
import { storableJson } from "@/lib/db/storable";
import { found, UserError } from "@/lib/errors";
import { rulingsOf } from "@/lib/triage/incidents/decisions";
import type { Selection } from "@/lib/triage/incidents/moves";
import { settleIncidents } from "./round";

const LONGEST_SNOOZE_MS = 366 * 86_400_000;

/** These change nothing that is derived from builds, and so can be made on a frozen incident too. */
const BOOKKEEPING = new Set<string>(["claim", "note", "snooze", "link-bug"]);

function requireUnfrozen({ id, frozen }: IncidentRow): void {
  if (frozen) throw new UserError("conflict", `Incident ${id} is frozen: its builds are no longer kept.`);
}

async function mergeTarget(tx: Db, incident: IncidentRow, into: number): Promise<number> {
  const target = await resolveIncident(tx, into);
  if (target.id === incident.id) throw new UserError("invalid", "An incident cannot be merged into itself.");
  if (target.branchId !== incident.branchId)
    throw new UserError("invalid", "Incidents on different branches cannot be merged.");
  requireUnfrozen(target);
  return target.id;
}

async function splitTarget(tx: Db, { id, branchId, builderIds }: IncidentRow, selection: Selection): Promise<number> {
  const named = { OR: [{ signature: { in: selection.signatures } }, { test: { in: selection.tests } }] };
  const keys = await tx.incidentKey.count({ where: { incidentId: id } });
  const chosenKeys = await tx.incidentKey.count({ where: { incidentId: id, key: named } });
  const chosenBuilders = builderIds.filter((builderId) => selection.builderIds.includes(builderId)).length;
  if (chosenKeys + chosenBuilders === 0)
    throw new UserError("invalid", `Choose signatures, tests or bots that incident ${id} has.`);
  if (chosenKeys === keys || chosenBuilders === builderIds.length)
    throw new UserError("invalid", `That would leave nothing in incident ${id}.`);
  return (await tx.incident.create({ data: { branchId }, select: { id: true } })).id;
}

function requireSoon(until: Date): void {
  const wait = until.getTime() - Date.now();
  if (wait <= 0 || wait > LONGEST_SNOOZE_MS)
    throw new UserError("invalid", "A snooze must end in the future, within a year.");
}

/** Refuses what makes no sense, and fills in what the decision is about. */
async function checked(
  tx: Db,
  incident: IncidentRow,
  input: DecisionInput,
): Promise<{ input: DecisionInput; targetId?: number }> {
  if (!BOOKKEEPING.has(input.kind)) requireUnfrozen(incident);
  if (input.kind === "merge") return { input, targetId: await mergeTarget(tx, incident, input.into) };
  if (input.kind === "split") return { input, targetId: await splitTarget(tx, incident, input) };
  if (input.kind === "snooze") requireSoon(new Date(input.until));
  if (input.kind !== "confirm-suspect" && input.kind !== "clear-suspect") return { input };
  const [commit] = await requireRevision(tx, input.sha, incident.branchId);
  return { input: { ...input, sha: commit.sha } };
}

/** Says which incidents have to be described again. */
async function noteChange(tx: Db, id: number, kind: string, others: number[]): Promise<number[]> {
  const { owner, bugUrl, snoozedUntil } = rulingsOf(await decisionsInForce(tx, await familyOf(tx, id)));
  await tx.incident.update({
    where: { id },
    data: { owner, bugUrl, snoozedUntil, changedAt: new Date() },
    select: { id: true },
  });
  const affected = BOOKKEEPING.has(kind) ? [] : uniq([id, ...others]);
  await markDirty(tx, affected);
  return affected;
}

/** Runs with triage held off, and shows its effect before it returns. */
async function change<Result>(
  context: Context,
  id: number,
  write: (tx: Db, incident: IncidentRow) => Promise<[Result, number[]]>,
): Promise<Result> {
  const { branchId } = await resolveIncident(context.db, id);
  const [result, affected] = await context.db.$transaction(async (tx) => {
    await lockTriage(tx, branchId);
    return write(tx, await resolveIncident(tx, id));
  });
  if (affected.length > 0) await settleIncidents(context, branchId, affected);
  return result;
}

export function recordDecision(
  context: Context,
  id: number,
  actor: string,
  given: DecisionInput,
): Promise<{ decisionId: number; incidentId: number }> {
  return change(context, id, async (tx, incident) => {
    const { input, targetId } = await checked(tx, incident, decisionInputSchema.parse(JSON.parse(storableJson(given))));
    const decision = await tx.decision.create({
      data: { incidentId: incident.id, kind: input.kind, input, targetId, actor },
    });
    const incidentId = targetId ?? incident.id;
    return [{ decisionId: decision.id, incidentId }, await noteChange(tx, incident.id, input.kind, [incidentId])];
  });
}

/** The id of a part that is no longer split off leads back, and its decisions go with it. */
async function rejoin(tx: Db, id: number, mergedIntoId: number): Promise<void> {
  const later = await tx.decision.findFirst({ where: { incidentId: id, targetId: { not: null }, undoneAt: null } });
  if (later) throw new UserError("conflict", `Undo the ${later.kind} of incident ${id} first.`);
  await hideIncidents(tx, [{ id, mergedIntoId, absorbed: true }]);
}

export async function revokeDecision(context: Context, id: number, actor: string): Promise<{ incidentId: number }> {
  const { incidentId, targetId, kind } = found(
    await context.db.decision.findUnique({ where: { id } }),
    `Decision ${id}`,
  );
  await change(context, incidentId, async (tx, incident) => {
    if (!BOOKKEEPING.has(kind)) requireUnfrozen(incident);
    const { count } = await tx.decision.updateMany({
      where: { id, undoneAt: null },
      data: { undoneAt: new Date(), undoneBy: actor },
    });
    if (count === 0) throw new UserError("conflict", `Decision ${id} was already undone.`);
    if (kind === "split" && targetId !== null) await rejoin(tx, targetId, incidentId);
    return [undefined, await noteChange(tx, incident.id, kind, [incidentId, targetId ?? incidentId])];
  });
  return { incidentId: (await resolveIncident(context.db, incidentId)).id };
}
