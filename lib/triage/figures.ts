export const formatCount = (count: number): string => count.toLocaleString("en");

/** "1 bot", "5,000 tests". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** Rounded down, so that no probability is shown as higher than it is. */
export function percent(share: number): string {
  // 0.29 * 100 falls just short of 29.
  const whole = Math.min(Math.floor(share * 100 + 1e-9), share < 1 ? 99 : 100);
  return share > 0 && whole === 0 ? "<1%" : `${whole}%`;
}
