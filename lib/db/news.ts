import type { Audience } from "@/lib/api/notifications";
import { actionSchema, type Action } from "@/lib/triage/verdict";
import type { Db } from "./connection";
import type { IncidentEventKind, Prisma } from "./generated/client";

/** Below this a suspect is a guess, and its author should not hear of it. */
const LIKELY = 0.5;
const BOTS_NAMED = 5;

/** That an incident opened or ended, with what a short message needs. */
export interface News {
  event: IncidentEventKind;
  at: Date;
  incidentId: number;
  status: string;
  cause: { kind: string; message: string; test: string | null };
  testCount: number;
  botCount: number;
  bots: string[];
  /** Null unless it is more likely than not. */
  suspect: { sha: string; subject: string; author: string; probability: number } | null;
  nextStep: Action;
}

/** The regressions that an audience wants: never flakes or machines. */
export async function incidentsFor(db: Db, { author, bot }: Audience): Promise<Prisma.IncidentWhereInput> {
  const builders = bot ? await db.builder.findMany({ where: { name: bot }, select: { id: true } }) : null;
  return {
    class: { in: ["regression", "intermittent"] },
    tab: { in: ["open", "ended"] },
    ...(builders && { builderIds: { hasSome: builders.map(({ id }) => id) } }),
    ...(author && {
      suspectAuthor: { contains: author.replace(/[%_\\]/g, "\\$&"), mode: "insensitive" },
      suspectProbability: { gte: LIKELY },
    }),
  };
}

/** The newest events that match, newest first. */
export async function readNews(db: Db, where: Prisma.IncidentEventWhereInput, limit: number): Promise<News[]> {
  const events = await db.incidentEvent.findMany({
    where,
    orderBy: { id: "desc" },
    take: limit,
    include: { incident: { omit: { symptoms: true, details: true } } },
  });
  const incidents = events.map(({ incident }) => incident);
  const builders = await db.builder.findMany({
    where: { id: { in: incidents.flatMap(({ builderIds }) => builderIds.slice(0, BOTS_NAMED)) } },
    select: { id: true, name: true },
  });
  const commits = await db.commit.findMany({
    where: { sha: { in: incidents.flatMap(({ suspectSha }) => suspectSha ?? []) } },
    select: { sha: true, subject: true, authorName: true },
  });
  const names = new Map(builders.map(({ id, name }) => [id, name]));
  return events.map(({ kind: event, incident }) => {
    const { kind, message, test, status, testCount, builderIds } = incident;
    const commit = commits.find(({ sha }) => sha === incident.suspectSha);
    const probability = incident.suspectProbability ?? 0;
    return {
      event,
      at: (event === "ended" && incident.endedAt) || incident.openedAt,
      incidentId: incident.id,
      status,
      cause: { kind, message, test },
      testCount,
      botCount: builderIds.length,
      bots: builderIds.slice(0, BOTS_NAMED).flatMap((id) => names.get(id) ?? []),
      suspect:
        commit && probability >= LIKELY
          ? { sha: commit.sha, subject: commit.subject, author: commit.authorName, probability }
          : null,
      nextStep: actionSchema.parse(incident.nextStep),
    };
  });
}
