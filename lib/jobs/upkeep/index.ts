import type { Job } from "../job";
import { retentionJob } from "./retention";
import { vacuumJob } from "./vacuum";

export const upkeepJobs: Job[] = [retentionJob, vacuumJob];
