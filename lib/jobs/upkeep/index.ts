import type { Job } from "../job";
import { vacuumJob } from "./vacuum";

export const upkeepJobs: Job[] = [vacuumJob];
