import { setImmediate as afterInput, setTimeout as sleep } from "node:timers/promises";
import { Mutex } from "es-toolkit";

/** A page's next query comes this soon after the answer to its last. */
const NEXT_QUERY_MS = 8;

export type EndTurn = () => void;

/**
 * Hands out the one backend. In plain order of arrival, each of a page's queries would wait for a transaction of every
 * job. So jobs line up apart, and let pages go first for as long as the last job's turn took, which starves neither.
 */
export class Turns {
  private readonly backend = new Mutex();
  private readonly jobs = new Mutex();
  private pages = 0;
  private pageLeftAt = -Infinity;
  private jobsYieldUntil = 0;

  async forPage(): Promise<EndTurn> {
    this.pages++;
    await this.backend.acquire();
    return () => {
      this.pages--;
      this.pageLeftAt = performance.now();
      this.backend.release();
    };
  }

  async forJob(): Promise<EndTurn> {
    await this.jobs.acquire();
    // No socket is read while the backend works, so a page may have asked unheard.
    await afterInput();
    while (this.pagesGoFirst(performance.now())) await sleep(1);
    await this.backend.acquire();
    const began = performance.now();
    return () => {
      this.jobsYieldUntil = 2 * performance.now() - began;
      this.backend.release();
      this.jobs.release();
    };
  }

  private pagesGoFirst(now: number): boolean {
    return now < this.jobsYieldUntil && (this.pages > 0 || now - this.pageLeftAt < NEXT_QUERY_MS);
  }
}
