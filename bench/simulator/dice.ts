import { xoroshiro128plus } from "pure-rand";

export interface Dice {
  /** From `least` to `most`, both included. */
  integer: (least: number, most: number) => number;
  chance: (probability: number) => boolean;
  /** Each order of magnitude is as likely as another. */
  spread: (least: number, most: number) => number;
  pick: <T>(items: readonly T[]) => T;
  /** The first items are far likelier than the last, as busy folders are. */
  popular: <T>(items: readonly T[]) => T;
  weighted: <Name extends string>(weights: Record<Name, number>) => Name;
  hex: (digits: number) => string;
}

export function at<T>(items: readonly T[], index: number): T {
  const item = items[index];
  if (item === undefined) throw new RangeError(`There is no item ${index} among ${items.length}.`);
  return item;
}

export function createDice(seed: number): Dice {
  const generator = xoroshiro128plus(seed);
  // Its first numbers are alike for seeds that are alike.
  generator.unsafeJump?.();
  const fraction = (): number => (generator.unsafeNext() >>> 0) / 2 ** 32;
  const integer = (least: number, most: number): number => least + Math.floor(fraction() * (most - least + 1));
  const spread = (least: number, most: number): number => least * (most / least) ** fraction();
  return {
    integer,
    spread,
    chance: (probability) => fraction() < probability,
    pick: (items) => at(items, integer(0, items.length - 1)),
    popular: (items) => at(items, Math.floor(spread(3, items.length + 3)) - 3),
    weighted<Name extends string>(weights: Record<Name, number>) {
      const entries = Object.entries(weights) as [Name, number][];
      let left = fraction() * entries.reduce((sum, [, weight]) => sum + weight, 0);
      return (entries.find(([, weight]) => (left -= weight) < 0) ?? at(entries, 0))[0];
    },
    hex: (digits) => Array.from({ length: digits }, () => integer(0, 15).toString(16)).join(""),
  };
}
