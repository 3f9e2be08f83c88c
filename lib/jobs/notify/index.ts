import type { Job } from "../job";

export const notifyJobs: Job[] = [];
