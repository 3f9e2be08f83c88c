import { sortBy } from "es-toolkit";
import type { Key, Keys, NewBreakage, Outcome, Sighting } from "./types";
import { isMachineFault } from "./units";

/** `other`: the test failed, but for another cause. */
export type Verdict = "pass" | "fail" | "other" | "unknown";

/** A build's place on its axis: git's order where it has a position, and time where it has none. */
export const placeOf = ({ position, time }: Sighting): number => position ?? time;

export const inOrder = (outcomes: Outcome[]): Outcome[] => sortBy(outcomes, [placeOf, "time", "number"]);

export interface Judge {
  build: Sighting;
  /** The step in which each key failed first. */
  failing: Map<number, string>;
  verdict: (key: Key, step: string) => Verdict;
}

/** A test passed only if the step that runs it ran to its end without it failing. */
export function judge({ green, steps, ...build }: Outcome, keys: Keys): Judge {
  const failing = new Map(steps.toReversed().flatMap(({ name, keyIds }) => keyIds.map((key) => [key, name] as const)));
  const failed = [...failing.keys()].flatMap((key) => keys.get(key) ?? []);
  const failedTests = new Set(failed.map(({ test }) => test));
  const finished = new Set(steps.filter(({ ranToEnd }) => ranToEnd).map(({ name }) => name));
  const machineWorked = failed.length > 0 && failed.every(({ kind }) => kind !== "infra");
  return {
    build,
    failing,
    verdict(key, step) {
      if (failing.has(key.id)) return "fail";
      if (key.test !== null && failedTests.has(key.test)) return "other";
      return green || finished.has(step) || (machineWorked && isMachineFault(key)) ? "pass" : "unknown";
    },
  };
}

function begin(key: Key, step: string, { build }: Judge, earlier: Judge[]): NewBreakage {
  let priorFailure: Sighting | null = null;
  const lastPass = earlier.findLast((before) => {
    const verdict = before.verdict(key, step);
    if (verdict === "other") priorFailure ??= before.build;
    return verdict === "pass";
  });
  return {
    step,
    lastPass: lastPass?.build ?? null,
    firstFailure: build,
    lastFailure: build,
    nextPass: null,
    priorFailure,
    laterFailure: null,
    failedAt: [],
    latestTime: build.time,
    workers: [],
    keyIds: [key.id],
    failedBuildIds: [],
  };
}

function extend(run: NewBreakage, build: Sighting): void {
  run.lastFailure = build;
  run.laterFailure = null;
  run.latestTime = Math.max(run.latestTime, build.time);
  run.failedAt.push(placeOf(build));
  run.failedBuildIds.push(build.id);
  if (build.worker !== null && !run.workers.includes(build.worker)) run.workers.push(build.worker);
}

function bundle(runs: NewBreakage[]): NewBreakage[] {
  const bundles = new Map<string, NewBreakage>();
  for (const run of runs) {
    const edges = [run.lastPass, run.nextPass, run.priorFailure, run.laterFailure].map((build) => build?.id);
    const identity = [run.step, edges, run.failedBuildIds].join("|");
    const known = bundles.get(identity);
    if (known) known.keyIds.push(...run.keyIds);
    else bundles.set(identity, run);
  }
  return [...bundles.values()].map((run) => ({ ...run, keyIds: run.keyIds.sort((a, b) => a - b) }));
}

/** The breakages of one builder, from its builds in any order. A stretch between two green builds stands alone. */
export function deriveBreakages(outcomes: Outcome[], keys: Keys): NewBreakage[] {
  const runs: NewBreakage[] = [];
  const open = new Map<Key, { run: NewBreakage; step: string }>();
  const earlier: Judge[] = [];
  for (const outcome of inOrder(outcomes)) {
    const current = judge(outcome, keys);
    for (const [id, step] of current.failing) {
      const key = keys.get(id);
      if (!key) continue;
      const run = open.get(key)?.run ?? begin(key, step, current, earlier);
      if (!open.has(key)) runs.push(run);
      open.set(key, { run, step });
      extend(run, current.build);
    }
    for (const [key, { run, step }] of open) {
      const verdict = current.verdict(key, step);
      if (verdict === "other") run.laterFailure = current.build;
      if (verdict !== "pass") continue;
      run.nextPass = current.build;
      open.delete(key);
    }
    earlier.push(current);
  }
  return bundle(runs);
}

/** An open breakage after further builds that all went just as `last` did; null if they leave it as it is. */
export function repeated(breakage: NewBreakage, last: Sighting, builds: Outcome[]): NewBreakage | null {
  const sightings = builds.map(({ green, steps, ...build }) => build);
  const run = structuredClone(breakage);
  if (run.lastFailure.id === last.id) for (const build of sightings) extend(run, build);
  else if (run.laterFailure?.id === last.id) run.laterFailure = sightings.at(-1) ?? null;
  else return null;
  return run;
}
