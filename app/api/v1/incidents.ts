import {
  decide,
  getIncident,
  getIncidentGrid,
  listIncidents,
  listIncidentTests,
  rebuildIncidents,
  undoDecision,
} from "@/lib/api/incidents";
import { readGrid } from "@/lib/db/incidents/grid";
import { readIncidentPage, readTestPage } from "@/lib/db/incidents/list";
import { resolveIncident } from "@/lib/db/incidents/lookups";
import { readIncident } from "@/lib/db/incidents/read";
import { requestRebuild } from "@/lib/db/incidents/tasks";
import { recordDecision, revokeDecision } from "@/lib/jobs/triage/decisions";
import { route, sharedRoute, type Route } from "@/lib/server/route";

export const incidentsRoutes: Route[] = [
  sharedRoute(listIncidents, (query, { db }) => readIncidentPage(db, query)),
  route(rebuildIncidents, async (_, { db }) => ({ branches: await requestRebuild(db) })),
  sharedRoute(getIncident, ({ id }, { db }) => readIncident(db, id)),
  sharedRoute(listIncidentTests, async (query, { db }) =>
    readTestPage(db, { ...query, id: (await resolveIncident(db, query.id)).id }),
  ),
  sharedRoute(getIncidentGrid, async ({ id }, { db }) => readGrid(db, await resolveIncident(db, id))),
  route(decide, ({ id, decision }, context) => recordDecision(context, id, context.actor.name, decision)),
  route(undoDecision, ({ id }, context) => revokeDecision(context, id, context.actor.name)),
];
