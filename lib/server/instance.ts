import { environment } from "@/lib/config";
import { createContext, type Context } from "@/lib/context";
import { migrate } from "@/lib/db/migrate";
import { openDatabase } from "@/lib/db/open";
import { startThread } from "@/lib/thread";

export interface InstanceOptions {
  dataDir: string;
  /** Undefined for the embedded database. */
  databaseUrl: string | undefined;
  /** Whether background jobs run in this process. */
  worker: boolean;
  logLevel?: string;
}

export interface Instance {
  context: Context;
  close: () => Promise<void>;
}

/** A migrated database and, if asked for, the jobs: all of botsheriff but HTTP. */
export async function openInstance({ dataDir, databaseUrl, worker, logLevel }: InstanceOptions): Promise<Instance> {
  const database = await openDatabase(dataDir, databaseUrl);
  const closers = [database.close];
  const close = async (): Promise<void> => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };
  try {
    await migrate(database.url);
    const level = environment().BOTSHERIFF_LOG_LEVEL ?? logLevel ?? "info";
    const options = { databaseUrl: database.url, dataDir, logLevel: level };
    const context = await createContext(options);
    closers.push(context.disconnect);
    if (worker) closers.push((await startThread("jobs-thread", options)).stop);
    return { context, close };
  } catch (error) {
    await close();
    throw error;
  }
}
