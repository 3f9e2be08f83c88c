import { getFailureReproduction, listIncidentReproductions } from "@/lib/api/reproduction";
import { failureReproduction, incidentReproductions } from "@/lib/db/reproductions";
import { route, type Route } from "@/lib/server/route";

export const reproductionRoutes: Route[] = [
  route(getFailureReproduction, ({ id, revision }, { db }) => failureReproduction(db, id, revision)),
  route(listIncidentReproductions, async ({ id, ...options }, { db }) => ({
    items: await incidentReproductions(db, id, options),
    next: null,
  })),
];
