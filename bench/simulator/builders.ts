import { sumBy } from "es-toolkit";
import type { Dice } from "./dice";
import type { Project } from "./project";

export const COMMIT_MINUTES = 10;

export type Trait =
  "linux" | "darwin" | "windows" | "x86_64" | "aarch64" | "ppc64le" | "gcc" | "asserts" | "asan" | "shared";

export interface Builder {
  name: string;
  traits: Trait[];
  projects: Project[];
  workers: string[];
  minutes: number;
  /** It builds every commit, on several workers at once. The others take the newest when they come free. */
  everyCommit: boolean;
}

const PROJECT_SHARES: [Project, number][] = [
  ["llvm", 1],
  ["clang", 0.8],
  ["lld", 0.5],
  ["mlir", 0.25],
  ["flang", 0.16],
  ["lldb", 0.1],
];
const EVERY_COMMIT_SHARE = 0.04;

function createBuilder(dice: Dice, index: number, everyCommit: boolean): Builder {
  const system = dice.weighted({ linux: 80, windows: 12, darwin: 8 });
  const processor = dice.weighted({ x86_64: 60, aarch64: 30, ppc64le: system === "linux" ? 10 : 0 });
  const shares: [Trait, number][] = [
    ["asserts", 0.75],
    ["gcc", system === "linux" ? 0.3 : 0],
    ["asan", system === "linux" ? 0.1 : 0],
    ["shared", 0.12],
  ];
  const options = shares.flatMap(([trait, share]) => (dice.chance(share) ? [trait] : []));
  const projects = PROJECT_SHARES.flatMap(([project, share]) => (dice.chance(share) ? [project] : []));
  const name = [projects.at(-1), processor, system, ...options, index].join("-");
  const workerCount = everyCommit ? 4 : dice.chance(0.18) ? 2 : 1;
  return {
    name,
    traits: [system, processor, ...options],
    projects,
    workers: Array.from({ length: workerCount }, (_, number) => `worker-${index}-${number + 1}`),
    minutes: everyCommit ? dice.spread(12, 35) : dice.spread(1, 15),
    everyCommit,
  };
}

/** The collapsing builders' times are stretched until the fleet makes about `buildsPerCommit`. */
export function createBuilders(dice: Dice, count: number, buildsPerCommit: number): Builder[] {
  const quick = Math.ceil(count * EVERY_COMMIT_SHARE);
  const builders = Array.from({ length: count }, (_, index) => createBuilder(dice, index + 1, index < quick));
  const collapsing = builders.slice(quick);
  // A quick builder skips the fifth or so of commits that touch none of its projects.
  const stretch = sumBy(collapsing, ({ minutes }) => COMMIT_MINUTES / minutes) / (buildsPerCommit - 0.78 * quick);
  for (const builder of collapsing) builder.minutes *= stretch;
  return builders;
}
