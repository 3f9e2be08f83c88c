import { afterEach, beforeEach, expect, test } from "vitest";
import { createTestDatabase } from "@/lib/testing/database";
import { appliedMigrations, applyMigrations, inOwnTransaction, migrate, readMigrations } from "./migrate";

let database;
beforeEach(async () => void (database = await createTestDatabase()));
afterEach(() => database.close());

const apply = (migrations) => inOwnTransaction(database.url, (client) => applyMigrations(client, migrations));
const applied = () => inOwnTransaction(database.url, appliedMigrations);

test("servers that start together apply each migration once", async () => {
  await Promise.all([migrate(database.url), migrate(database.url), migrate(database.url)]);
  expect(await applied()).toEqual((await readMigrations()).map(({ name }) => name));
});

test("a failed migration leaves nothing behind, and a newer database is refused untouched", async () => {
  const first = { name: "0001_first", sql: "CREATE TABLE first (id int)" };
  const second = { name: "0002_second", sql: "CREATE TABLE second (id int)" };
  await apply([first]);
  await expect(apply([first, second, { name: "0003_bad", sql: "SELECT 1/0" }])).rejects.toThrow("division by zero");
  expect(await applied()).toEqual(["0001_first"]);

  await apply([first, second]);
  await expect(apply([first, { name: "0002_other", sql: "DROP TABLE first" }])).rejects.toThrow(/newer botsheriff/);
  expect(await applied()).toEqual(["0001_first", "0002_second"]);
});
