import { groupBy, mapValues, sumBy } from "es-toolkit";
import { z } from "zod";
import { testEffectSchema } from "@/lib/api/bisections";
import type { Incident } from "@/lib/api/incidents";
import { UserError } from "@/lib/errors";
import { soughtSchema, type Sought } from "@/lib/triage/bisect/judge";
import { priorsOf } from "@/lib/triage/bisect/priors";
import { effectOnTest } from "@/lib/triage/suspects/failing-test";
import { readRange } from "../commits";
import type { Db } from "../connection";
import type { IncidentRow } from "../incidents/lookups";
import { KEY_HASH } from "../incidents/outcomes";
import { judgeBuilds } from "./fleet";

export const MAX_RANGE = 5000;
const FAILURES_PER_BUILDER = 20;
const RECENT_BUILDS = 30;
/** However sure the ranking or a person is, every commit keeps a chance. */
const EVEN_SHARE = 0.01;
/** That a probe's machine does not behave as the bot did. */
const LEAST_DOUBT = 0.15;

/** What a bisection searches, fixed when it starts, so that it outlives changes to the incident. */
export const planSchema = z.object({
  branchId: z.number(),
  base: z.string(),
  commits: z.array(z.object({ sha: z.string(), subject: z.string(), prior: z.number(), test: testEffectSchema })),
  doubt: z.number(),
  sightings: z.object({ runs: z.number(), failed: z.number() }),
  /** By builder id. */
  sought: z.record(z.string(), soughtSchema),
});

export type Plan = z.infer<typeof planSchema>;

/** Why an incident cannot be bisected, if so. */
export function refusalOf({ range, frozen }: Incident): string | null {
  if (frozen) return "Its builds were pruned.";
  if (!range.lastPass || !range.firstFailure) return "No pass is known before the failure, so there is no range.";
  if (range.mayLackCommits) return "The range is from the master's change list and may lack commits. Wait for git.";
  if (!range.size) return "It passed and failed at the same commit, so there is no range.";
  return range.size > MAX_RANGE ? `The range has ${range.size} commits, and at most ${MAX_RANGE} are bisected.` : null;
}

async function soughtOn(db: Db, { id, bots }: Incident): Promise<Plan["sought"]> {
  const buildIds = bots.map(({ lastFailure }) => lastFailure.id);
  const rows = await db.$queryRaw<{ builderId: number; step: string; signature: string; test: string | null }[]>`
    SELECT build."builderId", own.* FROM "Build" build, LATERAL (
      SELECT failure.step, failure.signature, failure."stableTest" AS test
      FROM "Failure" failure WHERE failure."buildId" = build.id AND EXISTS (
        SELECT FROM "FailureKey" key JOIN "IncidentKey" shown ON shown."keyId" = key.id AND shown."incidentId" = ${id}
        WHERE key.hash = ${KEY_HASH})
      ORDER BY failure.id LIMIT ${FAILURES_PER_BUILDER}) own
    WHERE build.id = ANY(${buildIds}::int[])`;
  return mapValues(
    groupBy(rows, ({ builderId }) => String(builderId)),
    (own): Sought => {
      const step = own[0]?.step ?? "";
      return {
        step,
        failures: own.filter((row) => row.step === step).map(({ signature, test }) => ({ signature, test })),
      };
    },
  );
}

/** How the failing builders fared after the range, while the failure lasted. */
async function sightingsOf(db: Db, row: IncidentRow, sought: Plan["sought"]): Promise<Plan["sightings"]> {
  const position = { gt: row.rangeTo ?? 0, lte: row.activeTo ?? 0 };
  const judged = await judgeBuilds(db, sought, { branchId: row.branchId, position }, RECENT_BUILDS);
  const count = (wanted: string): number => judged.filter(({ outcome }) => outcome === wanted).length;
  const passed = Math.max(count("pass"), row.class === "intermittent" || row.class === "flaky" ? 1 : 0);
  return { runs: count("fail") + passed, failed: count("fail") };
}

export async function planFor(db: Db, row: IncidentRow, incident: Incident): Promise<Plan> {
  const refusal = refusalOf(incident);
  const [base, ...range] = refusal ? [] : await readRange(db, row.branchId, (row.rangeFrom ?? 0) - 1, row.rangeTo ?? 0);
  if (!base || range.length === 0) throw new UserError("conflict", refusal ?? "The range's commits are not stored.");
  const ranked = incident.suspects.map(({ commit, probability }) => ({ sha: commit.sha, probability }));
  const priors = priorsOf(
    range.map(({ sha }) => sha),
    ranked,
  );
  const sought = await soughtOn(db, incident);
  const effectOf = effectOnTest(incident.failure);
  const outside = incident.noneOfThese + sumBy(incident.otherChanges, ({ probability }) => probability);
  return {
    branchId: row.branchId,
    base: base.sha,
    commits: range.map((commit, index) => ({
      sha: commit.sha,
      subject: commit.subject,
      prior: (1 - EVEN_SHARE) * (priors[index] ?? 0) + EVEN_SHARE / range.length,
      test: effectOf(commit),
    })),
    doubt: Math.min(0.5, Math.max(LEAST_DOUBT, outside)),
    sightings: await sightingsOf(db, row, sought),
    sought,
  };
}
