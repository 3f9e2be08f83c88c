import type { Job } from "../job";
import { listenJob } from "./listen";
import { parseJob, reparseJob } from "./parse";
import { pollJob } from "./poll";
import { readJob } from "./read";

export const ingestJobs: Job[] = [pollJob, readJob, parseJob, reparseJob, listenJob];
