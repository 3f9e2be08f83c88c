import { getExport, getMetrics, getWork, runCheckup } from "@/lib/api/system";
import { exportStream } from "@/lib/db/transfer/export";
import { examineInstallation } from "@/lib/doctor/installation";
import { waitingWork } from "@/lib/jobs/drain";
import { metricsResponse } from "@/lib/server/metrics";
import { route, type Route } from "@/lib/server/route";

export const systemRoutes: Route[] = [
  route(getWork, async (_, context) => ({ items: (await waitingWork(context)).filter(({ keys }) => keys.length > 0) })),

  route(runCheckup, async (_, context) => ({ items: await examineInstallation(context, context.request.signal) })),

  route(getMetrics, (_, context) => metricsResponse(context)),

  route(getExport, async (_, context) => {
    const headers = {
      "content-type": "application/gzip",
      "content-disposition": 'attachment; filename="botsheriff.jsonl.gz"',
    };
    return new Response(await exportStream(context), { headers });
  }),
];
