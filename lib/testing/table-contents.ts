import pg from "pg";
import { inOwnTransaction } from "@/lib/db/migrate";
import { EXPORTED_TABLES } from "@/lib/db/transfer/format";

/** Every exported row as text, by table, in an order that is the same on any database. */
export function tableContents(url: string): Promise<Record<string, string[]>> {
  return inOwnTransaction(url, async (client) => {
    await client.query("SET LOCAL TimeZone = 'UTC'");
    const contents: Record<string, string[]> = {};
    for (const table of EXPORTED_TABLES) {
      const { rows } = await client.query<{ row: string }>(
        `SELECT t::text AS row FROM ${pg.escapeIdentifier(table)} t`,
      );
      contents[table] = rows.map(({ row }) => row).sort();
    }
    return contents;
  });
}
