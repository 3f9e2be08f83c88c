import type { Job } from "../job";

export const bisectJobs: Job[] = [];
