import { uniq } from "es-toolkit";
import type { Context } from "@/lib/context";
import type { StoredBreakage } from "@/lib/db/incidents/evidence";
import { dirtyIncidentIds, pendingBreakages } from "@/lib/db/incidents/grouped";
import { writeFindings, type Findings } from "@/lib/db/incidents/write";
import { pack } from "@/lib/triage/incidents/packing";
import { least, most } from "@/lib/triage/incidents/ranges";
import type { Keys, Symptom } from "@/lib/triage/incidents/types";
import type { JobContext } from "../job";
import { regroup, testUnitsOf, windowsOf } from "./grouping";
import { intake } from "./intake";
import { nameGroups } from "./naming";
import { noteRound, restWhileBuildsCome } from "./pace";
import { Pass } from "./pass";
import { viewsOf } from "./views";
import { gather, Incidents } from "./working-set";

/** So many batches of builds are taken in before incidents follow, since one round serves them all. */
const BATCHES_AT_ONCE = 20;

function groupedRow(id: number, symptoms: Symptom[], keys: Keys): Findings["grouped"][number] {
  const windows = windowsOf(symptoms);
  const hull =
    windows.length > 0
      ? { after: least(windows.map(({ after }) => after)), upTo: most(windows.map(({ upTo }) => upTo)) }
      : null;
  return {
    id,
    packed: pack(symptoms),
    hull,
    units: uniq([...symptoms.map(({ unit }) => unit), ...testUnitsOf(symptoms, keys)]),
  };
}

/** Brings incidents into line with some pending breakages and dirty incidents. It is lost if another writer comes first. */
async function round(
  context: Context,
  branchId: number,
  version: number,
  pending: StoredBreakage[],
  dirtyIds: number[],
): Promise<boolean> {
  const pass = await Pass.begin(context, branchId);
  const incidents = new Incidents(pass);
  const dirty = (await incidents.load(dirtyIds)).filter(({ frozen }) => !frozen);
  const working = await gather(pass, incidents, pending, dirty);
  const named = await nameGroups(pass, working, await regroup(pass, incidents, working));
  const idsOf = (state: StoredBreakage["pending"]): number[] =>
    pending.filter((one) => one.pending === state).map(({ id }) => id);
  const loud = new Set(pending.filter(({ quiet }) => !quiet).map(({ id }) => id));
  const views = await viewsOf(pass, incidents, named, dirtyIds, loud);
  const findings: Findings = {
    ...views,
    branchId,
    created: named.created,
    grouped: [...named.symptoms].map(([id, symptoms]) => groupedRow(id, symptoms, pass.keys)),
    settled: [...dirtyIds, ...views.shown.map(({ id }) => id)],
    breakages: { added: idsOf("added"), removed: idsOf("removed") },
  };
  return context.db.$transaction((tx) => writeFindings(tx, version, findings));
}

/** Does some of a branch's waiting work. */
export async function triageBranch(context: JobContext, branchId: number): Promise<void> {
  const { db } = context;
  await restWhileBuildsCome(context, branchId);
  let more = true;
  for (let batch = 0; more && batch < BATCHES_AT_ONCE; batch++) more = await intake(db, branchId);
  const state = await db.triageState.findUnique({ where: { branchId } });
  if (!state?.busy || (state.rebuilding && more)) return;
  const { version } = state;
  const pending = await pendingBreakages(db, branchId);
  // After a rebuild, a dirty incident's breakages may still have their old positions.
  const dirty = state.rebuilding && pending.length > 0 ? [] : await dirtyIncidentIds(db, branchId);
  if (pending.length + dirty.length === 0) {
    await db.triageState.updateMany({ where: { branchId, version }, data: { busy: false, rebuilding: false } });
    return;
  }
  const began = Date.now();
  await round(context, branchId, version, pending, dirty);
  noteRound(branchId, Date.now() - began);
}

/** Describes these incidents again at once, whatever else is waiting, so that a decision shows in the next read. */
export async function settleIncidents(context: Context, branchId: number, ids: number[]): Promise<void> {
  const { db } = context;
  for (let written = false; !written;) {
    const { version } = await db.triageState.findUniqueOrThrow({ where: { branchId } });
    written = await round(context, branchId, version, [], ids);
  }
}
