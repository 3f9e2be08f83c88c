import pg from "pg";
import type { Context } from "@/lib/context";
import type { Job } from "../job";

const INTERVAL_MS = 15_000;

/** Autovacuum's own rule of thumb. Unlike n_live_tup, reltuples outlasts a restart. */
const WORN_TABLES = `SELECT schemaname AS schema, pg_class.relname AS name
  FROM pg_stat_user_tables JOIN pg_class ON oid = relid
  WHERE n_mod_since_analyze > 50 + 0.1 * reltuples OR n_dead_tup > 50 + 0.2 * reltuples`;

let nextRun = 0;

async function isEmbedded({ pool }: Context): Promise<boolean> {
  const { rows } = await pool.query<{ version: string }>("SELECT version()");
  return rows.some(({ version }) => version.includes("PGlite"));
}

/** The embedded database has no background processes, so nothing else vacuums it or trims its write-ahead log. */
export const vacuumJob: Job = {
  name: "vacuum",
  standing: true,
  due: () => Promise.resolve(Date.now() >= nextRun ? [0] : []),
  async run(context) {
    nextRun = (await isEmbedded(context)) ? Date.now() + INTERVAL_MS : Infinity;
    if (nextRun === Infinity) return;
    const { rows } = await context.pool.query<{ schema: string; name: string }>(WORN_TABLES);
    for (const { schema, name } of rows) {
      await context.pool.query(`VACUUM (ANALYZE) ${pg.escapeIdentifier(schema)}.${pg.escapeIdentifier(name)}`);
    }
    if (rows.length > 0) await context.pool.query("CHECKPOINT");
  },
};
