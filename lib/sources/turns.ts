import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import type pg from "pg";

export const REQUESTS_AT_ONCE = 2;
const TRY_AGAIN_MS = 20;

const queues = new Map<string, LimitFunction>();

const TAKE_A_SLOT = `
  SELECT slot FROM generate_series(1, ${REQUESTS_AT_ONCE}) slot WHERE pg_try_advisory_lock(hashtext($1), slot) LIMIT 1`;

type Release = () => Promise<void>;

/** A dead process's slots end with its connections. */
async function takeSlot(pool: pg.Pool, origin: string, signal: AbortSignal): Promise<Release> {
  const client = await pool.connect();
  try {
    for (;;) {
      const [taken] = (await client.query<{ slot: number }>(TAKE_A_SLOT, [origin])).rows;
      if (taken) {
        return () =>
          client.query("SELECT pg_advisory_unlock(hashtext($1), $2)", [origin, taken.slot]).then(
            () => client.release(),
            () => client.release(true),
          );
      }
      await sleep(TRY_AGAIN_MS, undefined, { signal });
    }
  } catch (error) {
    client.release(true);
    throw error;
  }
}

/** Waits until fewer than two requests are on their way to `origin`, from all who share the database. */
export function takeTurn(pool: pg.Pool, origin: string, signal: AbortSignal): Promise<() => void> {
  const queue = queues.get(origin) ?? pLimit(REQUESTS_AT_ONCE);
  queues.set(origin, queue);
  return new Promise((granted, refused) => {
    queue(async () => {
      const release = await takeSlot(pool, origin, signal);
      await new Promise<void>((finish) => granted(finish));
      await release();
    }).catch(refused);
  });
}
