import { createContext, type ContextOptions } from "@/lib/context";
import { runAsThread } from "@/lib/thread";
import { allJobs } from "./all";
import { startQueue } from "./queue";

// Parsing and triage run here, so that they never hold up a page.
await runAsThread(async (options) => {
  const context = await createContext(options as ContextOptions);
  const stopQueue = await startQueue(context, allJobs);
  return { greeting: "ready", stop: () => stopQueue().finally(context.disconnect) };
});
