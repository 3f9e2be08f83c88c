"use client";

import { useSyncExternalStore } from "react";
import { formatDuration } from "./format";

const TICK_MS = 10_000;
const exact = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  timer ??= setInterval(() => listeners.forEach((tell) => tell()), TICK_MS);
  return () => listeners.delete(listener);
}

function describe(date: Date, bare: boolean): string {
  const seconds = (Date.now() - date.getTime()) / 1000;
  if (Math.abs(seconds) < 60) return bare ? "<1 min" : "just now";
  const span = formatDuration(Math.abs(seconds));
  if (bare) return span;
  return seconds < 0 ? `in ${span}` : `${span} ago`;
}

/** "3 h ago" or "in 3 h"; with `bare`, "3 h". The exact time shows on hover. */
export function TimeAgo({ time, bare = false }: { time: string; bare?: boolean }) {
  const date = new Date(time);
  const read = () => describe(date, bare);
  const text = useSyncExternalStore(subscribe, read, read);
  return (
    <time dateTime={time} title={exact.format(date)} className="whitespace-nowrap" suppressHydrationWarning>
      {text}
    </time>
  );
}
