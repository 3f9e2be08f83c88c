import { uniq } from "es-toolkit";
import { branchEnd } from "@/lib/db/branch-history";
import type { Db } from "@/lib/db/connection";
import type { PrismaClient, TriageCause, TriageTask } from "@/lib/db/generated/client";
import { takeInBuilds } from "@/lib/db/incidents/outcomes";
import {
  lockTriage,
  markDirty,
  startRebuild,
  takeTasks,
  wakeForBuilds,
  wakeForCommits,
} from "@/lib/db/incidents/tasks";
import { least } from "@/lib/triage/incidents/ranges";
import { updateBreakages } from "./breakages";

async function takeBuilds(tx: Db, branchId: number, tasks: TriageTask[]): Promise<void> {
  const live = new Set(tasks.flatMap(({ buildId, quiet }) => (quiet ? [] : (buildId ?? []))));
  const { old, now } = await takeInBuilds(tx, branchId, uniq(tasks.flatMap(({ buildId }) => buildId ?? [])));
  await updateBreakages(tx, branchId, { old, now, live });
  const arrivals = now.map(({ builderId, outcome: { id, position, green } }) => ({
    builderId,
    position,
    green,
    live: live.has(id),
  }));
  await wakeForBuilds(tx, branchId, arrivals);
}

async function takeCommits(tx: Db, branchId: number, tasks: TriageTask[]): Promise<void> {
  const tip = (await branchEnd(tx, branchId, "desc"))?.position ?? 0;
  await wakeForCommits(tx, branchId, least(tasks.map(({ position }) => position ?? tip)));
}

async function takeIncidents(tx: Db, _: number, tasks: TriageTask[]): Promise<void> {
  await markDirty(
    tx,
    tasks.flatMap(({ incidentId }) => incidentId ?? []),
  );
}

const TAKERS: [TriageCause, typeof takeBuilds][] = [
  ["build", takeBuilds],
  ["commits", takeCommits],
  ["incident", takeIncidents],
  ["rebuild", startRebuild],
];

/** Turns a batch of tasks into pending breakages and dirty incidents, and says whether there were any. */
export function intake(db: PrismaClient, branchId: number): Promise<boolean> {
  return db.$transaction(async (tx) => {
    if (!(await tx.triageTask.findFirst({ where: { branchId }, select: { id: true }, orderBy: { id: "asc" } })))
      return false;
    await lockTriage(tx, branchId);
    const tasks = await takeTasks(tx, branchId);
    for (const [cause, take] of TAKERS) {
      const own = tasks.filter((task) => task.cause === cause);
      if (own.length > 0) await take(tx, branchId, own);
    }
    return true;
  });
}
