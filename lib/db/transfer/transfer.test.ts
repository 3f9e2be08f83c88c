import { Readable } from "node:stream";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { decide, listIncidents } from "@/lib/api/incidents";
import { addWebhook } from "@/lib/api/notifications";
import { getExport } from "@/lib/api/system";
import { installDemo } from "@/lib/demo/install";
import { createTestDatabase } from "@/lib/testing/database";
import { startEmbedded } from "@/lib/testing/embedded";
import { createTestInstance } from "@/lib/testing/instance";
import { tableContents } from "@/lib/testing/table-contents";
import { inOwnTransaction, migrate, readMigrations } from "../migrate";
import { importDatabase } from "./import";

let origin, exported, target;

// The origin is always embedded, so on PostgreSQL this is the move from one to the other.
beforeAll(async () => {
  origin = await createTestInstance(startEmbedded);
  (await installDemo(origin)).close();
  const [{ id }] = (await origin.api(listIncidents, {})).items;
  await origin.api(decide, { id, decision: { kind: "note", text: 'A "note" \\ with\nlines, ünïcode and 🐉' } });
  await origin.api(addWebhook, { url: "http://127.0.0.1:9/secret-path" });
  exported = Buffer.from(await (await origin.api(getExport, {})).arrayBuffer());
});
afterAll(() => origin.close());
beforeEach(async () => void (target = await createTestDatabase()));
afterEach(() => target.close());

const load = (bytes, migrations) => importDatabase(target.url, Readable.from([bytes]), migrations);
const ask = async (sql) => (await inOwnTransaction(target.url, (client) => client.query(sql))).rows;
const edited = (edit) => gzipSync(edit(gunzipSync(exported).toString().trimEnd().split("\n")).join("\n"));

test("every row comes back the same, new ids follow the old, and keys are enforced again", async () => {
  await load(exported);
  const contents = await tableContents(target.url);
  expect(contents).toEqual(await tableContents(origin.databaseUrl));
  for (const table of ["Build", "LogChunk", "Commit", "Incident", "Decision"]) expect(contents[table]).not.toEqual([]);
  expect(await ask(`INSERT INTO "Repository" (location) VALUES ('next') RETURNING id`)).toEqual([{ id: 2 }]);
  await expect(ask(`INSERT INTO "Branch" ("repositoryId", name) VALUES (99, 'x')`)).rejects.toThrow(/foreign key/);
});

test("a webhook's URL is left out", () => {
  expect(gunzipSync(exported).toString()).not.toContain("secret-path");
});

test("an export of an earlier version is migrated, also into a database that is already current", async () => {
  const later = [...(await readMigrations()), { name: "9999_later", sql: 'ALTER TABLE "Source" RENAME name TO title' }];
  await migrate(target.url);
  await load(exported, later);
  expect(await ask('SELECT title FROM "Source"')).toEqual([{ title: "Demo" }]);
});

test("bad input is refused with its cause, and leaves the database ready for a good export", async () => {
  const newer = edited(([header, ...rest]) => [header.replace('"],', '","9999_later"],'), ...rest]);
  await expect(load(newer)).rejects.toThrow(/newer botsheriff/);
  await expect(load(Buffer.from("plain text"))).rejects.toThrow(/not a whole botsheriff export/);
  await expect(load(exported.subarray(0, exported.length / 2))).rejects.toThrow(/not a whole botsheriff export/);
  await expect(load(edited((lines) => lines.slice(0, -1)))).rejects.toThrow(/ends early/);
  await expect(load(edited((lines) => lines.toSpliced(-2, 1)))).rejects.toThrow(/has \d+ of its \d+ rows/);
  expect(await load(exported)).toBeGreaterThan(100);
  await expect(load(exported)).rejects.toThrow(/needs an empty database/);
});
