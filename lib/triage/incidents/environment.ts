import { difference, uniq } from "es-toolkit";
import type { OtherChange } from "../suspects";
import type { Breakage } from "./types";

/** What is known of how a build was made. */
export interface Setup {
  scheduler?: string;
  hostCompiler?: string;
  cmakeArguments?: string;
  otherRevisions?: string;
}

export type Setups = ReadonlyMap<number, Setup>;

const MAX_ARGUMENTS_TOLD = 5;

function changedArguments(before: string, after: string): string {
  const [old, now] = [before.split(/\s+/), after.split(/\s+/)];
  const changes = [
    ...difference(now, old).map((one) => `+${one}`),
    ...difference(old, now).map((one) => `without ${one}`),
  ];
  return `the cmake arguments changed: ${changes.slice(0, MAX_ARGUMENTS_TOLD).join(", ") || "in order"}`;
}

const FACTS: [OtherChange["kind"], keyof Setup, (before: string, after: string) => string][] = [
  ["host-compiler", "hostCompiler", (before, after) => `the host compiler changed from ${before} to ${after}`],
  ["cmake-arguments", "cmakeArguments", changedArguments],
  ["checkout", "otherRevisions", (before, after) => `another checkout moved from ${before} to ${after}`],
];

function changesOn({ lastPass, firstFailure, workers }: Breakage, setups: Setups): OtherChange[] {
  if (!lastPass) return [];
  const changes = FACTS.flatMap(([kind, fact, describe]) => {
    const [before, after] = [lastPass, firstFailure].map(({ id }) => setups.get(id)?.[fact]);
    return before !== undefined && after !== undefined && before !== after
      ? { kind, description: describe(before, after) }
      : [];
  });
  const [worker] = workers;
  if (workers.length !== 1 || lastPass.worker === null || lastPass.worker === worker) return changes;
  return [
    ...changes,
    { kind: "worker", description: `it passed on ${lastPass.worker} and has failed only on ${worker}` },
  ];
}

/** What changed between the last pass and the first failure on every builder. One that is spared rules it out. */
export function otherChangesOf(onset: Breakage[], setups: Setups): OtherChange[] {
  const [first = [], ...others] = onset.filter(({ lastPass }) => lastPass).map((one) => changesOn(one, setups));
  const oneWorker = uniq(onset.flatMap(({ workers }) => workers)).length === 1;
  return first.filter(
    ({ kind }) =>
      (kind !== "worker" || oneWorker) && others.every((changes) => changes.some((one) => one.kind === kind)),
  );
}

/** LLVM's schedulers are named after the projects that they watch: `main:clang,llvm`. */
export function projectsBuiltByAll(onset: Breakage[], setups: Setups): string[] | undefined {
  const lists = onset.map(({ firstFailure }) => setups.get(firstFailure.id)?.scheduler?.split(":")[1]?.split(","));
  const [first, ...others] = lists.filter((list) => list !== undefined);
  return first?.filter((project) => others.every((list) => list.includes(project)));
}
