import type { Context } from "@/lib/context";
import type { Job } from "./job";

/** Advisory locks exclude nobody on the embedded database, where this process is the only one. */
const runningHere = new Set<string>();

export const isRunningHere = (job: Job, key: number): boolean => runningHere.has(`${job.name} ${key}`);

/** Runs the key unless it is running elsewhere, and says whether it ran. A dead process's locks end with it. */
export async function runExclusively(context: Context, job: Job, key: number, stop: AbortSignal): Promise<boolean> {
  const name = `${job.name} ${key}`;
  if (runningHere.has(name)) return false;
  runningHere.add(name);
  try {
    return await underLock(context, [job.name, key], (lost) =>
      job.run(
        { ...context, log: context.log.child({ job: job.name, key }), signal: AbortSignal.any([stop, lost]) },
        key,
      ),
    );
  } finally {
    runningHere.delete(name);
  }
}

async function underLock(
  { pool }: Context,
  lock: [string, number],
  work: (lost: AbortSignal) => Promise<void>,
): Promise<boolean> {
  const client = await pool.connect();
  const lost = new AbortController();
  const onError = (error: Error): void => lost.abort(error);
  client.on("error", onError);
  try {
    const { rows } = await client.query<{ held: boolean }>(
      "SELECT pg_try_advisory_lock(hashtext($1), $2) AS held",
      lock,
    );
    if (!rows[0]?.held) return false;
    await work(lost.signal).finally(() =>
      client.query("SELECT pg_advisory_unlock(hashtext($1), $2)", lock).catch(onError),
    );
    return true;
  } finally {
    client.off("error", onError);
    client.release(lost.signal.aborted);
  }
}
