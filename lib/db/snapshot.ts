import type { Pool } from "pg";

/** A text that changes with every commit of any process. While it stays the same, so does every query's answer. */
export async function currentSnapshot(pool: Pool): Promise<string | undefined> {
  const { rows } = await pool.query<{ snapshot: string }>("SELECT pg_current_snapshot()::text AS snapshot");
  return rows[0]?.snapshot;
}
