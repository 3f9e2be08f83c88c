import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { open, rm } from "node:fs/promises";
import path from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import pg from "pg";
import type { Context } from "@/lib/context";
import { appliedMigrations } from "../migrate";
import { EXPORTED_TABLES, FORMAT } from "./format";

/** A row of log text is far larger than any other. */
const rowsPerLine = (table: string): number => (table === "LogChunk" ? 100 : 2000);

async function readSequences(client: pg.ClientBase): Promise<Record<string, number>> {
  const { rows } = await client.query<{ name: string; last: number }>(
    `SELECT sequencename AS name, last_value::float8 AS last FROM pg_sequences
     WHERE schemaname = current_schema() AND last_value IS NOT NULL AND split_part(sequencename, '_', 1) = ANY($1)`,
    [EXPORTED_TABLES],
  );
  return Object.fromEntries(rows.map(({ name, last }) => [name, last]));
}

async function* exportLines(client: pg.ClientBase): AsyncGenerator<string> {
  await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
  const header = {
    format: FORMAT,
    migrations: await appliedMigrations(client),
    sequences: await readSequences(client),
  };
  yield `${JSON.stringify(header)}\n`;
  let totalRows = 0;
  for (const table of EXPORTED_TABLES) {
    await client.query(
      `DECLARE batch CURSOR FOR SELECT to_jsonb(t.*)::text AS json FROM ${pg.escapeIdentifier(table)} t`,
    );
    for (;;) {
      const { rows } = await client.query<{ json: string }>(`FETCH ${rowsPerLine(table)} FROM batch`);
      if (rows.length === 0) break;
      totalRows += rows.length;
      yield `{"table":"${table}","rows":[${rows.map((row) => row.json).join(",")}]}\n`;
    }
    await client.query("CLOSE batch");
  }
  yield `${JSON.stringify({ totalRows })}\n`;
}

/** Goes through a file, so that a slow download does not hold the snapshot, and with it the embedded database. */
export async function exportStream({ pool, dataDir }: Context): Promise<ReadableStream> {
  const spool = path.join(dataDir, `export-${randomUUID()}`);
  const client = await pool.connect();
  try {
    await pipeline(exportLines(client), createGzip({ level: 3 }), createWriteStream(spool, { mode: 0o600 }));
    return Readable.toWeb((await open(spool)).createReadStream()) as ReadableStream;
  } finally {
    // Closing the connection ends the snapshot, and the open file outlives its name.
    client.release(true);
    await rm(spool, { force: true });
  }
}
