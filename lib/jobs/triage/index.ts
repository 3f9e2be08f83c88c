import type { Job } from "../job";

export const triageJobs: Job[] = [];
