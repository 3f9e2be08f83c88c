import { ForceRefusal, prepareForce } from "@/lib/act/bisect/force";
import { buildOfRequest, findRequest, newestRequestId } from "@/lib/act/bisect/requests";
import { changeBisection } from "@/lib/db/bisections/change";
import { judgeBuilds } from "@/lib/db/bisections/fleet";
import { forcingBySource } from "@/lib/db/bisections/forcing";
import { commitAt, type Standing } from "@/lib/db/bisections/standing";
import type { Prisma, PrismaClient, Probe } from "@/lib/db/generated/client";
import { clientFor } from "@/lib/sources/adapters";
import { dateOf } from "@/lib/sources/buildbot/rest";
import type { Http } from "@/lib/sources/http";
import type { JobContext } from "../job";

/** A request that the master does not show by then never reached it. */
const ARRIVAL_MS = 5 * 60_000;

interface Target {
  http: Http;
  builder: { id: number; name: string; externalId: string; sourceId: number };
}

async function targetOf(context: JobContext, { row }: Standing): Promise<Target> {
  const builder = await context.db.builder.findUnique({
    where: { id: row.builderId ?? 0 },
    include: { source: { include: { repository: true } } },
  });
  const { externalId, source } = builder ?? {};
  if (!builder || !externalId || !source?.url) throw new ForceRefusal("The builder is no longer on its master.");
  return { builder: { ...builder, externalId }, http: clientFor(context, source).http };
}

async function record(db: PrismaClient, { bisectionId, id }: Probe, data: Prisma.ProbeUpdateInput): Promise<true> {
  await changeBisection(db, bisectionId, (tx) => tx.probe.update({ where: { id }, data }));
  return true;
}

/** The probe is stored before the request is sent, so that after a crash it is looked for and not sent again. */
async function forceNext({ db }: JobContext, standing: Standing, { http, builder }: Target): Promise<boolean> {
  const { row, plan, step, forcedCount } = standing;
  if (step.kind !== "probe") return false;
  const forcing = (await forcingBySource.read(db))[builder.sourceId];
  if (!forcing) throw new ForceRefusal("Forced builds are no longer allowed on this master.");
  const budget = Math.min(row.budget, forcing.budget);
  if (forcedCount >= budget) throw new ForceRefusal(`The budget of ${budget} forced builds is spent.`);

  const { sha } = commitAt(plan, step.index);
  const { name: branch } = await db.branch.findUniqueOrThrow({ where: { id: plan.branchId } });
  const reason = `Bisecting botsheriff incident ${row.incidentId}`;
  const send = await prepareForce(http, { builder, scheduler: forcing.scheduler, revision: sha, branch, reason });
  const data = {
    bisectionId: row.id,
    sha,
    origin: "forced" as const,
    actor: builder.name,
    afterRequestId: await newestRequestId(http),
  };
  const { awaited } = await changeBisection(db, row.id, async (tx, { row: now }) => {
    if (now.state === "running" && now.mode === "forced" && now.builderId === builder.id)
      await tx.probe.create({ data });
  });
  if (!awaited) return true;
  const requestId = await send().catch(async (error: unknown) => {
    if (error instanceof ForceRefusal) await db.probe.delete({ where: { id: awaited.id } });
    throw error;
  });
  await db.probe.update({ where: { id: awaited.id }, data: { requestId } });
  return false;
}

async function recover({ db }: JobContext, probe: Probe, { http, builder }: Target): Promise<boolean> {
  const requestId = await findRequest(http, builder.externalId, probe.afterRequestId ?? 0, probe.sha);
  if (requestId !== null) return record(db, probe, { requestId });
  if (Date.now() - probe.createdAt.getTime() < ARRIVAL_MS) return false;
  return record(db, probe, { undoneAt: new Date(), note: "the request never reached the master" });
}

/** The build is read and parsed as any other, by ingest. */
async function collect(
  { db }: JobContext,
  { plan }: Standing,
  probe: Probe,
  requestId: number,
  target: Target,
): Promise<boolean> {
  const { http, builder } = target;
  const build = await buildOfRequest(http, requestId);
  if (build === "waiting") return false;
  if (build === "none") return record(db, probe, { undoneAt: new Date(), note: "the request ended without a build" });
  const where = { builderId: builder.id, number: build.number, startedAt: dateOf(build.started_at) };
  const [judged] = await judgeBuilds(db, plan.sought, where, 1);
  if (!judged) {
    await db.source.updateMany({
      where: { id: builder.sourceId, errorCount: 0, pausedUntil: null },
      data: { nextSyncAt: new Date() },
    });
    return false;
  }
  const { buildId, revision, outcome, note } = judged;
  await db.probe.deleteMany({ where: { bisectionId: probe.bisectionId, buildId, origin: "fleet" } });
  if (revision !== probe.sha)
    return record(db, probe, { buildId, outcome: "skip", note: "the bot built another revision" });
  return record(db, probe, { buildId, outcome, note });
}

/** Takes one step, and says whether the next can follow at once. */
export async function advanceForcing(context: JobContext, standing: Standing): Promise<boolean> {
  const target = await targetOf(context, standing);
  const { awaited } = standing;
  if (!awaited) return forceNext(context, standing, target);
  return awaited.requestId === null
    ? recover(context, awaited, target)
    : collect(context, standing, awaited, awaited.requestId, target);
}
