import type { Job } from "../job";
import { fetchJob } from "./fetch";
import { placeJob } from "./place";

export const historyJobs: Job[] = [fetchJob, placeJob];
