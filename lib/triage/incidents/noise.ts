import { sumBy, uniq } from "es-toolkit";
import { isFlip, lastOf, least, most, passedWhileFailing, startOf } from "./ranges";
import type { Breakage } from "./types";

/** Failures further apart than this many commits say nothing of each other. */
export const MEMORY = 2000;
const CHANCE = 0.001;
const RELAPSE_WITHIN = 200;

export interface Cluster {
  breakages: Breakage[];
  /** A revert or follow-up of a commit in its range landed as it ended, or its test was disabled. */
  explained: boolean;
  disabled: boolean;
}

const longestRun = ({ breakages }: Cluster): number => most(breakages.map(({ failedAt }) => failedAt.length));
const failuresOf = ({ breakages }: Cluster): number => sumBy(breakages, ({ failedAt }) => failedAt.length);
const buildersOf = ({ breakages }: Cluster): number => uniq(breakages.map(({ builderId }) => builderId)).length;
const flips = ({ breakages }: Cluster): boolean => breakages.some(isFlip);

function episodesOf(clusters: Cluster[]): Cluster[][] {
  const episodes: Cluster[][] = [];
  let last = -Infinity;
  for (const cluster of clusters) {
    if (least(cluster.breakages.map(startOf)) - last > MEMORY) episodes.push([]);
    episodes.at(-1)?.push(cluster);
    last = Math.max(last, most(cluster.breakages.map(lastOf)));
  }
  return episodes;
}

/** It went away for no known reason, after little time or only for one build. */
function looksLikeChance(cluster: Cluster, passesBeforeFailures: Set<number | undefined>): boolean {
  const { breakages, explained } = cluster;
  if (explained || breakages.every(({ nextPass }) => !nextPass)) return false;
  if (buildersOf(cluster) > 3 && !passedWhileFailing(breakages)) return false;
  const cameBack = breakages.some(({ nextPass }) => nextPass && passesBeforeFailures.has(nextPass.id));
  return longestRun(cluster) <= 2 || cameBack;
}

/** Whether chance, at the rate that the noise shows, could hardly have made it. */
function standsOutFrom(noise: Cluster[]): (cluster: Cluster) => boolean {
  const failures = sumBy(noise, failuresOf);
  const runs = sumBy(noise, ({ breakages }) => breakages.length);
  const failsAgain = (failures - runs + 1) / (failures + 3);
  const usualWidth = sumBy(noise, buildersOf) / noise.length;
  const unlikely = (repeats: number, tries: number): boolean => failsAgain ** repeats * tries < CHANCE;
  return (cluster) => {
    if (passedWhileFailing(cluster.breakages))
      return unlikely(longestRun(cluster) - 1, runs + cluster.breakages.length);
    if (cluster.explained && noise.length === 1) return true;
    const repeats = failuresOf(cluster) - cluster.breakages.length;
    return unlikely(repeats, noise.length + 1) || buildersOf(cluster) >= 3 * usualWidth + 4;
  };
}

function noiseOf(episode: Cluster[]): Cluster[] {
  const passes = new Set(episode.flatMap(({ breakages }) => breakages.map(({ lastPass }) => lastPass?.id)));
  let noise = episode.filter((cluster) => flips(cluster) || looksLikeChance(cluster, passes));
  for (let size = 0; noise.length > size;) {
    size = noise.length;
    const [known, standsOut] = [new Set(noise), standsOutFrom(noise)];
    noise = episode.filter((cluster) => known.has(cluster) || !standsOut(cluster));
  }
  return noise.length > 1 || noise.some(flips) ? noise : [];
}

/** The sets of one signature's clusters that are one intermittent failure. The rest are steady. */
export function intermittentSets(clusters: Cluster[], deterministic: boolean): Cluster[][] {
  return episodesOf(clusters)
    .map((episode) => (deterministic ? episode.filter(flips) : noiseOf(episode)))
    .filter((noise) => noise.length > 0);
}

/** The clusters that began soon after, or during, one whose ending nothing explains. They come oldest first. */
export function relapsesAmong(clusters: Cluster[]): Set<Cluster> {
  const relapses = new Set<Cluster>();
  let lastUnexplained = -Infinity;
  for (const cluster of clusters) {
    if (cluster.explained) continue;
    if (least(cluster.breakages.map(startOf)) - lastUnexplained <= RELAPSE_WITHIN) relapses.add(cluster);
    lastUnexplained = Math.max(lastUnexplained, most(cluster.breakages.map(lastOf)));
  }
  return relapses;
}

/**
 * How long an intermittent failure must stay away before chance alone would do that with probability `chance`.
 * Its rate is known only from the failures so far, so few of them ask for a long silence.
 */
export function silenceNeeded(breakages: Breakage[], chance: number): number {
  const places = breakages.flatMap(({ failedAt }) => failedAt);
  const span = Math.max(most(places) - least(places), 1);
  return Math.ceil(span * (chance ** (-1 / Math.max(places.length - 1, 1)) - 1));
}
