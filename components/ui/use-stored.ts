import { useCallback, useSyncExternalStore } from "react";

type Area = "localStorage" | "sessionStorage";

const CHANGED = "storage";
/** Stands in where the browser blocks storage or has no room. */
const unsaved = new Map<string, string | null>();

export function readStored(area: Area, key: string): string | null {
  const held = unsaved.get(area + key);
  if (held !== undefined) return held;
  try {
    return window[area].getItem(key);
  } catch {
    return null;
  }
}

export function writeStored(area: Area, key: string, value: string | null): void {
  try {
    if (value === null) window[area].removeItem(key);
    else window[area].setItem(key, value);
    unsaved.delete(area + key);
  } catch {
    unsaved.set(area + key, value);
  }
  // The browser tells only other tabs.
  window.dispatchEvent(new Event(CHANGED));
}

function subscribe(listener: () => void): () => void {
  window.addEventListener(CHANGED, listener);
  return () => window.removeEventListener(CHANGED, listener);
}

/** State that outlives the page, such as half-typed text. Null where nothing is stored. */
export function useStored(area: Area, key: string): [string | null, (value: string | null) => void] {
  const value = useSyncExternalStore(
    subscribe,
    () => readStored(area, key),
    () => null,
  );
  return [value, useCallback((next) => writeStored(area, key, next), [area, key])];
}
