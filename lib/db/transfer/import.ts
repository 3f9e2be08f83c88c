import { createInterface } from "node:readline";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import pg from "pg";
import type { z } from "zod";
import { messageOf, UserError } from "@/lib/errors";
import * as enums from "../generated/enums";
import { applyMigrations, inOwnTransaction, readMigrations, type Migration } from "../migrate";
import { ALL_TABLES, entrySchema, headerSchema } from "./format";

const quote = pg.escapeIdentifier;

type ReadLine = <T>(schema: z.ZodType<T>) => Promise<T>;

function lineReader(compressed: Readable): ReadLine {
  // An error in either stream reaches the reader through the last one.
  const input = pipeline(compressed, createGunzip(), () => undefined);
  const lines = createInterface({ input })[Symbol.asyncIterator]();
  return async (schema) => {
    try {
      const line = await lines.next();
      if (line.done) throw new Error("it ends early");
      const { data } = schema.safeParse(JSON.parse(line.value));
      if (data === undefined) throw new Error("a line has the wrong shape");
      return data;
    } catch (error) {
      throw new UserError(
        "invalid",
        `This is not a whole botsheriff export (${messageOf(error)}). Nothing was imported.`,
      );
    }
  };
}

/** Leaves the database with no rows and the tables that `wanted` makes, which may be an older version's. */
async function prepareTables(client: pg.ClientBase, all: Migration[], wanted: Migration[]): Promise<void> {
  await applyMigrations(client, all);
  for (const table of ALL_TABLES) {
    const { rowCount } = await client.query(`SELECT FROM ${quote(table)} LIMIT 1`);
    if (rowCount) throw new UserError("conflict", `Import needs an empty database, and this one has ${table} rows.`);
  }
  if (wanted.length === all.length) return;
  await client.query(`DROP TABLE _prisma_migrations, ${ALL_TABLES.map(quote).join(", ")} CASCADE`);
  await client.query(`DROP TYPE ${Object.keys(enums).map(quote).join(", ")}`);
  await applyMigrations(client, wanted);
}

/** Rows can then come in any order, and the keys are checked once, when the returned function restores them. */
async function liftForeignKeys(client: pg.ClientBase): Promise<() => Promise<void>> {
  const { rows } = await client.query<{ lift: string; restore: string }>(
    `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS lift,
            format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS restore
     FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace`,
  );
  for (const { lift } of rows) await client.query(lift);
  return async () => {
    for (const { restore } of rows) await client.query(restore);
  };
}

async function loadRows(client: pg.ClientBase, read: ReadLine): Promise<number> {
  for (let loaded = 0; ;) {
    const entry = await read(entrySchema);
    if ("totalRows" in entry) {
      if (entry.totalRows === loaded) return loaded;
      throw new UserError("invalid", `The export has ${loaded} of its ${entry.totalRows} rows. Nothing was imported.`);
    }
    const table = quote(entry.table);
    await client.query(`INSERT INTO ${table} SELECT * FROM json_populate_recordset(NULL::${table}, $1)`, [
      JSON.stringify(entry.rows),
    ]);
    loaded += entry.rows.length;
  }
}

/** Loads an export into an empty database, whole or not at all, and returns the number of rows. */
export async function importDatabase(url: string, compressed: Readable, all?: Migration[]): Promise<number> {
  const known = all ?? (await readMigrations());
  const read = lineReader(compressed);
  const { migrations, sequences } = await read(headerSchema);
  if (migrations.some((name, index) => known[index]?.name !== name)) {
    throw new UserError("conflict", "The export comes from a newer botsheriff. Upgrade, then import it.");
  }
  return inOwnTransaction(url, async (client) => {
    await prepareTables(client, known, known.slice(0, migrations.length));
    const restoreForeignKeys = await liftForeignKeys(client);
    const rows = await loadRows(client, read);
    await restoreForeignKeys();
    await client.query("SELECT setval(quote_ident(key), value::bigint) FROM json_each_text($1)", [sequences]);
    await applyMigrations(client, known);
    await client.query("ANALYZE");
    return rows;
  });
}
