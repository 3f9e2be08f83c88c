import { setTimeout as sleep } from "node:timers/promises";
import { buildsAreOnTheirWay } from "@/lib/db/source-sync";
import type { JobContext } from "../job";

/** How many times its own length a round waits for more builds, and the most that it ever waits. */
const REST = { factor: 8, longestMs: 5000 };
const LOOK_MS = 100;

const restsUntil = new Map<number, number>();

/**
 * A round costs about the same for one new build of an incident as for a hundred. So while more are being fetched or
 * parsed, it leaves them most of the time, and then serves them all. With none on their way it does not wait.
 */
export async function restWhileBuildsCome({ db, signal }: JobContext, branchId: number): Promise<void> {
  while (Date.now() < (restsUntil.get(branchId) ?? 0) && (await buildsAreOnTheirWay(db, branchId))) {
    await sleep(LOOK_MS, undefined, { signal });
  }
}

export function noteRound(branchId: number, milliseconds: number): void {
  restsUntil.set(branchId, Date.now() + Math.min(milliseconds * REST.factor, REST.longestMs));
}
