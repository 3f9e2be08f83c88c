import type { Job } from "../job";

export const filingJobs: Job[] = [];
