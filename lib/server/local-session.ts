import { createApi } from "@/lib/api/client";
import type { Session } from "@/lib/cli/shared/connect";
import type { Context } from "@/lib/context";
import { drainJobs } from "@/lib/jobs/drain";
import { createApiApp } from "./api";

/** The API and the jobs, called in this process with no socket between. */
export function localSession(context: Context): Session {
  const app = createApiApp(context);
  return { api: createApi(async (path, init) => app.request(path, init)), finishWork: () => drainJobs(context) };
}
