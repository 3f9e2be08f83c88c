import path from "node:path";
import { z } from "zod";
import { UserError } from "@/lib/errors";
import { startThread } from "@/lib/thread";
import { lockFolder } from "./embedded/lock";

export interface OpenDatabase {
  url: string;
  close: () => Promise<void>;
}

/** The PostgreSQL server at `databaseUrl` or, without one, the embedded database in `dataDir`. Not yet migrated. */
export async function openDatabase(dataDir: string, databaseUrl: string | undefined): Promise<OpenDatabase> {
  if (databaseUrl) return { url: databaseUrl, close: () => Promise.resolve() };
  const unlock = lockFolder(dataDir);
  if (!unlock) {
    throw new UserError(
      "conflict",
      `Another botsheriff is using ${dataDir}. Wait for it or stop it, or choose another folder with --data.`,
    );
  }
  const thread = await startThread("database-thread", path.join(dataDir, "database")).catch((error: unknown) => {
    unlock();
    throw error;
  });
  return { url: z.string().parse(thread.greeting), close: () => thread.stop().finally(unlock) };
}
