import type { Job } from "../job";

export const historyJobs: Job[] = [];
