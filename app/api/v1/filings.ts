import { githubSettings } from "@/lib/act/github/client";
import { confirmFiling } from "@/lib/act/github/confirm";
import { previewOf } from "@/lib/act/github/preview";
import { planRevert } from "@/lib/act/revert/plan";
import { createFiling, getGitHub, getRevertPlan, listFilings, previewFiling } from "@/lib/api/filings";
import { filingsOfIncident } from "@/lib/db/filings";
import { resolveIncident } from "@/lib/db/incidents/lookups";
import { route, sharedRoute, type Route } from "@/lib/server/route";

export const filingsRoutes: Route[] = [
  route(getRevertPlan, async (request, context) => (await planRevert(context, request)).plan),
  route(previewFiling, async (request, context) => (await previewOf(context, request)).preview),
  route(createFiling, (request, context) => confirmFiling(context, request, context.actor.name)),
  sharedRoute(listFilings, async ({ id }, { db }) => ({
    items: await filingsOfIncident(db, await resolveIncident(db, id)),
    next: null,
  })),
  route(getGitHub, () => {
    const { token, apiUrl } = githubSettings();
    return { hasToken: token !== undefined, apiUrl };
  }),
];
