import { CREDENTIALS_HINT, hasCredentials } from "@/lib/act/bisect/force";
import * as api from "@/lib/api/bisections";
import { numbersInCursor } from "@/lib/api/cursor";
import { toPage } from "@/lib/api/fields";
import { addMark, cancel, undoMark } from "@/lib/db/bisections/change";
import { forcingBySource, setForcing } from "@/lib/db/bisections/forcing";
import { refusalOf } from "@/lib/db/bisections/plan";
import { loadStanding } from "@/lib/db/bisections/standing";
import { probingBuilders, start } from "@/lib/db/bisections/start";
import { viewOf } from "@/lib/db/bisections/view";
import { familyOf } from "@/lib/db/incidents/lookups";
import { readIncident } from "@/lib/db/incidents/read";
import { found, UserError } from "@/lib/errors";
import { route, sharedRoute, type Route } from "@/lib/server/route";

export const bisectionsRoutes: Route[] = [
  sharedRoute(api.listBisections, async ({ id, limit, cursor }, { db }) => {
    const [before] = numbersInCursor(cursor);
    const incident = await readIncident(db, id);
    const rows = await db.bisection.findMany({
      where: { incidentId: { in: await familyOf(db, incident.id) }, id: { lt: before } },
      omit: { plan: true },
      orderBy: { id: "desc" },
      take: limit + 1,
    });
    return {
      ...toPage(rows, limit, (last) => last.id),
      refusal: refusalOf(incident),
      builders: await probingBuilders(db, incident),
    };
  }),
  route(api.startBisection, async (request, { db, actor }) => viewOf(db, await start(db, request, actor.name))),
  sharedRoute(api.getBisection, async ({ id }, { db }) => viewOf(db, await loadStanding(db, id))),
  route(api.markProbe, async (mark, { db, actor }) => viewOf(db, await addMark(db, mark, actor.name))),
  route(api.undoProbe, async ({ id, probeId }, { db }) => viewOf(db, await undoMark(db, id, probeId))),
  route(api.cancelBisection, async ({ id }, { db }) => viewOf(db, await cancel(db, id))),

  route(api.getForcing, async ({ id }, { db }) => {
    found(await db.source.findUnique({ where: { id }, select: { id: true } }), `Source ${id}`);
    return { forcing: (await forcingBySource.read(db))[id] ?? null };
  }),
  route(api.allowForcing, async ({ id, ...forcing }, { db }) => {
    if (!hasCredentials())
      throw new UserError("conflict", `First set ${CREDENTIALS_HINT}, in the server's environment.`);
    await setForcing(db, id, forcing);
    return { ok: true as const };
  }),
  route(api.forbidForcing, async ({ id }, { db }) => {
    await setForcing(db, id, null);
    return { ok: true as const };
  }),
];
