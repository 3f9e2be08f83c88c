import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, beforeEach } from "vitest";
import type { Session } from "@/lib/cli/shared/connect";
import type { Context } from "@/lib/context";
import { ALL_TABLES } from "@/lib/db/transfer/format";
import { openInstance } from "@/lib/server/instance";
import { localSession } from "@/lib/server/local-session";
import { createTestDatabase } from "./database";

export interface TestInstance extends Context, Session {
  databaseUrl: string;
  /** Empties the database and the data folder. */
  reset: () => Promise<void>;
  close: () => Promise<void>;
}

/** On tables this small, TRUNCATE takes far longer. As a replica, a session checks no foreign keys. */
const EMPTY_ALL_TABLES = `SET LOCAL session_replication_role = replica;
  ${ALL_TABLES.map((table) => `DELETE FROM "${table}";`).join(" ")}
  SELECT setval(quote_ident(sequencename), 1, false) FROM pg_sequences WHERE schemaname = 'public'`;

/** The real API and jobs on a database and data folder of their own. Jobs run when `finishWork` is called. */
export async function createTestInstance(createDatabase = createTestDatabase): Promise<TestInstance> {
  const database = await createDatabase();
  const root = await mkdtemp(path.join(tmpdir(), "botsheriff-test-"));
  const dataDir = path.join(root, "data");
  const { context, close } = await openInstance({
    dataDir,
    databaseUrl: database.url,
    worker: false,
    logLevel: "error",
  });
  return {
    ...context,
    ...localSession(context),
    databaseUrl: database.url,
    async reset() {
      await context.pool.query(EMPTY_ALL_TABLES);
      await rm(dataDir, { recursive: true, force: true });
      await mkdir(dataDir);
    },
    async close() {
      await close();
      await database.close();
      await rm(root, { recursive: true, force: true });
    },
  };
}

/** One instance for a test file, empty at the start of each test. Its fields are set only once tests run. */
export function instancePerTest(): TestInstance {
  const instance = {} as TestInstance;
  beforeAll(async () => void Object.assign(instance, await createTestInstance()));
  beforeEach(() => instance.reset());
  afterAll(() => instance.close());
  return instance;
}
