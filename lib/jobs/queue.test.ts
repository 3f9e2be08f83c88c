import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { instancePerTest } from "@/lib/testing/instance";
import { startQueue } from "./queue";

const instance = instancePerTest();
const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

test("two queues on one database do each key's work once, and never at the same time", async () => {
  const left = new Map([1, 2, 3].map((key) => [key, 3]));
  const running = new Set();
  const overlaps = [];
  const job = {
    name: "count-down",
    concurrency: 2,
    due: async () => [...left].filter(([, count]) => count > 0).map(([key]) => key),
    async run(_, key) {
      if (running.has(key)) overlaps.push(key);
      running.add(key);
      await sleep(30);
      left.set(key, Math.max(0, left.get(key) - 1));
      running.delete(key);
    },
  };
  const stops = [await startQueue(instance, [job]), await startQueue(instance, [job])];
  await until(() => expect([...left.values()]).toEqual([0, 0, 0]));
  await Promise.all(stops.map((stop) => stop()));
  expect(overlaps).toEqual([]);
});

test("a key whose job throws holds up no other, and stopping signals the job that is running", async () => {
  const seen = [];
  const job = {
    name: "mixed",
    due: async () => [1, 2],
    async run({ signal }, key) {
      seen.push(key);
      if (key === 1) throw new Error("broken");
      await sleep(600_000, undefined, { signal }).catch(() => seen.push("signalled"));
    },
  };
  const stop = await startQueue({ ...instance, log: instance.log.child({}, { level: "silent" }) }, [job]);
  await until(() => expect(seen).toContain(2));
  await stop();
  expect(seen).toEqual([1, 2, "signalled"]);
});

test("work that falls due with nothing written to the database is still found", async () => {
  let [looks, done] = [0, false];
  const job = {
    name: "timed",
    due: async () => (++looks > 2 && !done ? [1] : []),
    run: async () => void (done = true),
  };
  const stop = await startQueue(instance, [job]);
  await until(() => expect(done).toBe(true));
  await stop();
});
