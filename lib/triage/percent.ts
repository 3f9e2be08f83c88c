/** Rounded down, and never 100: no probability is shown as higher than it is. */
export function percent(probability: number): string {
  return `${Math.min(Math.floor(probability * 100), 99) || "<1"}%`;
}
