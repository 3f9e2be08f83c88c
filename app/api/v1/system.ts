import { getWork } from "@/lib/api/system";
import { finiteJobs } from "@/lib/jobs/drain";
import { route, type Route } from "@/lib/server/route";

export const systemRoutes: Route[] = [
  route(getWork, async (_, context) => {
    // In the order that work flows, so that what moves on meanwhile is still seen.
    const items = [];
    for (const job of finiteJobs) items.push({ job: job.name, keys: await job.due(context) });
    return { items: items.filter(({ keys }) => keys.length > 0) };
  }),
];
