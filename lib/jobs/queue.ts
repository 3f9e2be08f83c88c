import { setTimeout as sleep } from "node:timers/promises";
import PgBoss from "pg-boss";
import type { Context } from "@/lib/context";
import { currentSnapshot } from "@/lib/db/snapshot";
import { isRunningHere, runExclusively } from "./exclusive";
import type { Job } from "./job";

const LOOK_INTERVAL_MS = 500;
/** While nothing is written, only the clock or the death of another worker can make work due. */
const QUIET_LOOK_INTERVAL_MS = 2000;
const STOP_MS = 10_000;
const PAUSE_AFTER_ERROR_MS = 5000;
/** pg-boss's longest. The lock, not the expiry, tells whether a job is alive. */
const EXPIRY_HOURS = 23;

async function startBoss({ pool, log }: Context, jobs: Job[]): Promise<PgBoss> {
  const boss = new PgBoss({
    db: { executeSql: (text, values) => pool.query(text, values) },
    schedule: false,
    archiveCompletedAfterSeconds: 60,
    deleteAfterMinutes: 10,
  });
  boss.on("error", (err) => log.warn({ reason: err.message }, "the job queue failed"));
  // Workers that make the queues at the same moment deadlock, so they take turns.
  const turn = await pool.connect();
  try {
    await turn.query("SELECT pg_advisory_lock(hashtext('queues'), 0)");
    await boss.start();
    for (const { name } of jobs) {
      // "short" keeps one waiting entry per key. Retries come from the key being due again.
      await boss.createQueue(name, { name, policy: "short", retryLimit: 0, expireInHours: EXPIRY_HOURS });
    }
    return boss;
  } finally {
    // Closing the connection lets go of the lock.
    turn.release(true);
  }
}

/** Queues whatever is due and works on it, until the returned function is called. */
export async function startQueue(context: Context, jobs: Job[]): Promise<() => Promise<void>> {
  const { log } = context;
  const boss = await startBoss(context, jobs);
  const stopping = new AbortController();
  let nap = new AbortController();
  const pausedUntil = new Map<string, number>();
  const workerIds = new Map<Job, string[]>();

  async function work(job: Job, key: number): Promise<void> {
    try {
      // The key may have been finished since it was queued.
      if (stopping.signal.aborted || !(await job.due(context)).includes(key)) return;
      // What one job stores often makes the next one due.
      if (await runExclusively(context, job, key, stopping.signal)) nap.abort();
    } catch (err) {
      if (stopping.signal.aborted) return;
      log.error({ err, job: job.name, key }, "a job failed and will be tried again");
      pausedUntil.set(`${job.name} ${key}`, Date.now() + PAUSE_AFTER_ERROR_MS);
    }
  }

  async function queueDue(job: Job): Promise<void> {
    for (const key of await job.due(context)) {
      if (isRunningHere(job, key) || Date.now() < (pausedUntil.get(`${job.name} ${key}`) ?? 0)) continue;
      await boss.send(job.name, { key }, { singletonKey: String(key) });
      for (const id of workerIds.get(job) ?? []) boss.notifyWorker(id);
    }
  }

  async function keepLooking(): Promise<void> {
    let last: { snapshot?: string; time: number } = { time: 0 };
    while (!stopping.signal.aborted) {
      const woken = nap.signal.aborted;
      nap = new AbortController();
      const snapshot = await currentSnapshot(context.pool).catch(() => undefined);
      if (woken || snapshot !== last.snapshot || Date.now() - last.time >= QUIET_LOOK_INTERVAL_MS) {
        last = { snapshot, time: Date.now() };
        for (const job of jobs) {
          await queueDue(job).catch((err: unknown) => log.warn({ err, job: job.name }, "could not look for work"));
        }
      }
      await sleep(LOOK_INTERVAL_MS, undefined, { signal: nap.signal }).catch(() => undefined);
    }
  }

  for (const job of jobs) {
    const ids = Array.from({ length: job.concurrency ?? 1 }, () =>
      boss.work<{ key: number }>(job.name, { pollingIntervalSeconds: 10 }, async (entries) => {
        for (const entry of entries) await work(job, entry.data.key);
      }),
    );
    workerIds.set(job, await Promise.all(ids));
  }
  const looking = keepLooking();

  return async () => {
    stopping.abort();
    nap.abort();
    const deadline = Date.now() + STOP_MS;
    await looking;
    await boss.stop({ graceful: true, wait: true, timeout: STOP_MS });
    // pg-boss does not wait for its last fetches and records, which still need the pool.
    const { pool } = context;
    do await sleep(10);
    while (pool.idleCount < pool.totalCount && Date.now() < deadline);
  };
}
