const counts = new Intl.NumberFormat("en");

export const formatCount = (count: number) => counts.format(count);

/** "1 bot", "5,000 tests". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** Never rounds a doubt away: 0.999 is not 100%. */
export function formatPercent(share: number): string {
  if (share > 0 && share < 0.01) return "<1%";
  if (share < 1 && share > 0.99) return ">99%";
  return `${Math.round(share * 100)}%`;
}

/** In one unit: "45 s", "12 min", "3 h", "9 d". */
export function formatDuration(seconds: number): string {
  if (seconds < 60) return `${Math.max(0, Math.floor(seconds))} s`;
  if (seconds < 2 * 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.floor(seconds / 3600)} h`;
  return `${formatCount(Math.floor(seconds / 86400))} d`;
}

/** Shortens a hash, and leaves `r310489` or a tag alone. */
export function shortRevision(revision: string): string {
  return /^[\da-f]{11,}$/.test(revision) ? revision.slice(0, 10) : revision;
}
