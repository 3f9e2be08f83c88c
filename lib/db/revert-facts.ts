import { z } from "zod";
import type { RevertStory } from "@/lib/act/revert/texts";
import { failureSchema } from "@/lib/parse/failure";
import { suspectSchema } from "@/lib/triage/suspects/types";
import { recommendationSchema } from "@/lib/triage/verdict";
import type { Db } from "./connection";
import type { IncidentRow } from "./incidents/lookups";
import { incidentReproductions } from "./reproductions";

const BUILDS_NAMED = 10;

export const detailsSchema = z.object({
  failure: failureSchema.pick({ excerpt: true }),
  bots: z.array(z.object({ builderId: z.number(), firstFailure: z.object({ id: z.number(), number: z.number() }) })),
  suspects: z.array(suspectSchema.extend({ mark: z.string().nullable() })),
  recommendation: recommendationSchema,
});

async function readBuilds(db: Db, { bots }: z.infer<typeof detailsSchema>): Promise<RevertStory["builds"]> {
  const named = bots.slice(0, BUILDS_NAMED);
  const [builders, builds] = await Promise.all([
    db.builder.findMany({ where: { id: { in: named.map(({ builderId }) => builderId) } } }),
    db.build.findMany({ where: { id: { in: named.map(({ firstFailure }) => firstFailure.id) } } }),
  ]);
  return named.map(({ builderId, firstFailure }) => ({
    builder: builders.find(({ id }) => id === builderId)?.name ?? "a removed bot",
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
export async function readRevertStory(
  db: Db,
  incident: IncidentRow,
  sha: string,
): Promise<Omit<RevertStory, "commits">> {
  const details = detailsSchema.parse(incident.details);
  const suspect = details.suspects.find((candidate) => candidate.sha === sha);
  const { action, sha: recommended } = details.recommendation;
  const isLikely =
    suspect?.mark === "confirmed" ||
    (suspect?.probability ?? 0) >= 0.9 ||
    (action === "revert-now" && recommended === sha);
  const reasons = suspect?.reasons.filter(({ effect }) => effect === "for").map(({ text }) => text) ?? [];
  return {
    certainty: suspect?.mark === "verified" ? "causes" : isLikely ? "appears to cause" : "may have caused",
    reasons: [...(suspect?.mark === "verified" ? ["fails in a bisection, and its parent passes"] : []), ...reasons],
    cause: incident.message,
    test: incident.test,
    testCount: incident.testCount,
    builds: await readBuilds(db, details),
    builderCount: details.bots.length,
    excerpt: details.failure.excerpt,
    reproducer: await readReproducer(db, incident.id),
  };
}
