import { getPriority, setPriority } from "node:os";
import { createContext, type ContextOptions } from "@/lib/context";
import { CLIENT_NAMES } from "@/lib/db/client-names";
import { runAsThread } from "@/lib/thread";
import { allJobs } from "./all";
import { startQueue } from "./queue";

/** A niceness: where cores are short, a request gets three times the share of a job. */
const YIELDING = 5;

// Parsing and triage run here, so that they never hold up a page.
await runAsThread(async (options) => {
  // Only on Linux is a priority the thread's own.
  if (process.platform === "linux") setPriority(Math.max(getPriority(), YIELDING));
  const context = await createContext(options as ContextOptions, CLIENT_NAMES.jobs);
  // pg-boss does not await its record of a finished job, which fails while the database is away.
  process.on("unhandledRejection", (err) => context.log.warn({ err }, "background bookkeeping failed"));
  const stopQueue = await startQueue(context, allJobs);
  return { greeting: "ready", stop: () => stopQueue().finally(context.disconnect) };
});
