import { z } from "zod";
import { assess, BASE, type Search, type Trial } from "@/lib/triage/bisect";
import { priorsOf } from "@/lib/triage/bisect/priors";
import { rankSuspects } from "@/lib/triage/suspects";
import { caseSchema, queryOf } from "./cases";

const searchSchema = caseSchema.extend({
  atTip: z.object({ runs: z.number(), failed: z.number() }),
  probes: z.array(z.object({ sha: z.string(), failed: z.boolean() })),
});

/** A search in which the newest commit is known to be bad, and the one before the range to be good. */
export function searchBetweenSureEnds(priors: number[], atTip: Search["sightings"], probes: Trial[]): Search {
  const ends: Trial[] = [
    { index: BASE, outcome: "pass", fresh: false },
    { index: priors.length - 1, outcome: "fail", fresh: false },
  ];
  const counted = Math.sign(atTip.failed);
  const sightings = { runs: atTip.runs - counted, failed: atTip.failed - counted };
  return { priors, sightings, doubt: 0, trials: [...ends, ...probes] };
}

export function answerBisect(input: unknown): object {
  const given = searchSchema.parse(input);
  const order = given.candidates.map(({ sha }) => sha);
  const probes = given.probes.map(({ sha, failed }): Trial => ({
    index: order.indexOf(sha),
    outcome: failed ? "fail" : "pass",
    fresh: true,
  }));
  const priors = priorsOf(order, rankSuspects(queryOf(given)).suspects);
  const { step } = assess(searchBetweenSureEnds(priors, given.atTip, probes));
  if (step.kind === "verified") return { id: given.id, culprit: order[step.index] };
  if (step.kind === "probe") return { id: given.id, next: order[step.index] };
  throw new Error(`${given.id}: the probes contradict the ends of the range.`);
}
