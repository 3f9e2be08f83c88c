import { randomUUID } from "node:crypto";
import pg from "pg";
import type { OpenDatabase } from "@/lib/db/open";
import { startEmbedded } from "./embedded";

/** A new database on the PostgreSQL server at `serverUrl`, dropped on close. */
export async function createScratchDatabase(serverUrl: string): Promise<OpenDatabase> {
  const name = `botsheriff_${randomUUID().replaceAll("-", "")}`;
  const onServer = async (sql: string): Promise<void> => {
    const client = new pg.Client(serverUrl);
    await client.connect();
    await client.query(sql).finally(() => client.end());
  };
  await onServer(`CREATE DATABASE ${name}`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return { url: url.href, close: () => onServer(`DROP DATABASE ${name} WITH (FORCE)`) };
}

/** Empty and not migrated: on the server at TEST_DATABASE_URL if that is set, or else embedded. */
export function createTestDatabase(): Promise<OpenDatabase> {
  return process.env.TEST_DATABASE_URL ? createScratchDatabase(process.env.TEST_DATABASE_URL) : startEmbedded();
}
