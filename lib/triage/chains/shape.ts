import type { ChangedFile } from "../commit";

/** Lines added and removed, by path: all that can be compared where the diff itself differs or is not at hand. */
export type Shape = Map<string, { added: number; removed: number }>;

/** A file with unknown counts stands for one line changed. */
export const shapeOf = (files: ChangedFile[]): Shape =>
  new Map(files.map(({ path, added, removed }) => [path, { added: added ?? 1, removed: removed ?? 1 }]));

export const mirrored = (shape: Shape): Shape =>
  new Map([...shape].map(([path, { added, removed }]) => [path, { added: removed, removed: added }]));

export function combined(shapes: Shape[]): Shape {
  const sum: Shape = new Map();
  for (const [path, { added, removed }] of shapes.flatMap((shape) => [...shape])) {
    const before = sum.get(path) ?? { added: 0, removed: 0 };
    sum.set(path, { added: before.added + added, removed: before.removed + removed });
  }
  return sum;
}

export function sizeOf(shape: Shape): number {
  return [...shape.values()].reduce((sum, { added, removed }) => sum + added + removed, 0);
}

export const sharesFile = (a: Shape, b: Shape): boolean => [...a.keys()].some((path) => b.has(path));

/** The share of the lines of `part` that `whole` has room for. */
export function coverage(part: Shape, whole: Shape): number {
  let common = 0;
  for (const [path, { added, removed }] of part) {
    const other = whole.get(path);
    if (other) common += Math.min(added, other.added) + Math.min(removed, other.removed);
  }
  return common / Math.max(1, sizeOf(part));
}

/** From 0 to 1, the mean over files, so that one large test does not outweigh the rest. */
export function likeness(a: Shape, b: Shape): number {
  let [sum, shared] = [0, 0];
  for (const [path, ours] of a) {
    const theirs = b.get(path);
    if (!theirs) continue;
    const most = Math.max(ours.added, theirs.added) + Math.max(ours.removed, theirs.removed);
    sum += most ? (Math.min(ours.added, theirs.added) + Math.min(ours.removed, theirs.removed)) / most : 1;
    shared++;
  }
  return shared && sum / (a.size + b.size - shared);
}

/**
 * How far `revert` is from undoing all of `targets`: the files that only one side has, and the lines by which the
 * others' lengths differ. Lengths add up exactly over a series, which added and removed lines do not.
 */
export function remainder(revert: Shape, targets: Shape[]): number {
  const undone = combined(targets);
  let distance = 0;
  for (const [path, { added, removed }] of combined([revert, undone])) {
    distance += Math.abs(added - removed) + (revert.has(path) && undone.has(path) ? 0 : 1);
  }
  return distance;
}
