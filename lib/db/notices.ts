import type { Db } from "./connection";
import type { Prisma, Webhook } from "./generated/client";
import { incidentsFor, type News } from "./news";

/** Asked again and again, so an incident is announced once its suspect or its bots come to match the filters. */
export async function untoldEvents(db: Db, webhook: Webhook): Promise<Prisma.IncidentEventWhereInput> {
  const wanted = await incidentsFor(db, { author: webhook.author ?? undefined, bot: webhook.bot ?? undefined });
  const webhookId = webhook.id;
  const unannounced = await db.incident.findMany({
    where: { ...wanted, tab: "open", notices: { none: { webhookId } } },
    select: { id: true },
  });
  const announced = await db.notice.findMany({ where: { webhookId, closed: false }, select: { incidentId: true } });
  return {
    quiet: false,
    OR: [
      { kind: "opened", incidentId: { in: unannounced.map(({ id }) => id) }, at: { gte: webhook.createdAt } },
      { kind: "ended", incidentId: { in: announced.map(({ incidentId }) => incidentId) } },
    ],
  };
}

export async function recordTold(db: Db, webhookId: number, { event, incidentId }: News): Promise<void> {
  const closed = event === "ended";
  await db.notice.upsert({
    where: { webhookId_incidentId: { webhookId, incidentId } },
    create: { webhookId, incidentId, closed },
    update: { closed },
  });
}

/** Open notices of incidents that have been merged, or have ended with nobody to be told. */
export const overtakenNotices = (webhookId: number): Prisma.NoticeWhereInput => ({
  webhookId,
  closed: false,
  incident: { OR: [{ mergedIntoId: { not: null } }, { events: { some: { kind: "ended", quiet: true } } }] },
});

/** Closes them. The incident that one was merged into counts as announced, and it is its ending that is told. */
export async function settleOvertakenNotices(db: Db, webhookId: number): Promise<void> {
  const notices = await db.notice.findMany({
    where: overtakenNotices(webhookId),
    select: { incidentId: true, incident: { select: { mergedIntoId: true } } },
  });
  const heirs = notices.flatMap(({ incident }) => incident.mergedIntoId ?? []);
  await db.notice.createMany({ data: heirs.map((incidentId) => ({ webhookId, incidentId })), skipDuplicates: true });
  await db.notice.updateMany({
    where: { webhookId, incidentId: { in: notices.map(({ incidentId }) => incidentId) } },
    data: { closed: true },
  });
}
