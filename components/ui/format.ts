import { formatCount } from "@/lib/triage/figures";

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
