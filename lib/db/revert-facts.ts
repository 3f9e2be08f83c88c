import type { RevertStory } from "@/lib/act/revert/texts";
import type { Incident } from "@/lib/api/incidents";
import { REVERT_PROBABILITY } from "@/lib/triage/recommend";
import type { Db } from "./connection";
import { incidentReproductions } from "./reproductions";

const BUILDS_NAMED = 10;

async function readBuilds(db: Db, { bots }: Incident): Promise<RevertStory["builds"]> {
  const named = bots.slice(0, BUILDS_NAMED);
  const builds = await db.build.findMany({ where: { id: { in: named.map(({ firstFailure }) => firstFailure.id) } } });
  return named.map(({ builder, firstFailure }) => ({
    builder: builder.name,
    number: firstFailure.number,
    url: builds.find(({ id }) => id === firstFailure.id)?.url ?? null,
  }));
}

async function readReproducer(db: Db, incidentId: number): Promise<RevertStory["reproducer"]> {
  const [easiest] = await incidentReproductions(db, incidentId);
  if (!easiest) return null;
  // Its checkout step may name a folder on this server.
  const steps = easiest.commands.slice(2).filter(({ title }) => !title.startsWith("Or "));
  const commands = steps.map(({ text }) => text).join("\n") || easiest.failingCommand;
  return commands ? { ...easiest, builder: easiest.builder.name, commands } : null;
}

/** What an incident has to say against one commit. */
export async function readRevertStory(db: Db, incident: Incident, sha: string): Promise<Omit<RevertStory, "commits">> {
  const suspect = incident.suspects.find(({ commit }) => commit.sha === sha);
  const { action, sha: recommended } = incident.recommendation;
  const isLikely =
    suspect?.mark === "confirmed" ||
    (suspect?.probability ?? 0) >= REVERT_PROBABILITY ||
    (action === "revert-now" && recommended === sha);
  const reasons = suspect?.reasons.filter(({ effect }) => effect === "for").map(({ text }) => text) ?? [];
  const { size, firstFailure, mayLackCommits } = incident.range;
  const isAlone = size === 1 && firstFailure?.sha === sha && !mayLackCommits;
  return {
    certainty: suspect?.mark === "verified" ? "causes" : isLikely ? "appears to cause" : "may have caused",
    reasons: [
      ...(suspect?.mark === "verified" ? ["fails in a bisection, and its parent passes"] : []),
      ...(isAlone ? ["is the only commit between the last pass and the first failure"] : []),
      ...reasons,
    ],
    cause: incident.cause.message,
    test: incident.cause.test,
    testCount: incident.testCount,
    builds: await readBuilds(db, incident),
    builderCount: incident.builderCount,
    excerpt: incident.failure.excerpt,
    reproducer: await readReproducer(db, incident.id),
  };
}
