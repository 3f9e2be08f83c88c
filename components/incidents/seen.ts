import { useEffect } from "react";
import { z } from "zod";
import { readStored, useStored, writeStored } from "@/components/ui/use-stored";
import type { IncidentSummary } from "@/lib/api/incidents";

/** When the list was last on the screen, in any tab. */
const LAST_VISIT = "botsheriff:last-visit";
/** What that was when this tab opened, so that news survives a reload or a look at one incident. */
const SINCE = "botsheriff:new-since";
/** The incidents that were opened lately, each with its `changedAt` then. */
const OPENED = "botsheriff:opened";
const MAX_OPENED = 200;

export type News = "new" | "changed" | null;

function openedIn(stored: string | null): Map<number, string> {
  const pairs = z.array(z.tuple([z.number(), z.string()])).catch([]);
  return new Map(pairs.parse(JSON.parse(stored ?? "[]")));
}

/** What is new since the last visit. `shownAt` is when the list on the screen was read. */
export function useNews(shownAt: number) {
  const [since, setSince] = useStored("sessionStorage", SINCE);
  const opened = openedIn(useStored("localStorage", OPENED)[0]);

  useEffect(() => {
    if (shownAt === 0) return;
    const now = new Date(shownAt).toISOString();
    if (readStored("sessionStorage", SINCE) === null) setSince(readStored("localStorage", LAST_VISIT) ?? now);
    writeStored("localStorage", LAST_VISIT, now);
  }, [shownAt, setSince]);

  function newsOf({ id, createdAt, changedAt }: IncidentSummary): News {
    if (since === null) return null;
    const openedAt = opened.get(id);
    if (openedAt === undefined && createdAt > since) return "new";
    return changedAt > since && changedAt > (openedAt ?? "") ? "changed" : null;
  }

  return { newsOf, markAllSeen: () => setSince(new Date().toISOString()) };
}

export function useMarkSeen({ id, changedAt }: IncidentSummary): void {
  useEffect(() => {
    const others = [...openedIn(readStored("localStorage", OPENED))].filter(([other]) => other !== id);
    writeStored("localStorage", OPENED, JSON.stringify([...others.slice(-MAX_OPENED), [id, changedAt]]));
  }, [id, changedAt]);
}
