import { maxBy } from "es-toolkit";
import { z } from "zod";
import { getBuilds, type RestBuild } from "@/lib/sources/buildbot/rest";
import type { Http, Query } from "@/lib/sources/http";
import { unlessMissing } from "@/lib/sources/source-error";

const requestsSchema = z.object({
  buildrequests: z.array(z.object({ buildrequestid: z.number(), buildsetid: z.number(), complete: z.boolean() })),
});
const buildsetsSchema = z.object({
  buildsets: z.array(z.object({ sourcestamps: z.array(z.object({ revision: z.string().nullable() })) })),
});

/** A lost request is among the first that its builder got afterwards. */
const MOST_TO_SEARCH = 50;

async function getRequests(http: Http, path: string, query?: Query) {
  return (await http.json(`api/v2/${path}`, requestsSchema, query)).buildrequests;
}

/** Any request that is made later has a higher id. */
export async function newestRequestId(http: Http): Promise<number> {
  const [newest] = await getRequests(http, "buildrequests", { order: "-buildrequestid", limit: 1 });
  return newest?.buildrequestid ?? 0;
}

/** Finds a request whose answer was lost. */
export async function findRequest(
  http: Http,
  builderId: string,
  afterId: number,
  revision: string,
): Promise<number | null> {
  const query = { buildrequestid__gt: afterId, order: "buildrequestid", limit: MOST_TO_SEARCH };
  for (const { buildrequestid, buildsetid } of await getRequests(http, `builders/${builderId}/buildrequests`, query)) {
    const { buildsets } = await http.json(`api/v2/buildsets/${buildsetid}`, buildsetsSchema);
    if (buildsets[0]?.sourcestamps.some((stamp) => stamp.revision === revision)) return buildrequestid;
  }
  return null;
}

/** A request gets another build each time its worker is lost, so its last one counts. It may end with none. */
export async function buildOfRequest(http: Http, requestId: number): Promise<RestBuild | "waiting" | "none"> {
  const [request] = (await unlessMissing(getRequests(http, `buildrequests/${requestId}`))) ?? [];
  if (!request) return "none";
  if (!request.complete) return "waiting";
  const { builds } = await getBuilds(http, `buildrequests/${requestId}/builds`);
  return maxBy(builds, ({ buildid }) => buildid) ?? "none";
}
