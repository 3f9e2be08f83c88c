import { sum, sumBy } from "es-toolkit";

/** One range: each candidate's strengths, by signal. */
export interface Choice {
  rows: number[][];
  culprit: number;
}

/** The variance of each weight around its declared value is 1 / PULL. */
const PULL = 1;
const SWEEPS = 25;

export const dot = (row: number[], weights: number[]): number =>
  row.reduce((total, value, column) => total + value * (weights[column] ?? 0), 0);

/** The slope and curvature of one range's log likelihood along one weight. */
function derivatives({ rows, culprit }: Choice, odds: number[], column: number): { slope: number; curvature: number } {
  const total = sum(odds);
  let [mean, square] = [0, 0];
  rows.forEach((row, index) => {
    const [value, probability] = [row[column] ?? 0, (odds[index] ?? 0) / total];
    mean += probability * value;
    square += probability * value ** 2;
  });
  return { slope: (rows[culprit]?.[column] ?? 0) - mean, curvature: square - mean ** 2 };
}

/** Conditional logistic regression by coordinate-wise Newton steps. No weight changes the sign it is declared with. */
export function fitWeights(choices: Choice[], declared: number[]): number[] {
  const weights = [...declared];
  const states = choices.map((choice) => ({ choice, odds: choice.rows.map((row) => Math.exp(dot(row, weights))) }));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    declared.forEach((start, column) => {
      const weight = weights[column] ?? 0;
      const parts = states.map(({ choice, odds }) => derivatives(choice, odds, column));
      const slope = sumBy(parts, (part) => part.slope) - PULL * (weight - start);
      const proposed = weight + slope / (sumBy(parts, (part) => part.curvature) + PULL);
      const next = (weights[column] = proposed * start > 0 ? proposed : 0);
      for (const { choice, odds } of states) {
        choice.rows.forEach((row, index) => {
          if (row[column]) odds[index] = (odds[index] ?? 0) * Math.exp((next - weight) * row[column]);
        });
      }
    });
  }
  return weights;
}

/**
 * Choosing within a range fixes only differences between scores. The level comes from telling each range from the
 * same one without its culprit: it is the score at which both are called equally often.
 */
export function fitNeutral(choices: Choice[], weights: number[]): number {
  const levels = choices.flatMap(({ rows, culprit }) => {
    const odds = rows.map((row) => Math.exp(dot(row, weights)));
    const [guilty = 0, innocents] = [odds[culprit], odds.toSpliced(culprit, 1)];
    // As a whole, and as ranges of one.
    return [sum(odds) / odds.length, sum(innocents) / innocents.length, guilty, innocents[0] ?? 0];
  });
  let [low, high] = [-20, 20];
  while (high - low > 1e-3) {
    const middle = (low + high) / 2;
    const calledGuilty = sumBy(levels, (level) => level / (level + Math.exp(middle))) / levels.length;
    if (calledGuilty > 0.5) low = middle;
    else high = middle;
  }
  return low;
}
