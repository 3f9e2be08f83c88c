import type { Job } from "../job";

export const ingestJobs: Job[] = [];
