import { sortBy } from "es-toolkit";
import { placeOf } from "./breakages";
import type { Breakage, Shape } from "./types";

/** The commits after one position, up to and with another. With no known pass, `after` is null. */
export interface Range {
  after: number | null;
  upTo: number;
}

/** From the last failure to the first pass at or after it, if there is one yet. */
export interface Closing {
  after: number;
  upTo: number | null;
}

export const least = (values: number[]): number => values.reduce((a, b) => Math.min(a, b), Infinity);
export const most = (values: number[]): number => values.reduce((a, b) => Math.max(a, b), -Infinity);
const finite = (value: number): number | null => (Number.isFinite(value) ? value : null);

export const isPlaced = ({ firstFailure }: Breakage): boolean => firstFailure.position !== null;
export const startOf = ({ firstFailure }: Breakage): number => placeOf(firstFailure);
export const lastOf = ({ lastFailure }: Breakage): number => placeOf(lastFailure);
export const untilOf = ({ nextPass }: Breakage): number => (nextPass ? placeOf(nextPass) : Infinity);
const passOf = ({ lastPass }: Breakage): number => lastPass?.position ?? -Infinity;

export const membersOf = ({ spells, carriedIn }: Shape): Breakage[] => [...spells.flat(), ...carriedIn];

/** The breakages whose passes tell when a shape ends. */
export function endingMembers(shape: Shape): Breakage[] {
  return membersOf(shape).filter((breakage) => !shape.carriedOut.includes(breakage));
}

/** A pass and a failure at one commit. */
export const isFlip = (breakage: Breakage): boolean =>
  isPlaced(breakage) && (passOf(breakage) === startOf(breakage) || untilOf(breakage) === lastOf(breakage));

/** Bots narrow each other. One that passed after another had failed, as only a person's merge brings, narrows nothing. */
export function rangeOf(breakages: Breakage[]): Range | null {
  const placed = breakages.filter(isPlaced);
  if (placed.length === 0) return null;
  const upTo = least(placed.map(startOf));
  return { after: finite(most(placed.map(passOf).filter((pass) => pass < upTo))), upTo };
}

/** Where the test was already failing for another cause: the position at which it last did. */
export function changedAfter(breakages: Breakage[], { after, upTo }: Range): number | null {
  const priors = breakages.flatMap(({ priorFailure }) => priorFailure?.position ?? []);
  return finite(most(priors.filter((position) => position < upTo && position > (after ?? -Infinity))));
}

export function closingOf(breakages: Breakage[]): Closing | null {
  const placed = breakages.filter(isPlaced);
  if (placed.length === 0) return null;
  const after = most(placed.map(lastOf));
  // Another builder's pass at the very commit of the last failure says nothing of a fix.
  const passes = placed.filter((breakage) => untilOf(breakage) > after || lastOf(breakage) === after);
  return { after, upTo: finite(least(passes.map(untilOf))) };
}

/** It passed on one builder at a commit where it still failed on another. */
export const passedWhileFailing = (breakages: Breakage[]): boolean => {
  const placed = breakages.filter(isPlaced);
  return least(placed.map(untilOf)) <= most(placed.map(lastOf));
};

/** From the newest back, so that a slow bot whose range holds a break and its recurrence goes with the one it sees. */
function intersecting(breakages: Breakage[]): Breakage[][] {
  const byStart = sortBy(breakages, [startOf]);
  const clusters: Breakage[][] = [];
  for (const anchor of sortBy(breakages, [passOf]).reverse()) {
    const from = byStart.findLastIndex((breakage) => startOf(breakage) <= passOf(anchor)) + 1;
    const cluster = byStart.slice(from);
    if (!cluster.includes(anchor)) continue;
    byStart.length = from;
    clusters.push(cluster);
  }
  return clusters;
}

/** Sets of breakages that one commit could have begun, oldest first. A flip stands alone. */
export function clustersOf(placed: Breakage[]): Breakage[][] {
  const steady = placed.filter((breakage) => !isFlip(breakage));
  const clusters = intersecting(steady.filter(({ lastPass }) => lastPass));
  const unbounded = steady.filter(({ lastPass }) => !lastPass);
  for (const breakage of sortBy(unbounded, [startOf])) {
    const start = startOf(breakage);
    const host = clusters.find((cluster) => most(cluster.map(passOf)) < start && start < most(cluster.map(untilOf)));
    if (host) host.push(breakage);
    else clusters.push([breakage]);
  }
  const all = [...clusters, ...placed.filter(isFlip).map((flip) => [flip])];
  const firstTime = (cluster: Breakage[]): number => least(cluster.map(({ firstFailure }) => firstFailure.time));
  return sortBy(all, [(cluster) => least(cluster.map(startOf)), firstTime]);
}
