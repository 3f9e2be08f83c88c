import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { range } from "es-toolkit";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { masterPerTest } from "@/lib/testing/master/fixture";
import { startFakeMaster, type Fault } from "@/lib/testing/master/server";
import { createHttp, type HttpOptions } from "./http";

const lab = masterPerTest();
const builders = z.object({ builders: z.array(z.unknown()) });

const client = (options: Partial<HttpOptions> = {}) =>
  createHttp(
    { pool: lab.instance.pool, signal: new AbortController().signal },
    { url: `${lab.master.url}/api/v2/`, ...options },
  );
const failWith = (...faults: Fault[]) => (lab.master.fault = () => faults.shift());
async function drain(stream: AsyncIterable<Uint8Array>) {
  const parts = [];
  for await (const part of stream) parts.push(part);
  return Buffer.concat(parts).toString();
}

afterEach(() => void vi.unstubAllEnvs());

test("names itself, asks for JSON, and keeps to two requests at a time over all its clients", async () => {
  lab.master.delayMs = 20;
  await Promise.all(range(4).flatMap(() => [client().json("builders", builders), drain(client().stream("workers"))]));
  expect(lab.master.mostAtOnce).toBe(2);
  expect(lab.master.requests[0]?.headers).toMatchObject({
    "user-agent": expect.stringMatching(/^botsheriff\/\d/),
    accept: "application/json",
  });
});

test("tries again after a 500 or half a body", async () => {
  failWith({ status: 500 }, "half a body");
  expect(await client().json("builders", builders)).toEqual({ builders: [] });
  expect(lab.master.requests).toHaveLength(3);
});

test("waits out a short Retry-After, for every request to that host", async () => {
  failWith({ status: 429, headers: { "retry-after": "1" } });
  const first = client().json("builders", builders);
  await vi.waitUntil(() => lab.master.requests.length > 0);
  await Promise.all([
    first,
    new Promise((resolve) => setTimeout(resolve, 500)).then(() => client().json("builders", builders)),
  ]);
  const [refused, ...later] = lab.master.requests.map(({ at }) => at);
  expect(later).toHaveLength(2);
  expect(Math.min(...later) - refused!).toBeGreaterThanOrEqual(990);
});

test("hands a long Retry-After, also as a date, to its caller, and asks nothing until then", async () => {
  const until = new Date(Math.floor(Date.now() / 1000) * 1000 + 600_000);
  failWith({ status: 503, headers: { "retry-after": until.toUTCString() } });
  for (let count = 0; count < 2; count++) {
    const error = await client()
      .json("builders", builders)
      .catch((error) => error);
    expect(Math.abs(error.retryAt - until.getTime())).toBeLessThan(100);
  }
  expect(lab.master.requests).toHaveLength(1);
});

test.each<[Fault, RegExp]>([
  ["html", /answered with HTML instead of JSON/],
  [{ status: 403 }, /answered 403 Forbidden/],
])("gives the reason for %j, and does not insist", async (fault, reason) => {
  failWith(fault);
  await expect(client().json("builders", builders)).rejects.toThrow(reason);
  expect(lab.master.requests).toHaveLength(1);
});

test("fails a stream that breaks off or falls silent, and gives up its turn", async () => {
  lab.model.builder("bot");
  failWith("half a body");
  await expect(drain(client().stream("builders"))).rejects.toThrow(/broke off/);
  lab.master.fault = () => "hang";
  await expect(drain(client({ timeoutSeconds: 0.3 }).stream("builders"))).rejects.toThrow(/did not answer/);
  failWith();
  expect(await drain(client().stream("workers"))).toContain("bot");
});

test.each<Fault>(["hang", "stall"])("times out on a %s, whatever the garbage collector does", async (fault) => {
  setFlagsFromString("--expose-gc");
  const collecting = setInterval(runInNewContext("gc"), 200);
  onTestFinished(() => clearInterval(collecting));
  lab.master.fault = () => fault;
  const http = client({ timeoutSeconds: 0.7 });
  await Promise.all(
    [http.json("builders", builders), drain(http.stream("builders"))].map((reply) =>
      expect(reply).rejects.toThrow(/did not answer within 0.7 s/),
    ),
  );
});

test("sends a POST once, and gives its answer whatever the status", async () => {
  failWith({ status: 500 });
  expect((await client().send("builders", { method: "post", json: {} })).status).toBe(500);
  expect(lab.master.requests).toHaveLength(1);
});

test("takes credentials from the environment, and follows no redirect with them", async () => {
  const options = { credentialsVariable: "BOTSHERIFF_SOURCE_TEST" };
  await expect(client(options).json("builders", builders)).rejects.toThrow("BOTSHERIFF_SOURCE_TEST is not set");
  vi.stubEnv("BOTSHERIFF_SOURCE_TEST", "user:password");
  const other = await startFakeMaster(lab.model);
  failWith({ status: 302, headers: { location: `${other.url}/api/v2/builders?token=x` } });
  await expect(client(options).json("builders", builders).finally(other.close)).rejects.toThrow(
    `redirects to ${other.url}/api/v2/builders.`,
  );
  expect(lab.master.requests[0]?.headers.authorization).toBe(`Basic ${btoa("user:password")}`);
  expect(other.requests).toEqual([]);
});
