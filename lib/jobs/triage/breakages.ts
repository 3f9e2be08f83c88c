import { groupBy, uniq, uniqBy } from "es-toolkit";
import type { Db } from "@/lib/db/connection";
import { readKeys } from "@/lib/db/incidents/evidence";
import {
  fingerprintOf,
  readBreakagesWithin,
  readStretches,
  stretchesAround,
  writeBreakages,
  type BreakageChanges,
  type Lane,
  type Stretch,
} from "@/lib/db/incidents/lanes";
import type { BuilderOutcome } from "@/lib/db/incidents/outcomes";
import { deriveBreakages, inOrder, placeOf } from "@/lib/triage/incidents/breakages";
import { startOf } from "@/lib/triage/incidents/ranges";
import type { Outcome } from "@/lib/triage/incidents/types";
import { changesByRepeating } from "./repeats";

/** The builds of one batch, as triage had them and as it has them now. */
export interface Batch {
  old: BuilderOutcome[];
  now: BuilderOutcome[];
  /** The ids of those that are no backfill, re-parse or rebuild. */
  live: ReadonlySet<number>;
}

/** `stretches` come ordered by builder and start. */
function joined(stretches: Stretch[]): Stretch[] {
  const result: Stretch[] = [];
  for (const stretch of stretches) {
    const last = result.at(-1);
    if (last?.builderId === stretch.builderId && stretch.since < last.until)
      last.until = Math.max(last.until, stretch.until);
    else result.push({ ...stretch });
  }
  return result;
}

/** Several builds can share the commit at either end; those beyond its green build are another stretch's. */
function trimmed(outcomes: Outcome[], { since, until }: Stretch): Outcome[] {
  const ordered = inOrder(outcomes);
  const first = ordered.findLastIndex((outcome) => outcome.green && placeOf(outcome) === since);
  const last = ordered.findIndex((outcome) => outcome.green && placeOf(outcome) === until);
  return ordered.slice(Math.max(first, 0), last < 0 ? undefined : last + 1);
}

async function changesByDeriving(tx: Db, lane: Lane, stretches: Stretch[], { live }: Batch): Promise<BreakageChanges> {
  const changes: BreakageChanges = { added: [], removed: [], restored: [] };
  if (stretches.length === 0) return changes;
  const builds = await readStretches(tx, lane, stretches);
  const rows = uniqBy(await readBreakagesWithin(tx, lane, stretches), ({ id }) => id);
  const stored = groupBy(rows, ({ builderId }) => builderId);
  const keyIds = uniq(builds.flat().flatMap(({ steps }) => steps.flatMap((step) => step.keyIds)));
  const keys = new Map((await readKeys(tx, keyIds)).map((key) => [key.id, key]));
  stretches.forEach((stretch, index) => {
    const { builderId, since, until } = stretch;
    const outcomes = trimmed(builds[index] ?? [], stretch);
    const ids = new Set(outcomes.map(({ id }) => id));
    const own = (stored[builderId] ?? []).filter(
      (old) => ids.has(old.firstFailure.id) || (startOf(old) > since && startOf(old) < until),
    );
    const quiet = !outcomes.some(({ id }) => live.has(id)) && !own.some((old) => old.pending === "added" && !old.quiet);
    const derived = new Map(deriveBreakages(outcomes, keys).map((breakage) => [fingerprintOf(breakage), breakage]));
    for (const old of own) {
      const stands = derived.delete(old.fingerprint);
      if (stands === (old.pending === "removed")) changes[stands ? "restored" : "removed"].push(old.id);
    }
    changes.added.push(...[...derived.values()].map((breakage) => ({ builderId, breakage, quiet })));
  });
  return changes;
}

async function updateLane(tx: Db, lane: Lane, batch: Batch): Promise<void> {
  const points = [...batch.old, ...batch.now]
    .filter(({ outcome }) => (outcome.position !== null) === lane.placed || (!lane.placed && outcome.green))
    .map(({ builderId, outcome }) => ({
      builderId,
      place: lane.placed ? placeOf(outcome) : outcome.time,
      green: outcome.green,
    }));
  const stretches = points.length > 0 ? joined(await stretchesAround(tx, lane, points)) : [];
  const arrivals = groupBy(batch.now, ({ builderId }) => builderId);
  const toDerive: Stretch[] = [];
  for (const stretch of stretches) {
    const arrived = (arrivals[stretch.builderId] ?? []).map(({ outcome }) => outcome);
    const allNew =
      lane.placed && arrived.length > 0 && !batch.old.some(({ builderId }) => builderId === stretch.builderId);
    const quiet = !arrived.some(({ id }) => batch.live.has(id));
    const changes = allNew ? await changesByRepeating(tx, lane.branchId, stretch, arrived, quiet) : null;
    if (changes) await writeBreakages(tx, lane, { ...changes, restored: [] });
    else toDerive.push(stretch);
  }
  await writeBreakages(tx, lane, await changesByDeriving(tx, lane, toDerive, batch));
}

/** Derives again the stretches between green builds that hold a batch's builds, and marks what differs as pending. */
export async function updateBreakages(tx: Db, branchId: number, batch: Batch): Promise<void> {
  for (const placed of [true, false]) await updateLane(tx, { branchId, placed }, batch);
}
