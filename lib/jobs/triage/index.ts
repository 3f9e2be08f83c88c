import { busyBranches } from "@/lib/db/incidents/tasks";
import type { Job } from "../job";
import { triageBranch } from "./round";

export const triageJobs: Job[] = [
  { name: "triage", due: ({ db }) => busyBranches(db), run: triageBranch, concurrency: 2 },
];
