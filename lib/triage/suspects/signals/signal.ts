import type { Profile } from "../profile";
import type { Range } from "../range";

export interface Finding {
  /** How strongly the signal holds, mostly from 0 to 1. */
  strength: number;
  /** What a person can check. Null where it is too slight to mention. */
  reason: string | null;
  /** A file or folder. Only the first reason about each is told. */
  about?: string;
}

export interface Signal {
  /**
   * The log of the odds ratio that a finding of strength 1 is expected to be worth. Fitting starts from it and may
   * shrink it to nothing, but never turns it round: the reasons would mislead.
   */
  weight: number;
  /** Where it holds, nothing speaks for the commit: the docs share words with everything that they describe. */
  overrules?: boolean;
  find: (profile: Profile, range: Range) => Finding | undefined;
}

export const speaksFor = (find: Signal["find"], weight = 0.5): Signal => ({ weight, find });
export const speaksAgainst = (find: Signal["find"], weight = 0.5): Signal => ({ weight: -weight, find });

export const acquits = (find: Signal["find"], weight: number): Signal => ({ weight: -weight, find, overrules: true });

export function strongest(findings: Finding[]): Finding | undefined {
  return findings.reduce<Finding | undefined>((a, b) => (b.strength > (a?.strength ?? 0) ? b : a), undefined);
}

export function when(holds: boolean, reason: string | null, strength = 1): Finding | undefined {
  return holds ? { strength, reason } : undefined;
}

/** From 0 to 1, rising ever more slowly up to `most`. */
export const scaled = (count: number, most: number): number => Math.log1p(Math.min(count, most)) / Math.log1p(most);

export const quoted = (name: string): string => `\`${name.replaceAll("`", "'")}\``;
