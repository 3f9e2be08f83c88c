import { chunk } from "es-toolkit";
import type { Context } from "@/lib/context";
import type { Db } from "@/lib/db/connection";
import { incidentsOfFailures, resolveIncident } from "@/lib/db/incidents/lookups";
import type { Build } from "./builds";
import { at } from "./dice";
import type { Break, Flake } from "./faults";
import { feed } from "./feed";
import { failingTests } from "./logs";
import type { Fleet } from "./simulate";

/** An outage is known by its build. */
type Cause = Break | Flake | Build;
const isBreak = (cause: Cause): cause is Break => "cause" in cause && cause.cause === "break";

interface Sighting {
  cause: Cause;
  incidentId: number | undefined;
}

export interface Share {
  of: number;
  share: number;
  /** Those that went against the target, in words. */
  misses: string[];
}

/** `explain` gives null for an item that is as it should be. */
function shareRight<T>(items: T[], explain: (item: T) => string | null): Share {
  const misses = items.flatMap((item) => explain(item) ?? []);
  return { of: items.length, share: 1 - misses.length / items.length, misses };
}

/** Each stored failure with its true cause and the incident that triage gave it. */
async function readSightings(db: Db, builds: Map<number, Build>): Promise<Sighting[]> {
  const sightings: Sighting[] = [];
  for (const failures of chunk(
    await db.failure.findMany({ select: { id: true, buildId: true, stableTest: true } }),
    2000,
  )) {
    const incidents = await incidentsOfFailures(
      db,
      failures.map(({ id }) => id),
    );
    for (const { id, buildId, stableTest } of failures) {
      const build = builds.get(buildId);
      if (!build) throw new Error(`Build ${buildId} is not the simulator's.`);
      const fault = failingTests(build).find(({ test }) => test.name === stableTest)?.fault ?? build.faults[0];
      sightings.push({ cause: fault ?? build, incidentId: incidents.get(id) });
    }
  }
  return sightings;
}

function collect<Key, Value>(pairs: [Key, Value][]): Map<Key, Set<Value>> {
  const sets = new Map<Key, Set<Value>>();
  for (const [key, value] of pairs) sets.set(key, (sets.get(key) ?? new Set<Value>()).add(value));
  return sets;
}

function describe(cause: Cause): string {
  if (!("cause" in cause)) return `${cause.outage} on ${cause.builder.name} at ${cause.position}`;
  const span = isBreak(cause) ? `${cause.from}..${cause.until}` : "flake";
  return `${cause.kind} ${span} rate ${cause.rate.toPrecision(1)} [${cause.needs.join()}] ${cause.tests[0]?.name ?? cause.wording}`;
}

/** Feeds the fleet, noting each "revert now" as it is given, and compares the incidents with the truth. */
export async function scoreFleet(context: Context, fleet: Fleet, commitsPerRound: number) {
  const { db } = context;
  const given = new Map<string, { id: number; suspectSha: string | null; when: string }>();
  const withheld = new Map<number | undefined, string>();
  async function afterRound(): Promise<void> {
    const open = await db.$queryRaw<{ id: number; suspectSha: string | null; nextStep: string; when: string }[]>`
      SELECT id, "suspectSha", "nextStep", concat_ws(' ', "rangeFrom" || '..' || "rangeTo", status,
        round("suspectProbability"::numeric, 3), jsonb_path_query_array(details, '$.recommendation.reasons[*].code')) AS "when"
      FROM "Incident" WHERE tab = 'open' AND "nextStep" <> 'wait'`;
    for (const { nextStep, ...answer } of open) {
      const key = `${answer.id} ${answer.suspectSha}`;
      if (nextStep !== "revert-now") withheld.set(answer.id, answer.when);
      else if (!given.has(key)) given.set(key, answer);
    }
  }
  const sightings = await readSightings(db, await feed(context, fleet, { commitsPerRound, afterRound }));
  const incidentsOf = collect(sightings.map(({ cause, incidentId }) => [cause, incidentId]));
  const causesIn = collect(sightings.map(({ cause, incidentId }) => [incidentId, cause]));
  const rows = await db.incident.findMany({ select: { id: true, rangeFrom: true, rangeTo: true, suspectSha: true } });
  const incidents = new Map<number | undefined, (typeof rows)[number]>(rows.map((row) => [row.id, row]));
  const idsOf = (cause: Cause): (number | undefined)[] => [...(incidentsOf.get(cause) ?? [])];

  const answers: { miss: string; right: Break | undefined }[] = [];
  for (const { id, suspectSha: sha, when } of given.values()) {
    const shown = [...(causesIn.get((await resolveIncident(db, id).catch(() => ({ id }))).id) ?? [])];
    const named = fleet.commits.findIndex((commit) => commit.sha === sha);
    const miss = `incident ${id} named ${named} (${when}) for ${shown.slice(0, 2).map(describe).join(" and ")}`;
    answers.push({ miss, right: shown.filter(isBreak).find(({ from }) => at(fleet.commits, from).sha === sha) });
  }
  // A break that no builder happened to show cannot be triaged.
  const breaks = fleet.breaks.filter((fault) => incidentsOf.has(fault));
  const hasRange = (id: number | undefined): boolean => (incidents.get(id)?.rangeTo ?? null) !== null;
  const ranged = breaks.filter((fault) => idsOf(fault).some(hasRange));
  const noise = sightings.filter(({ cause }) => !isBreak(cause));

  return {
    breaksThatAreOneIncident: shareRight(breaks, (fault) => {
      const ids = idsOf(fault);
      const others = [...(causesIn.get(ids[0]) ?? [])].filter((cause) => cause !== fault);
      if (ids.length === 1 && ids[0] !== undefined && others.length === 0) return null;
      return `${describe(fault)}: in ${ids.join()}${others[0] ? `, with ${describe(others[0])}` : ""}`;
    }),
    // A break that is seen once or twice and mended unannounced looks like a flake, and gets no range.
    breaksThatHaveARange: shareRight(breaks, (fault) => (idsOf(fault).every(hasRange) ? null : describe(fault))),
    rangesThatHoldTheCulprit: shareRight(ranged, (fault) => {
      const wrong = idsOf(fault)
        .filter(hasRange)
        .map((id) => incidents.get(id))
        .filter((incident) => (incident?.rangeFrom ?? -1) >= fault.from || (incident?.rangeTo ?? -1) < fault.from);
      return wrong.length === 0 ? null : `${describe(fault)}: ${JSON.stringify(wrong)}`;
    }),
    flakesAndOutagesThatBlameNobody: shareRight(noise, ({ cause, incidentId }) =>
      incidents.get(incidentId)?.suspectSha ? `${describe(cause)}: in ${incidentId}` : null,
    ),
    revertsThatNameTheCulprit: shareRight(answers, ({ miss, right }) => (right ? null : miss)),
    breaksThatGetARevert: shareRight(breaks, (fault) =>
      answers.some(({ right }) => right === fault)
        ? null
        : `${describe(fault)}: ${withheld.get(idsOf(fault)[0]) ?? "mended before it was seen"}`,
    ),
  };
}
