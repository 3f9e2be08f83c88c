import { describe, expect, test, vi } from "vitest";
import { getBuild } from "@/lib/api/builds";
import { addSource, removeSource, updateSource } from "@/lib/api/sources";
import { runExclusively } from "@/lib/jobs/exclusive";
import { buildCommits } from "@/lib/testing/master/busy";
import { ingestedState } from "@/lib/testing/master/end-state";
import { masterPerTest } from "@/lib/testing/master/fixture";
import { failingTests } from "@/lib/testing/master/model";
import type { Fault } from "@/lib/testing/master/server";
import { listenJob } from "./listen";
import { pollJob } from "./poll";

const lab = masterPerTest();
const add = (options = {}) =>
  lab.instance.api(addSource, { url: lab.master.url, repository: lab.repository, ...options });

const FAULTS: [string, Fault, RegExp][] = [
  ["429", { status: 429 }, /answered 429/],
  ["500", { status: 500 }, /answered 500/],
  ["HTML", "html", /HTML instead of JSON/],
  ["half a body", "half a body", /broke off/],
  ["nothing", "hang", /did not answer/],
];

describe("a master that answers with", () => {
  test.each(FAULTS)("%s is stale with the reason, and then catches up", async (_, fault, reason) => {
    const { id } = await add();
    if (fault === "hang") await lab.instance.api(updateSource, { id, timeoutSeconds: 0.3 });
    lab.model.build("bot", failingTests("Suite :: a.ll"));
    lab.master.fault = () => fault;
    const stale = await lab.sync();
    expect(stale).toMatchObject({ health: "stale", staleReason: expect.stringMatching(reason), syncedAt: null });
    expect(await pollJob.due(lab.instance)).toEqual([]);
    lab.master.fault = () => undefined;
    await lab.instance.api(updateSource, { id, timeoutSeconds: 30 });
    expect(await lab.sync()).toMatchObject({ health: "ok", staleReason: null });
    expect(await lab.instance.db.failure.count()).toBe(1);
  });

  test("any of these now and then leaves what a clean run does", async () => {
    buildCommits(lab.model, lab.commits);
    await lab.watch();
    const clean = await ingestedState(lab.instance.db);
    await lab.instance.reset();

    await lab.instance.api(updateSource, { id: (await add()).id, timeoutSeconds: 1 });
    const faults = FAULTS.flatMap(([, fault]) => (process.env.LONG_TESTS ? [fault, fault, fault] : [fault]));
    let asked = 0;
    lab.master.fault = (path) => (path.includes("offset=10000") || ++asked % 3 === 0) && faults.pop();
    await vi.waitFor(
      async () => expect(await lab.sync()).toMatchObject({ health: "ok", progress: { retrying: 0 } }),
      120_000,
    );
    expect(faults).toEqual([]);
    expect(await ingestedState(lab.instance.db)).toEqual(clean);
  });

  test("a long Retry-After is left alone, even when someone asks for a sync", async () => {
    lab.model.build("bot", failingTests("Suite :: a.ll"));
    lab.master.fault = (path) => path.includes("steps") && { status: 429, headers: { "retry-after": "3600" } };
    await lab.watch();
    const asked = lab.master.requests.length;
    const source = await lab.sync();
    expect(source.health).toBe("stale");
    expect(Date.parse(source.nextSyncAt!) - Date.now()).toBeGreaterThan(3_500_000);
    expect(lab.master.requests).toHaveLength(asked);
  });
});

test("a build whose log cannot be fetched holds up no other, leaves no half, and is tried again", async () => {
  buildCommits(lab.model, lab.commits);
  lab.master.fault = (path) => path.includes("offset=10000") && "html";
  expect(await lab.watch()).toMatchObject({ health: "ok", progress: { unread: 0, retrying: 1 } });
  const { id } = await lab.instance.db.build.findFirstOrThrow({ where: { state: { not: "ready" } } });
  expect(await lab.instance.api(getBuild, { id })).toMatchObject({ error: expect.stringContaining("HTML"), steps: [] });
  expect(await lab.instance.db.log.count({ where: { buildId: id } })).toBe(0);

  lab.master.fault = () => undefined;
  await lab.sync();
  expect(await lab.instance.api(getBuild, { id })).toMatchObject({
    error: null,
    failures: [{ kind: "compile-error" }],
  });
});

test("a build is not given the logs of the one that took its id in a reset", async () => {
  lab.model.build("bot", failingTests("Suite :: old.ll"));
  lab.master.fault = (path) => {
    if (path !== "builds/1/steps") return;
    lab.master.fault = () => undefined;
    lab.model.reset();
    lab.model.build("bot", failingTests("Suite :: new.ll"));
    return undefined;
  };
  await lab.watch();
  await lab.sync();
  const builds = await lab.instance.db.build.findMany({ include: { failures: true }, orderBy: { startedAt: "asc" } });
  expect(builds).toMatchObject([
    { state: "ready", error: expect.stringContaining("no longer"), failures: [] },
    { state: "ready", error: null, failures: [{ stableTest: "Suite :: new.ll" }] },
  ]);
});

test("a source that is removed in mid-sync leaves nothing behind", async () => {
  buildCommits(lab.model, lab.commits);
  lab.master.delayMs = 20;
  const { id } = await add();
  const working = lab.instance.finishWork();
  await vi.waitUntil(() => lab.master.requests.some(({ path }) => path.includes("contents")), 60_000);
  await lab.instance.api(removeSource, { id });
  await working;
  expect(await ingestedState(lab.instance.db)).toEqual({ builds: [], changes: [] });
});

test("a build's start or end makes a poll due, and listening stops with the source", async () => {
  const { id } = await lab.watch({ pollSeconds: 3600 });
  const becomesDue = () => vi.waitFor(async () => expect(await pollJob.due(lab.instance)).toEqual([id]), 60_000);
  const listening = runExclusively(lab.instance, listenJob, id, new AbortController().signal);
  // Whatever happened before the connection was made is caught up on.
  await becomesDue();
  await lab.sync();
  expect(await pollJob.due(lab.instance)).toEqual([]);
  lab.master.announce("builds/1/finished");
  await becomesDue();

  await lab.instance.api(removeSource, { id });
  await listening;
  await vi.waitUntil(() => lab.master.listeners.size === 0, 60_000);
});
