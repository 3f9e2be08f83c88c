import { sum } from "es-toolkit";

/** The suspects' probabilities in the order of history, summing to 1. One left unranked counts as the least likely. */
export function priorsOf(order: string[], suspects: { sha: string; probability: number }[]): number[] {
  const ranked = new Map(suspects.map(({ sha, probability }) => [sha, probability]));
  const least = suspects.reduce((smallest, { probability }) => Math.min(smallest, probability), 1);
  const weights = order.map((sha) => ranked.get(sha) ?? least);
  const total = sum(weights);
  return weights.map((weight) => (total > 0 ? weight / total : 1 / order.length));
}
