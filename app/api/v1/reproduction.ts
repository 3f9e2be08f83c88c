import { getFailureReproduction, listIncidentReproductions } from "@/lib/api/reproduction";
import { failureReproduction, incidentReproductions } from "@/lib/db/reproductions";
import { sharedRoute, type Route } from "@/lib/server/route";

export const reproductionRoutes: Route[] = [
  sharedRoute(getFailureReproduction, ({ id, revision }, { db }) => failureReproduction(db, id, revision)),
  sharedRoute(listIncidentReproductions, async ({ id, ...options }, { db }) => ({
    items: await incidentReproductions(db, id, options),
    next: null,
  })),
];
