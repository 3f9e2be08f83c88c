import { start } from "@/lib/db/bisections/start";
import type { PrismaClient } from "@/lib/db/generated/client";
import { createDice } from "../simulator/dice";
import { LONG_LOG } from "./dataset";

const COUNT = 60;
const BISECTIONS = 5;

/** What to ask about, drawn from the whole history, so that no cache or recent corner flatters a figure. It starts the bisections. */
export async function drawSamples(db: PrismaClient) {
  const dice = createDice(7);
  const draw = <T>(rows: T[]): T[] => Array.from({ length: COUNT }, () => dice.pick(rows));
  const byId = { orderBy: { id: "asc" } } as const;
  const failures = draw(
    await db.failure.findMany({
      ...byId,
      select: { id: true, buildId: true, logId: true, stableTest: true, blameFrame: true },
    }),
  );
  const commits = draw(await db.commit.findMany({ ...byId, select: { sha: true, authorEmail: true } }));
  const incidents = await db.incident.findMany({
    ...byId,
    where: { class: "regression", tab: { not: null } },
    select: { id: true, rangeFrom: true },
  });
  const bisections: number[] = [];
  for (const { id } of draw(incidents.filter(({ rangeFrom }) => rangeFrom !== null)).slice(0, BISECTIONS)) {
    bisections.push((await start(db, { id, mode: "manual" }, "bench")).row.id);
  }
  return {
    bisections,
    bots: draw(await db.builder.findMany({ ...byId, select: { id: true } })).map(({ id }) => id),
    builds: failures.map(({ buildId }) => buildId),
    failures: failures.map(({ id }) => id),
    logs: failures.flatMap(({ logId }) => logId ?? []),
    tests: failures.flatMap(({ stableTest }) => stableTest ?? []),
    functions: failures.flatMap(({ blameFrame }) => blameFrame ?? []),
    incidents: draw(incidents).map(({ id }) => id),
    commits: commits.map(({ sha }) => sha),
    authors: commits.map(({ authorEmail }) => authorEmail),
    sources: [(await db.source.findFirstOrThrow()).id],
    longLog: (await db.log.findFirstOrThrow({ where: { name: LONG_LOG.name } })).id,
  };
}

export type Samples = Awaited<ReturnType<typeof drawSamples>>;
