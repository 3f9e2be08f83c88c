import { ForceRefusal } from "@/lib/act/bisect/force";
import { changeBisection } from "@/lib/db/bisections/change";
import { hasEndedSince } from "@/lib/db/bisections/ended";
import type { Standing } from "@/lib/db/bisections/standing";
import { SourceError } from "@/lib/sources/source-error";
import type { Job, JobContext } from "../job";
import { advanceForcing } from "./forcing";

const SECOND = 1000;
const RETRY_SECONDS = 60;

/** Builds take from seconds to hours, so the master is asked less often the longer one has taken. */
function pauseMs({ awaited }: Standing): number {
  const waited = Date.now() - (awaited?.createdAt.getTime() ?? Date.now());
  return Math.min(RETRY_SECONDS * SECOND, SECOND + waited / 10);
}

async function run(context: JobContext, id: number): Promise<void> {
  const { db } = context;
  // An update that a cancel has overtaken must not make it due again.
  const update = (data: { dueAt?: Date | null; error?: string | null; mode?: "manual" }) =>
    db.bisection.updateMany({ where: { id, state: "running" }, data });
  const standing = await changeBisection(db, id, () => Promise.resolve());
  const { row, awaited } = standing;
  if (row.state !== "running") return;
  const endedSince = await hasEndedSince(db, row.incidentId, row.createdAt);
  try {
    if (awaited || (row.mode === "forced" && !endedSince)) {
      const hasMoved = await advanceForcing(context, standing);
      await update({ error: null, dueAt: new Date(Date.now() + (hasMoved ? 0 : pauseMs(standing))) });
    } else if (endedSince) {
      await update({ dueAt: null, ...(row.mode === "forced" && { mode: "manual", error: "The incident has ended." }) });
    }
  } catch (error) {
    if (error instanceof ForceRefusal) {
      await update({ mode: "manual", error: error.message, dueAt: new Date(Date.now() + RETRY_SECONDS * SECOND) });
    } else if (error instanceof SourceError) {
      await update({ error: error.message, dueAt: error.retryAt ?? new Date(Date.now() + RETRY_SECONDS * SECOND) });
    } else {
      throw error;
    }
  }
}

/** Counts the fleet's new builds into running bisections, and forces builds for those that may. */
const bisect: Job = {
  name: "bisect",
  async due({ db }) {
    const rows = await db.bisection.findMany({ where: { dueAt: { lte: new Date() } }, select: { id: true } });
    return rows.map(({ id }) => id);
  },
  run,
};

export const bisectJobs: Job[] = [bisect];
