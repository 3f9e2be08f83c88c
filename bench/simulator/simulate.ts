import { createBuilders, type Builder } from "./builders";
import { createBuilds, type Build } from "./builds";
import { createDice } from "./dice";
import { createFlake } from "./faults";
import { createHistory, type History, type HistorySize } from "./history";
import { createComponents, type Component } from "./project";

export interface FleetSize extends Omit<HistorySize, "end"> {
  seed: number;
  builders: number;
  buildsPerCommit: number;
  flakyTests: number;
}

export interface Fleet extends History {
  components: Component[];
  builders: Builder[];
  /** Those that have ended, in that order. */
  builds: Build[];
}

/** A project's history and its bots' builds up to `end`, with the truth about every failure. */
export function simulate(size: FleetSize, end = Math.floor(Date.now() / 1000) * 1000): Fleet {
  const dice = createDice(size.seed);
  const components = createComponents(dice);
  const builders = createBuilders(dice, size.builders, size.buildsPerCommit);
  const flakes = Array.from({ length: size.flakyTests }, () => createFlake(dice, dice.pick(components)));
  const history = createHistory(dice, components, { ...size, end });
  const builds = createBuilds(dice, builders, history, flakes).filter((build) => build.end <= end);
  return { ...history, components, builders, builds };
}
