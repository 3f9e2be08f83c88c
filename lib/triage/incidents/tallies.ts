import { groupBy, maxBy, minBy, sortBy, sumBy, uniq } from "es-toolkit";
import type { EndingKind } from "../verdict";
import { sightingsOf } from "./classes";
import type { Bot, Details } from "./details";
import { keysOf, shapesIn } from "./leads";
import { endingMembers, lastOf, membersOf, startOf } from "./ranges";
import type { Breakage, BuilderState, Keys, Sighting, Symptom } from "./types";

const SIGNATURES_SHOWN = 20;
const BOT_ORDER: Bot["state"][] = ["failing", "masked", "waiting", "passed"];

export interface KeyTally {
  keyId: number;
  builderCount: number;
  failureCount: number;
  failing: boolean;
  buildId: number;
}

export interface Tallies {
  keys: Map<number, KeyTally>;
  /** By builder, how many keys with a test it shows. */
  tests: Map<number, number>;
  /** The breakages that show one of the keys. */
  breakages: Breakage[];
}

/** The breakages that have not passed since. */
export const unresolved = (symptoms: Symptom[]): Breakage[] =>
  uniq(shapesIn(symptoms).flatMap(endingMembers)).filter(({ nextPass }) => !nextPass);

/** One walk over every key of every breakage, of which a mass failure has half a million. */
export function tally(symptoms: Symptom[], keys: Keys): Tallies {
  const shown = new Map<Breakage, Set<number>[]>();
  for (const [shape, own] of groupByShape(symptoms)) {
    for (const breakage of membersOf(shape)) shown.set(breakage, [...(shown.get(breakage) ?? []), own]);
  }
  const open = new Set(unresolved(symptoms));
  const tallies = new Map<number, KeyTally & { builderId: number; time: number }>();
  const tests = new Map<number, number>();
  const breakages = new Set<Breakage>();
  for (const breakage of sortBy([...shown.keys()], ["builderId"])) {
    const { builderId, lastFailure, failedBuildIds } = breakage;
    const [owners = [], failing] = [shown.get(breakage), open.has(breakage)];
    for (const keyId of breakage.keyIds) {
      if (!owners.some((own) => own.has(keyId))) continue;
      breakages.add(breakage);
      const count = tallies.get(keyId) ?? {
        keyId,
        builderCount: 0,
        failureCount: 0,
        failing,
        buildId: 0,
        builderId: 0,
        time: -Infinity,
      };
      tallies.set(keyId, count);
      if (count.builderId !== builderId && keys.get(keyId)?.test) tests.set(builderId, (tests.get(builderId) ?? 0) + 1);
      if (count.builderId !== builderId) count.builderCount++;
      if (lastFailure.time > count.time) Object.assign(count, { buildId: lastFailure.id, time: lastFailure.time });
      count.builderId = builderId;
      count.failureCount += failedBuildIds.length;
      count.failing ||= failing;
    }
  }
  return { keys: tallies, tests, breakages: [...breakages] };
}

function groupByShape(symptoms: Symptom[]): Map<Symptom["shape"], Set<number>> {
  const byShape = new Map<Symptom["shape"], Set<number>>();
  for (const { shape, keyIds } of symptoms) {
    const own = byShape.get(shape) ?? new Set();
    byShape.set(shape, own);
    for (const id of keyIds) own.add(id);
  }
  return byShape;
}

/** `symptoms` come most telling first. */
export function signaturesOf(
  symptoms: Symptom[],
  keys: Keys,
  tallies: Tallies,
): Pick<Details, "signatures" | "signatureCount"> {
  const bySignature = Object.values(groupBy(symptoms, ({ keyIds }) => keys.get(keyIds[0] ?? 0)?.signature ?? ""));
  const signatures = bySignature.slice(0, SIGNATURES_SHOWN).flatMap((alike) => {
    const own = sortBy(uniq(alike.flatMap((symptom) => keysOf(symptom, keys))), [({ test }) => test ?? ""]);
    const [key] = own;
    if (!key) return [];
    return {
      signature: key.signature,
      kind: key.kind,
      message: key.message,
      testCount: sumBy(own, ({ test }) => (test === null ? 0 : 1)),
      builderCount: uniq(
        shapesIn(alike)
          .flatMap(membersOf)
          .map(({ builderId }) => builderId),
      ).length,
      buildId: tallies.keys.get(key.id)?.buildId ?? 0,
    };
  });
  return { signatures, signatureCount: bySignature.length };
}

const named = ({ id, number }: Sighting): Bot["firstFailure"] => ({ id, number });

/** Whether the builder's newest build shows the failure. */
export function showsNow({ lastFailure }: Breakage, builder: BuilderState | undefined): boolean {
  return lastFailure.position === null || (builder?.newest ?? lastFailure).id === lastFailure.id;
}

/** One row for each builder, failing ones first. */
export function botsOf(
  tallies: Tallies,
  open: Breakage[],
  builders: ReadonlyMap<number, BuilderState>,
  remedy: EndingKind | null,
): Bot[] {
  // A green build without the test is no pass.
  const disabled = remedy === "test-disabled";
  const bots = Object.values(groupBy(tallies.breakages, ({ builderId }) => builderId)).flatMap((own): Bot | [] => {
    const ordered = sortBy(own, [
      ({ firstFailure }) => firstFailure.position === null,
      ({ firstFailure }) => firstFailure.time,
      ({ lastPass }) => lastPass?.time ?? 0,
      ({ nextPass }) => -(nextPass?.time ?? Infinity),
    ]);
    const [first, last] = [
      minBy(ordered, startOf),
      maxBy(
        ordered.filter((one) => open.includes(one)),
        lastOf,
      ) ?? maxBy(ordered, lastOf),
    ];
    const builder = first && builders.get(first.builderId);
    if (!first || !last || !builder) return [];
    const failing = remedy ? "waiting" : showsNow(last, builder) ? "failing" : "masked";
    return {
      builderId: builder.id,
      state: open.includes(last) ? failing : disabled ? "masked" : "passed",
      testCount: tallies.tests.get(builder.id) ?? 0,
      failureCount: sightingsOf(own),
      lastPass: first.lastPass && named(first.lastPass),
      firstFailure: named(first.firstFailure),
      lastFailure: named(last.lastFailure),
      nextPass: last.nextPass && !disabled ? named(last.nextPass) : null,
    };
  });
  return sortBy(bots, [({ state }) => BOT_ORDER.indexOf(state), "builderId"]);
}
