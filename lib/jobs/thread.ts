import { createContext, type ContextOptions } from "@/lib/context";
import { runAsThread } from "@/lib/thread";
import { allJobs } from "./all";
import { startQueue } from "./queue";

// Parsing and triage run here, so that they never hold up a page.
await runAsThread(async (options) => {
  const context = await createContext(options as ContextOptions);
  // pg-boss does not await its record of a finished job, which fails while the database is away.
  process.on("unhandledRejection", (err) => context.log.warn({ err }, "background bookkeeping failed"));
  const stopQueue = await startQueue(context, allJobs);
  return { greeting: "ready", stop: () => stopQueue().finally(context.disconnect) };
});
