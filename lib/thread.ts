import { once } from "node:events";
import path from "node:path";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { packageRoot } from "./package";

export interface Thread {
  /** What the thread said once it was ready. */
  greeting: unknown;
  stop: () => Promise<void>;
}

/** A batch of failures lives for a second. With the default of 48 MB it is copied to the old generation meanwhile. */
const LIMITS = { maxYoungGenerationSizeMb: 192 };

/** Starts one of scripts/bundle.ts's entry points. If it dies later, so does the process. */
export async function startThread(entry: string, input: unknown): Promise<Thread> {
  const worker = new Worker(path.join(packageRoot, "dist", `${entry}.js`), {
    workerData: input,
    resourceLimits: LIMITS,
  });
  const [greeting] = (await once(worker, "message")) as unknown[];
  // Next swallows uncaught errors, and a server without its jobs or its database must not look healthy.
  worker.on("error", (error) => {
    console.error(`botsheriff: the ${entry} died:`, error);
    process.exit(1);
  });
  return {
    greeting,
    async stop() {
      worker.postMessage("stop");
      await once(worker, "message");
      await worker.terminate();
    },
  };
}

/** The other side of `startThread`. */
export async function runAsThread(start: (input: unknown) => Promise<Thread>): Promise<void> {
  if (!parentPort) throw new Error("This file runs only as a worker thread.");
  const { greeting, stop } = await start(workerData);
  parentPort.postMessage(greeting);
  await once(parentPort, "message");
  await stop();
  parentPort.postMessage("stopped");
}
