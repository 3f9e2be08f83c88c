import { useMemo, useSyncExternalStore } from "react";

export interface LineRange {
  first: number;
  last: number;
}

export const holds = (range: LineRange | null, line: number) =>
  range !== null && range.first <= line && line <= range.last;

export const hashOf = ({ first, last }: LineRange) => (first === last ? `#L${first}` : `#L${first}-L${last}`);

export const between = (one: number, other: number): LineRange => ({
  first: Math.min(one, other),
  last: Math.max(one, other),
});

function rangeIn(hash: string): LineRange | null {
  const [, first, last = first] = /^#L(\d+)(?:-L?(\d+))?$/.exec(hash) ?? [];
  return first ? between(Number(first), Number(last)) : null;
}

const SELECTED = "lineselection";

function subscribe(listener: () => void): () => void {
  const listeners = new AbortController();
  for (const type of ["hashchange", SELECTED]) window.addEventListener(type, listener, { signal: listeners.signal });
  return () => listeners.abort();
}

/** Replaces the history's entry, so that Back leaves the log and does not walk through its lines. */
export function selectLines(range: LineRange): void {
  history.replaceState(null, "", hashOf(range));
  window.dispatchEvent(new Event(SELECTED));
}

export const linesInUrl = () => rangeIn(location.hash);

/** The lines that the URL names, as `#L12` or `#L12-L20`. */
export function useSelectedLines(): LineRange | null {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => rangeIn(hash), [hash]);
}
