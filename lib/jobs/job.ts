import type { Context } from "@/lib/context";

export interface JobContext extends Context {
  /** Fires at shutdown, and when the job's lock is lost. */
  signal: AbortSignal;
}

/**
 * The tables say what is left to do, not the queue, so a job lost in a crash loses no work: it is due again.
 * A key never runs twice at once, on any number of machines.
 */
export interface Job {
  name: string;
  /** The keys that have work waiting. Asked about once a second. A key stays due until its work is done. */
  due: (context: Context) => Promise<number[]>;
  /**
   * Does some or all of a key's work, and is safe to repeat. An outside failure is stored with the time of
   * the next try, so that the key stops being due; an error thrown is logged and tried again after a pause.
   */
  run: (context: JobContext, key: number) => Promise<void>;
  /** How many keys one process works on at once. The default is 1. */
  concurrency?: number;
  /** It listens or waits rather than finishes. Only servers run it, and nobody waits for it. */
  standing?: boolean;
}
