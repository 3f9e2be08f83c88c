import { groupBy, uniq } from "es-toolkit";
import { intermittentSets, relapsesAmong, type Cluster } from "./noise";
import { endingMembers, lastOf, least, membersOf, most, rangeOf, untilOf } from "./ranges";
import type { Breakage, Key, Keys, Shape, Symptom } from "./types";
import { isDeterministic, isStrain, unitOf } from "./units";

export interface Unit {
  name: string;
  keys: Key[];
  breakages: Breakage[];
}

/** Sorts breakages into units; with `wanted`, only into those. */
export function unitsOf(breakages: Breakage[], keys: Keys, wanted?: ReadonlySet<string>): Unit[] {
  const units = new Map<string, { keys: Set<Key>; breakages: Breakage[] }>();
  for (const breakage of breakages) {
    for (const id of breakage.keyIds) {
      const key = keys.get(id);
      const name = key && unitOf(key, breakage);
      if (!key || !name || wanted?.has(name) === false) continue;
      const unit = units.get(name) ?? { keys: new Set(), breakages: [] };
      units.set(name, unit);
      unit.keys.add(key);
      if (unit.breakages.at(-1) !== breakage) unit.breakages.push(breakage);
    }
  }
  return [...units].map(([name, unit]) => ({ name, keys: [...unit.keys], breakages: unit.breakages }));
}

export const shapeOf = (kind: Shape["kind"], breakages: Breakage[]): Shape => ({
  kind,
  spells: [breakages],
  carriedIn: [],
  carriedOut: [],
  relapse: false,
});

/** A slow bot can miss a fix altogether, and go from one cause straight into its recurrence. */
function handOver(earlier: Shape, later: Shape): void {
  const onset = later.spells[0] ?? [];
  const recurs = rangeOf(onset)?.after ?? -Infinity;
  const members = endingMembers(earlier);
  const fixed = least(members.filter((one) => onset.some(({ builderId }) => builderId === one.builderId)).map(untilOf));
  if (fixed > recurs) return;
  const missedIt = members.filter(
    (one) => lastOf(one) > recurs && !one.failedAt.some((position) => position >= fixed && position <= recurs),
  );
  earlier.carriedOut.push(...missedIt);
  later.carriedIn.push(...missedIt);
}

function steadyShapes(clusters: Cluster[], relapses: ReadonlySet<Cluster>): Shape[] {
  const shapes: Shape[] = [];
  clusters.forEach((cluster, index) => {
    const { breakages } = cluster;
    const previous = shapes.at(-1);
    // A disabled test did not pass, so the old fault is still the cause when it runs again.
    if (previous && clusters[index - 1]?.disabled) return previous.spells.push(breakages);
    const shape = { ...shapeOf("steady", breakages), relapse: relapses.has(cluster) };
    if (previous) handOver(previous, shape);
    shapes.push(shape);
  });
  return shapes;
}

/** A hang or out-of-memory kill is a commit's doing if it starts in one range on several workers, and stays. */
function strainShapes({ breakages }: Cluster): Shape[] {
  const workersOf = (some: Breakage[]): number =>
    uniq(some.flatMap(({ workers, builderId }) => (workers.length > 0 ? workers : [String(builderId)]))).length;
  const bounded = breakages.filter(({ lastPass }) => lastPass);
  const repeated = bounded.filter(({ failedAt }) => failedAt.length > 1);
  const inStep = least(bounded.map(untilOf)) > most(bounded.map(lastOf));
  if (workersOf(repeated) >= 2 || (workersOf(bounded) >= 3 && inStep)) return [shapeOf("steady", breakages)];
  return Object.values(groupBy(breakages, ({ builderId }) => builderId)).map((own) => shapeOf("machine", own));
}

/** A failure without a position goes with the shape that was failing at the time, or else with its like. */
function addUnplaced(shapes: Shape[], unplaced: Breakage[], machine: boolean): Shape[] {
  const spans = shapes.map((shape) => ({
    shape,
    from: least(membersOf(shape).map(({ firstFailure }) => firstFailure.time)),
    to: most(membersOf(shape).map(({ nextPass }) => nextPass?.time ?? Infinity)),
  }));
  const rest = unplaced.filter((breakage) => {
    const { time } = breakage.firstFailure;
    return !spans.findLast(({ from, to }) => from <= time && time <= to)?.shape.carriedIn.push(breakage);
  });
  if (rest.length === 0) return shapes;
  const cameBack = uniq(rest.map(({ builderId }) => builderId)).length < uniq(rest.map(runOn)).length;
  return [...shapes, shapeOf(machine ? "machine" : cameBack ? "intermittent" : "steady", rest)];
}

const runOn = ({ builderId, nextPass }: Breakage): string => `${builderId} ${nextPass?.id}`;

/** The causes behind one unit's breakages: its `clusters`, and those without a position. */
export function shapesOf(key: Key, clusters: Cluster[], unplaced: Breakage[]): Shape[] {
  if (isStrain(key)) return addUnplaced(clusters.flatMap(strainShapes), unplaced, true);
  if (key.kind === "infra") return [shapeOf("machine", [...clusters.flatMap((one) => one.breakages), ...unplaced])];
  const noisy = intermittentSets(clusters, isDeterministic(key.kind));
  const noise = new Set(noisy.flat());
  const shapes = [
    ...noisy.map((set) =>
      shapeOf(
        "intermittent",
        set.flatMap(({ breakages }) => breakages),
      ),
    ),
    ...steadyShapes(
      clusters.filter((cluster) => !noise.has(cluster)),
      relapsesAmong(isDeterministic(key.kind) ? [] : clusters),
    ),
  ];
  return addUnplaced(shapes, unplaced, false);
}

const keysOfShape = new WeakMap<Shape, Set<number>>();

export function symptomOf({ name, keys }: Unit, shape: Shape): Symptom {
  const shown = keysOfShape.get(shape) ?? new Set(membersOf(shape).flatMap(({ keyIds }) => keyIds));
  keysOfShape.set(shape, shown);
  const keyIds = keys.map(({ id }) => id).filter((id) => shown.has(id));
  return { unit: name, keyIds: keyIds.sort((a, b) => a - b), shape };
}
