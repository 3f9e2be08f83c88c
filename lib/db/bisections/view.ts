import { quote } from "shlex";
import type { z } from "zod";
import type { bisectionSchema } from "@/lib/api/bisections";
import { UserError } from "@/lib/errors";
import { tally, type Step } from "@/lib/triage/bisect";
import { shortSha } from "@/lib/triage/commit";
import { percent } from "@/lib/triage/figures";
import type { Db } from "../connection";
import { incidentReproductions } from "../reproductions";
import { commitAt, type Standing } from "./standing";

const WHY: Record<(Step & { kind: "probe" })["purpose"], string> = {
  narrow: "Its result tells most about the culprit.",
  repeat: "One run is not enough: a broken commit may pass.",
  "see-it-fail": "It is the likeliest culprit, and must be seen to fail.",
  "see-parent-pass": "It comes just before the likeliest culprit, and must be seen to pass.",
};

function summaryOf({ row, plan, step, probabilities, awaited }: Standing): string {
  const named = (index: number): string => shortSha(commitAt(plan, index).sha);
  if (row.state === "cancelled") return "Cancelled.";
  switch (step.kind) {
    case "verified":
      return plan.commits[step.index]?.test === "enables"
        ? `It begins at ${named(step.index)}, but that commit enables the test, so the fault may be older.`
        : `${named(step.index)} is the culprit: it fails and its parent passes.`;
    case "hidden":
      return step.first === step.last
        ? `${named(step.first)} is likeliest, but the commits that would verify it cannot be tested.`
        : `The culprit is one of ${step.last - step.first + 1} commits, ${named(step.first)} to ${named(step.last)}: those between cannot be tested.`;
    case "fails-before-range":
      return "It also fails at the last pass, so the cause is older than the range or is not a commit.";
    case "not-reproduced":
      return "It does not fail where the bots did, so these probes cannot find the cause.";
    case "probe": {
      const best = Math.max(...probabilities);
      const lead = `${named(probabilities.indexOf(best))} is likeliest, at ${percent(best)}.`;
      return awaited ? `${lead} Waiting for a forced build of ${shortSha(awaited.sha)}.` : lead;
    }
  }
}

async function commandFor(db: Db, { row }: Standing, revision: string): Promise<string> {
  // Triage may have withdrawn the incident since.
  const unlessGone = (error: unknown): [] => {
    if (error instanceof UserError && error.code === "not-found") return [];
    throw error;
  };
  const [chosen] = await incidentReproductions(db, row.incidentId, {
    limit: 1,
    revision,
    builderId: row.builderId ?? undefined,
  }).catch(unlessGone);
  return chosen?.script ?? `git checkout --detach ${quote(revision)}`;
}

async function nextOf(db: Db, standing: Standing): Promise<z.input<typeof bisectionSchema>["next"]> {
  const { row, plan, step } = standing;
  if (row.state !== "running" || step.kind !== "probe") return null;
  const { sha, subject } = commitAt(plan, step.index);
  return { sha, subject, why: WHY[step.purpose], command: await commandFor(db, standing, sha) };
}

export async function viewOf(db: Db, standing: Standing): Promise<z.input<typeof bisectionSchema>> {
  const { row, plan, probes, trials, probabilities, outside, failRate, forcedCount } = standing;
  const at = tally(trials);
  return {
    ...row,
    summary: summaryOf(standing),
    builder: row.builderId
      ? await db.builder.findUnique({ where: { id: row.builderId }, select: { id: true, name: true } })
      : null,
    failRate,
    base: plan.base,
    commits: plan.commits.map((commit, index) => {
      const { fail, pass, skip } = at(index);
      return { ...commit, probability: probabilities[index] ?? 0, failed: fail, passed: pass, skipped: skip };
    }),
    outside,
    next: await nextOf(db, standing),
    probes: probes.map((probe) => ({ ...probe, undone: probe.undoneAt !== null })),
    budget: row.budget > 0 ? { used: forcedCount, limit: row.budget } : null,
  };
}
