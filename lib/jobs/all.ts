import { bisectJobs } from "./bisect";
import { filingJobs } from "./filing";
import { historyJobs } from "./history";
import { ingestJobs } from "./ingest";
import type { Job } from "./job";
import { notifyJobs } from "./notify";
import { triageJobs } from "./triage";
import { upkeepJobs } from "./upkeep";

/** In the order that work flows. */
export const allJobs: Job[] = [
  ...ingestJobs,
  ...historyJobs,
  ...triageJobs,
  ...bisectJobs,
  ...filingJobs,
  ...notifyJobs,
  ...upkeepJobs,
];
