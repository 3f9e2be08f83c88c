import type { z } from "zod";
import type { markProbe } from "@/lib/api/bisections";
import { found, UserError } from "@/lib/errors";
import type { Db } from "../connection";
import type { PrismaClient } from "../generated/client";
import { addFleetProbes } from "./fleet";
import { loadStanding, outcomeOf, type Standing } from "./standing";

/** How soon the job looks again for builds that the fleet has run. */
const FLEET_SECONDS = 15;
const MAX_PROBES = 3000;

/** Brings the state into line with the probes, and tells triage if the result has changed. */
export async function settle(tx: Db, { row: { id, culprit: before } }: Standing): Promise<Standing> {
  const changed = await loadStanding(tx, id);
  if (changed.row.state === "running") await addFleetProbes(tx, id, changed.plan, changed.probes);
  const standing = await loadStanding(tx, id);
  const { mode, incidentId } = standing.row;
  const { state, culprit } = outcomeOf(standing);
  const dueAt = state === "running" ? new Date(Date.now() + (mode === "forced" ? 0 : FLEET_SECONDS * 1000)) : null;
  const row = await tx.bisection.update({ where: { id }, data: { state, culprit, dueAt } });
  if (culprit !== before) {
    await tx.triageTask.create({ data: { branchId: standing.plan.branchId, cause: "incident", incidentId } });
  }
  return { ...standing, row };
}

/** Every change to a bisection goes through here, one at a time. */
export function changeBisection(
  db: PrismaClient,
  id: number,
  change: (tx: Db, standing: Standing) => Promise<unknown>,
): Promise<Standing> {
  return db.$transaction(async (tx) => {
    await tx.$executeRaw`SELECT FROM "Bisection" WHERE id = ${id} FOR UPDATE`;
    const standing = await loadStanding(tx, id);
    await change(tx, standing);
    return settle(tx, standing);
  });
}

function refuseIfCancelled({ row }: Standing): void {
  if (row.state === "cancelled") throw new UserError("conflict", `Bisection ${row.id} was cancelled.`);
}

export function addMark(db: PrismaClient, mark: z.output<typeof markProbe.input>, actor: string): Promise<Standing> {
  const { id, sha: typed, ...fields } = mark;
  return changeBisection(db, id, (tx, standing) => {
    refuseIfCancelled(standing);
    const { plan, probes } = standing;
    const matches = [plan.base, ...plan.commits.map(({ sha }) => sha)].filter((sha) =>
      sha.startsWith(typed.toLowerCase()),
    );
    const [sha] = matches;
    if (!sha) throw new UserError("invalid", `${typed} is not in the range of bisection ${id}.`);
    if (matches.length > 1) throw new UserError("invalid", `Several commits of the range start with ${typed}.`);
    if (probes.length >= MAX_PROBES) throw new UserError("conflict", `A bisection takes at most ${MAX_PROBES} probes.`);
    return tx.probe.create({ data: { bisectionId: id, sha, actor, ...fields } });
  });
}

export function undoMark(db: PrismaClient, id: number, probeId: number): Promise<Standing> {
  return changeBisection(db, id, (tx, standing) => {
    refuseIfCancelled(standing);
    const probe = found(
      standing.probes.find((each) => each.id === probeId),
      `Probe ${probeId} of bisection ${id}`,
    );
    if (probe === standing.awaited)
      throw new UserError("conflict", "That build has not ended, so it counts for nothing yet.");
    return tx.probe.update({ where: { id: probeId }, data: { undoneAt: probe.undoneAt ?? new Date() } });
  });
}

export function cancel(db: PrismaClient, id: number): Promise<Standing> {
  return changeBisection(db, id, (tx) => tx.bisection.update({ where: { id }, data: { state: "cancelled" } }));
}
