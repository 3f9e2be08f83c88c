import pg from "pg";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startEmbedded } from "@/lib/testing/embedded";

let bridge, pool;

beforeAll(async () => {
  bridge = await startEmbedded();
  pool = new pg.Pool({ connectionString: bridge.url, max: 12 });
  await pool.query("CREATE TABLE notes (text text)");
});

afterAll(async () => {
  await pool.end();
  await bridge.close();
});

test("concurrent clients each get their own answers, also when some of their queries fail", async () => {
  const numbers = Array.from({ length: 2400 }, (_, n) => n);
  const answers = await Promise.all(
    numbers.map((n) =>
      pool.query("SELECT $1::int AS n, 1 / $2::int", [n, n % 100]).then(
        ({ rows }) => rows[0].n,
        (error) => error.message,
      ),
    ),
  );
  expect(answers).toEqual(numbers.map((n) => (n % 100 ? n : "division by zero")));
});

test("a client that drops in a transaction is rolled back, and nobody sees its rows", async () => {
  const client = new pg.Client(bridge.url).on("error", () => {});
  await client.connect();
  await client.query("BEGIN");
  await client.query("INSERT INTO notes VALUES ('uncommitted')");
  const waiting = pool.query("SELECT count(*)::int AS n FROM notes");
  client.connection.stream.destroy();
  expect((await waiting).rows).toEqual([{ n: 0 }]);
});

test("a request and a reply of many packets arrive whole", async () => {
  const text = "é0123456789".repeat(1_000_000);
  const { rows } = await pool.query("SELECT $1::text AS text", [text]);
  expect(rows[0].text === text).toBe(true);
});
