import { prepareToPrune } from "@/lib/db/incidents/retention";
import { cutOffFor, nextPruneSetting, pruneSomeBuilds, pruneSomeLogs, retentionSetting } from "@/lib/db/retention";
import { pruneSearchIndex } from "@/lib/db/search-index";
import type { Job, JobContext } from "../job";
import { triageJobs } from "../triage";

const INTERVAL_MS = 3_600_000;

async function pruneBuilds({ db, signal }: JobContext, before: Date): Promise<void> {
  // What this lets go of can be deleted once triage has caught up, which may be at the next run.
  for (const { id } of await db.branch.findMany()) await prepareToPrune(db, id, before);
  if (!(await pruneSomeBuilds(db, before))) return;
  while (await pruneSomeBuilds(db, before)) signal.throwIfAborted();
  await pruneSearchIndex(db);
}

export const retentionJob: Job = {
  name: "retention",
  standing: true,
  async due(context) {
    if (Date.now() < (await nextPruneSetting.read(context.db))) return [];
    // Until triage has seen a build, nothing says that it is evidence.
    const triaging = await Promise.all(triageJobs.map((job) => job.due(context)));
    return triaging.flat().length > 0 ? [] : [0];
  },
  async run(context) {
    const { db, signal } = context;
    const { logDays, buildDays } = await retentionSetting.read(db);
    if (buildDays !== null) await pruneBuilds(context, await cutOffFor(db, buildDays));
    if (logDays !== null) {
      const before = await cutOffFor(db, logDays);
      while (await pruneSomeLogs(db, before)) signal.throwIfAborted();
    }
    await nextPruneSetting.write(db, Date.now() + INTERVAL_MS);
  },
};
