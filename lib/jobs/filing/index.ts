import type { Job } from "../job";
import { filingJob } from "./job";

/** GitHub itself gives up on a request after 10 s. */
export const filingJobs: Job[] = [filingJob(30_000)];
