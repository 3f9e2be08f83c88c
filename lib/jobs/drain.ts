import type { Context } from "@/lib/context";
import { allJobs } from "./all";
import { runExclusively } from "./exclusive";
import type { Job } from "./job";

const finiteJobs = allJobs.filter((job) => !job.standing);

/** Works without the queue until nothing is left that this process can do. A job's error is thrown. */
export async function drainJobs(context: Context, jobs: Job[] = finiteJobs): Promise<void> {
  const never = new AbortController().signal;
  for (let worked = true; worked;) {
    worked = false;
    for (const job of jobs) {
      for (const key of await job.due(context)) worked = (await runExclusively(context, job, key, never)) || worked;
    }
  }
}

export async function waitingWork(context: Context): Promise<{ job: string; keys: number[] }[]> {
  // One by one in the order that work flows, so that what moves on meanwhile is still seen.
  const waiting = [];
  for (const job of finiteJobs) waiting.push({ job: job.name, keys: await job.due(context) });
  return waiting;
}
