import { posix } from "node:path";
import { groupBy, sortBy, uniq } from "es-toolkit";
import type { FailureKind } from "@/lib/parse/failure";
import { shapeIdentity } from "./packing";
import { changedAfter, endingMembers, isPlaced, membersOf, rangeOf, startOf, type Range } from "./ranges";
import type { Breakage, Key, Keys, Shape, Symptom } from "./types";

/** With no known pass, a range is taken to overlap those that begin this many commits before its first failure. */
const OPEN_REACH = 300;
/** So many signatures rarely begin in the very same range for reasons of their own. */
const MASS = 10;
/** Beyond this, the signatures of one range are judged by folder. */
const JUDGED_ALONE = 40;

const TELLING_FIRST: FailureKind[] = [
  ...(["configure-error", "compile-error", "link-error", "asan", "hwasan", "msan", "tsan", "ubsan"] as const),
  ...(["assertion", "unreachable", "fatal-error", "offload", "lsan", "crash", "verify", "gtest", "filecheck"] as const),
  ...(["unexpected-pass", "timeout", "test-failure", "infra"] as const),
];

/** One symptom, or in a mass failure those of one folder, as grouping compares them. */
export interface Lead {
  symptoms: Symptom[];
  /** Where its cause must lie to be another lead's too. Null where it is intermittent or has no position. */
  window: Window | null;
  /** Shared by the leads of one mass failure. */
  mass: string | null;
}

export type Window = Range & { after: number };

const windows = new WeakMap<Shape, Window | null>();

export function windowOf(shape: Shape): Window | null {
  if (!windows.has(shape)) {
    const onset = shape.spells[0] ?? [];
    const range = shape.kind === "steady" ? rangeOf(onset) : null;
    const after = range && (changedAfter(onset, range) ?? range.after ?? range.upTo - OPEN_REACH);
    windows.set(shape, range && after !== null ? { after, upTo: range.upTo } : null);
  }
  return windows.get(shape) ?? null;
}

export const keysOf = ({ keyIds }: Symptom, keys: Keys): Key[] => keyIds.flatMap((id) => keys.get(id) ?? []);

export const testsOf = (symptoms: Symptom[], keys: Keys): string[] =>
  uniq(symptoms.flatMap((symptom) => keysOf(symptom, keys).flatMap(({ test }) => test ?? []))).sort();

export const shapesIn = (symptoms: Symptom[]): Shape[] => uniq(symptoms.map(({ shape }) => shape));

export const breakagesOf = (symptoms: Symptom[]): Breakage[] => uniq(shapesIn(symptoms).flatMap(membersOf));

export const failingPositions = (symptoms: Symptom[]): number[] =>
  uniq(
    uniq(shapesIn(symptoms).flatMap(endingMembers))
      .filter(isPlaced)
      .flatMap(({ failedAt }) => failedAt),
  );

/** The symptoms that say most about their cause come first. */
export function mostTelling(symptoms: Symptom[], keys: Keys): Symptom[] {
  const widths = new Map(shapesIn(symptoms).map((shape) => [shape, membersOf(shape).length]));
  const ranked = symptoms.map((symptom) => ({
    symptom,
    kind: TELLING_FIRST.indexOf(keys.get(symptom.keyIds[0] ?? 0)?.kind ?? "infra"),
    width: -(widths.get(symptom.shape) ?? 0),
    unit: symptom.unit,
    start: windowOf(symptom.shape)?.upTo ?? 0,
  }));
  return sortBy(ranked, ["kind", "width", "unit", "start"]).map(({ symptom }) => symptom);
}

export interface Example {
  key: Key;
  breakage: Breakage;
  buildId: number;
}

/** Where to see a symptom: at its start, or for one that comes and goes, at its latest. */
export function examplesOf(symptom: Symptom, keys: Keys, count = 1): Example[] {
  const steady = symptom.shape.kind === "steady";
  const members = steady
    ? sortBy(membersOf(symptom.shape), [startOf, ({ firstFailure }) => firstFailure.time, "builderId"])
    : sortBy(membersOf(symptom.shape), [({ lastFailure }) => -lastFailure.time, "builderId"]);
  const own = sortBy(keysOf(symptom, keys), [({ test }) => test ?? ""]).slice(0, count);
  return own.flatMap((key) => {
    const breakage = members.find(({ keyIds }) => keyIds.includes(key.id));
    return breakage ? { key, breakage, buildId: (steady ? breakage.firstFailure : breakage.lastFailure).id } : [];
  });
}

function folderOf(symptom: Symptom, keys: Keys): string {
  const [key] = keysOf(symptom, keys);
  const [test] = testsOf([symptom], keys);
  return test === undefined ? symptom.unit : `${key?.kind} ${posix.dirname(test)}`;
}

export function leadsOf(symptoms: Symptom[], keys: Keys): Lead[] {
  const startedTogether = groupBy(symptoms, ({ shape }) => {
    const window = windowOf(shape);
    return window ? `${window.after}..${window.upTo}` : shapeIdentity(shape);
  });
  return Object.entries(startedTogether).flatMap(([start, peers]) => {
    const parts = groupBy(peers, (symptom) => (peers.length > JUDGED_ALONE ? folderOf(symptom, keys) : symptom.unit));
    return Object.values(parts).map((part) => ({
      symptoms: part,
      window: part[0] ? windowOf(part[0].shape) : null,
      mass: peers.length >= MASS ? start : null,
    }));
  });
}
