import { sortBy } from "es-toolkit";
import type { z } from "zod";
import type { startBisection } from "@/lib/api/bisections";
import type { Incident } from "@/lib/api/incidents";
import { UserError } from "@/lib/errors";
import type { Db } from "../connection";
import type { PrismaClient } from "../generated/client";
import { familyOf, resolveIncident } from "../incidents/lookups";
import { readIncident } from "../incidents/read";
import { settle } from "./change";
import { forcingBySource } from "./forcing";
import { planFor } from "./plan";
import { loadStanding, type Standing } from "./standing";

export interface ProbingBuilder {
  id: number;
  name: string;
  /** Null where builds cannot be forced. */
  budget: number | null;
}

/** The builders that show an incident: those with a worker online first, then the quickest. */
export async function probingBuilders(db: Db, { bots }: Incident): Promise<ProbingBuilder[]> {
  const forcing = await forcingBySource.read(db);
  const builds = await db.build.findMany({
    where: { id: { in: bots.map(({ lastFailure }) => lastFailure.id) } },
    select: { startedAt: true, finishedAt: true, builder: { omit: { workers: true } } },
  });
  return sortBy(builds, [
    ({ builder }) => Number(builder.online === false),
    ({ startedAt, finishedAt }) => (finishedAt?.getTime() ?? Infinity) - startedAt.getTime(),
  ]).map(({ builder: { id, name, sourceId, retired } }) => ({
    id,
    name,
    budget: retired ? null : (forcing[sourceId]?.budget ?? null),
  }));
}

type Request = z.output<typeof startBisection.input>;

function chooseBuilder(
  builders: ProbingBuilder[],
  { mode, builderId, budget }: Request,
): { builderId?: number; budget?: number } {
  const offered = builders.filter(({ id }) => id === (builderId ?? id));
  if (builderId !== undefined && offered.length === 0) {
    throw new UserError("invalid", `Builder ${builderId} does not show this incident.`);
  }
  if (mode !== "forced") return { builderId };
  const builder = offered.find((each) => each.budget !== null);
  if (!builder?.budget) {
    throw new UserError(
      "conflict",
      "Forced builds are not allowed on this incident's master. An admin can allow them in the settings.",
    );
  }
  if (budget && budget > builder.budget)
    throw new UserError("invalid", `The source's budget is ${builder.budget} builds.`);
  return { builderId: builder.id, budget: budget ?? builder.budget };
}

/** An incident has one running bisection, however it is probed, so asking twice starts one. */
export async function start(db: PrismaClient, request: Request, startedBy: string): Promise<Standing> {
  const row = await resolveIncident(db, request.id);
  const incident = await readIncident(db, row.id);
  const plan = await planFor(db, row, incident);
  const builders = (await probingBuilders(db, incident)).filter(({ id }) => id in plan.sought);
  const data = { mode: request.mode, error: null, ...chooseBuilder(builders, request) };
  return db.$transaction(async (tx) => {
    await tx.$executeRaw`SELECT FROM "Incident" WHERE id = ${row.id} FOR NO KEY UPDATE`;
    const running = await tx.bisection.findFirst({
      where: { incidentId: { in: await familyOf(tx, row.id) }, state: "running" },
      orderBy: { id: "desc" },
    });
    // A build that is awaited stays with its builder.
    const isAwaiting = running && (await loadStanding(tx, running.id)).awaited;
    const { id } = running
      ? await tx.bisection.update({
          where: { id: running.id },
          data: isAwaiting ? { ...data, builderId: running.builderId } : data,
        })
      : await tx.bisection.create({ data: { ...data, incidentId: row.id, plan, startedBy } });
    return settle(tx, await loadStanding(tx, id));
  });
}
