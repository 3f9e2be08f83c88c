import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { Turns } from "./turns";

/** A job's turn of a second, on a clock that only the test moves, with a second job in line behind it. */
async function afterLongJob() {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => vi.useRealTimers());
  const [turns, order] = [new Turns(), []];
  const endFirst = await turns.forJob();
  const job = turns.forJob().then((end) => (order.push("job"), end()));
  const query = async () => {
    const end = await turns.forPage();
    order.push("page");
    end();
    await sleep(3);
  };
  const firstQuery = query();
  vi.advanceTimersByTime(1000);
  endFirst();
  await firstQuery;
  return { order, job, query };
}

test("a page's queries all go before the next job, which starts once they stop", async () => {
  const { order, job, query } = await afterLongJob();
  await query();
  await query();
  vi.advanceTimersByTime(10);
  await job;
  expect(order).toEqual(["page", "page", "page", "job"]);
});

test("pages that never stop hold a job up only for as long as the last one took", async () => {
  const { order, query } = await afterLongJob();
  const began = performance.now();
  while (!order.includes("job") && performance.now() - began < 5000) {
    vi.advanceTimersByTime(7);
    await query();
  }
  expect(performance.now() - began).toBeGreaterThanOrEqual(1000);
  expect(performance.now() - began).toBeLessThan(1100);
});
