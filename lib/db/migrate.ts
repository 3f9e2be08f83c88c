import { createHash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import pg from "pg";
import { messageOf, UserError } from "@/lib/errors";
import { packageRoot } from "@/lib/package";

export interface Migration {
  name: string;
  sql: string;
}

const OLDEST_SERVER = 15;
/** The lock that Prisma's own `migrate deploy` takes. */
const PRISMA_LOCK = 72707369;

const CREATE_RECORD = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
  migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
  started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`;

export async function readMigrations(): Promise<Migration[]> {
  const folder = path.join(packageRoot, "prisma", "migrations");
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(
    names.sort().map(async (name) => ({ name, sql: await readFile(path.join(folder, name, "migration.sql"), "utf8") })),
  );
}

export async function appliedMigrations(client: pg.ClientBase): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>(
    "SELECT migration_name AS name FROM _prisma_migrations WHERE finished_at IS NOT NULL ORDER BY 1",
  );
  return rows.map((row) => row.name);
}

/** Applies those that are missing, inside the caller's transaction. */
export async function applyMigrations(client: pg.ClientBase, migrations: Migration[]): Promise<void> {
  await client.query("SELECT pg_advisory_xact_lock($1)", [PRISMA_LOCK]);
  await client.query(CREATE_RECORD);
  const applied = await appliedMigrations(client);
  const unknown = applied.find((name) => !migrations.some((migration) => migration.name === name));
  if (unknown) {
    throw new UserError(
      "conflict",
      `The database was written by a newer botsheriff (it has migration ${unknown}). It was left untouched; upgrade botsheriff.`,
    );
  }
  for (const { name, sql } of migrations.filter((migration) => !applied.includes(migration.name))) {
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), createHash("sha256").update(sql).digest("hex"), name],
    );
  }
}

/** Runs `work` in one transaction on a connection of its own; ending the connection rolls back a failure. */
export async function inOwnTransaction<T>(url: string, work: (client: pg.Client) => Promise<T>): Promise<T> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 15_000 });
  client.on("error", () => undefined);
  await client.connect().catch((error: unknown) => {
    throw new UserError("unavailable", `Cannot connect to the database: ${messageOf(error)}. Check DATABASE_URL.`);
  });
  try {
    const { rows } = await client.query<{ major: number }>(
      "SELECT current_setting('server_version_num')::int / 10000 AS major",
    );
    const major = rows[0]?.major ?? 0;
    if (major < OLDEST_SERVER) {
      throw new UserError("unavailable", `PostgreSQL ${OLDEST_SERVER} or later is needed; this server is ${major}.`);
    }
    await client.query("BEGIN");
    const result = await work(client);
    await client.query("COMMIT");
    return result;
  } finally {
    await client.end();
  }
}

export async function migrate(url: string): Promise<void> {
  const migrations = await readMigrations();
  await inOwnTransaction(url, (client) => applyMigrations(client, migrations));
}
