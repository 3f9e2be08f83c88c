import type { Job } from "../job";

export const upkeepJobs: Job[] = [];
