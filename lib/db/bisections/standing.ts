import { found } from "@/lib/errors";
import { assess, type Assessment, type Trial } from "@/lib/triage/bisect";
import { trialsOf } from "@/lib/triage/bisect/trials";
import type { Db } from "../connection";
import type { Bisection, BisectionState, Probe } from "../generated/client";
import { planSchema, type Plan } from "./plan";

/** A stored bisection, and what follows from its probes. */
export interface Standing extends Assessment {
  row: Bisection;
  plan: Plan;
  probes: Probe[];
  /** A forced build that has not ended. */
  awaited: Probe | undefined;
  forcedCount: number;
  trials: Trial[];
}

export async function loadStanding(db: Db, id: number): Promise<Standing> {
  const stored = await db.bisection.findUnique({ where: { id }, include: { probes: { orderBy: { id: "asc" } } } });
  const { probes, ...row } = found(stored, `Bisection ${id}`);
  const plan = planSchema.parse(row.plan);
  const { commits, sightings, doubt } = plan;
  const standing = probes.filter(({ undoneAt }) => !undoneAt);
  const trials = trialsOf(
    commits.map(({ sha }) => sha),
    standing.flatMap(({ sha, origin, outcome }) => (outcome ? [{ sha, origin, outcome }] : [])),
  );
  return {
    row,
    plan,
    probes,
    awaited: standing.find(({ outcome }) => !outcome),
    forcedCount: probes.filter(({ origin }) => origin === "forced").length,
    trials,
    ...assess({ priors: commits.map(({ prior }) => prior), sightings, doubt, trials }),
  };
}

export function commitAt({ commits, base }: Plan, index: number): { sha: string; subject: string } {
  return commits[index] ?? { sha: base, subject: "The last pass before the range" };
}

export function outcomeOf({ row, plan, step }: Standing): { state: BisectionState; culprit: string | null } {
  if (row.state === "cancelled") return { state: "cancelled", culprit: null };
  if (step.kind === "probe") return { state: "running", culprit: null };
  const commit = step.kind === "verified" ? plan.commits[step.index] : undefined;
  return commit && commit.test !== "enables"
    ? { state: "verified", culprit: commit.sha }
    : { state: "inconclusive", culprit: null };
}
