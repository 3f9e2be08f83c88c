import { uniqBy } from "es-toolkit";
import { groupedNear } from "@/lib/db/incidents/grouped";
import { landedAtEnd } from "@/lib/triage/incidents/blame";
import { groupLeads, mayMeet, type Studied } from "@/lib/triage/incidents/grouping";
import {
  breakagesOf,
  leadsOf,
  shapesIn,
  testsOf,
  windowOf,
  type Lead,
  type Window,
} from "@/lib/triage/incidents/leads";
import type { Keys, Symptom } from "@/lib/triage/incidents/types";
import { testUnit } from "@/lib/triage/incidents/units";
import { examplesToRead, inquire } from "./inquiry";
import type { Pass } from "./pass";
import type { Incidents, Loaded, WorkingSet } from "./working-set";

/** Reading diffs from git for each of more leads than this would take too long. */
const LEADS_WITH_DIFFS = 12;

export const windowsOf = (symptoms: Symptom[]): Window[] =>
  uniqBy(
    shapesIn(symptoms).flatMap((shape) => windowOf(shape) ?? []),
    ({ after, upTo }) => `${after} ${upTo}`,
  );

/** Intermittent symptoms have no range to be found by, so they are found by their tests. */
export const testUnitsOf = (symptoms: Symptom[], keys: Keys): string[] =>
  testsOf(
    symptoms.filter(({ shape }) => shape.kind === "intermittent"),
    keys,
  ).map(testUnit);

async function study(pass: Pass, lead: Lead, peers: Lead[]): Promise<Studied> {
  const unstudied = { ...lead, failure: undefined, ranking: null, reverted: false };
  if (lead.symptoms[0]?.shape.kind !== "steady" || !peers.some((peer) => peer !== lead && mayMeet(lead, peer)))
    return unstudied;
  const crowd = peers.filter(
    ({ window }) => window?.after === lead.window?.after && window?.upTo === lead.window?.upTo,
  );
  const { seen, blame } = await inquire(pass, lead.symptoms, { withDiffs: crowd.length <= LEADS_WITH_DIFFS });
  const top = blame?.ranking.suspects[0];
  const reverts = blame ? landedAtEnd(blame.circumstances.links, blame.circumstances.closing, "reverts") : [];
  const reverted = top !== undefined && top.probability >= 0.5 && reverts.some(({ to }) => to === top.sha);
  return { ...lead, failure: seen[0]?.failure, ranking: blame?.ranking ?? null, reverted };
}

/** The incident whose symptoms these are, if they are all of them and no others. */
export function unchangedAs(group: Symptom[], owners: ReadonlyMap<Symptom | undefined, Loaded>): Loaded | undefined {
  const owner = owners.get(group[0]);
  return owner?.symptoms.length === group.length && group.every((symptom) => owners.get(symptom) === owner)
    ? owner
    : undefined;
}

export const ownersIn = ({ incidents }: WorkingSet): Map<Symptom, Loaded> =>
  new Map([...incidents].flatMap((incident) => incident.symptoms.map((symptom) => [symptom, incident] as const)));

/** Groups the working set, drawing in its neighbours until no group that changed could reach any further. */
export async function regroup(pass: Pass, incidents: Incidents, working: WorkingSet): Promise<Symptom[][]> {
  const { context, branch, keys } = pass;
  const studied = new Map<Symptom | undefined, Studied>();
  let groups: Symptom[][] | undefined;
  for (
    let changed = [...working.symptoms, ...[...working.incidents].flatMap(({ symptoms }) => symptoms)];
    changed.length > 0;
  ) {
    const near = { windows: windowsOf(changed), units: testUnitsOf(changed, keys) };
    const inSet = [...working.incidents].map(({ id }) => id);
    const rows = (await groupedNear(context.db, branch.branchId, near, inSet)).filter(({ frozen }) => !frozen);
    if (groups && rows.length === 0) break;
    await incidents.add(rows.filter(({ id }) => !incidents.byId.has(id)));
    for (const neighbour of await incidents.load(rows.map(({ id }) => id))) {
      working.incidents.add(neighbour);
      working.symptoms = working.symptoms.concat(neighbour.symptoms);
    }
    const leads = leadsOf(working.symptoms, keys);
    await pass.seen(leads.filter(({ window }) => window).flatMap(({ symptoms }) => examplesToRead(pass, symptoms)));
    // With the last pass, which an incident's page names.
    await pass.loadCommits(windowsOf(working.symptoms).map(({ after, upTo }) => ({ after: after - 1, upTo })));
    await pass.loadBuilders(breakagesOf(working.symptoms).map(({ builderId }) => builderId));
    const all: Studied[] = [];
    for (const lead of leads) {
      const before = studied.get(lead.symptoms[0]);
      const same = before?.failure && before.symptoms.length === lead.symptoms.length;
      const result = same ? { ...before, ...lead } : await study(pass, lead, leads);
      studied.set(lead.symptoms[0], result);
      all.push(result);
    }
    groups = groupLeads(all, keys);
    const owners = ownersIn(working);
    changed = groups.filter((group) => !unchangedAs(group, owners)).flat();
  }
  return groups ?? [];
}
