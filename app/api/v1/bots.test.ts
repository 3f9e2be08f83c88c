import { range } from "es-toolkit";
import { expect, test } from "vitest";
import { getBot, getBotStats, listBotBuilds, listBots } from "@/lib/api/bots";
import { getBuild, listBuildFailures } from "@/lib/api/builds";
import { masterPerTest } from "@/lib/testing/master/fixture";
import { failingTests, type BuildPlan, type Ending } from "@/lib/testing/master/model";

const lab = masterPerTest({ allJobs: true });

const build = (bot: string, commit: number, plan: BuildPlan & Ending = {}) =>
  lab.model.build(bot, { revision: lab.commits[commit], ...plan });
async function bots() {
  await lab.watch();
  return (await lab.instance.api(listBots, {})).items;
}

test("red bots come first, with their cause, last green build and new against known failures", async () => {
  lab.model.builder("a-idle");
  lab.model.builder("b-green", { tags: ["windows", "clang"] });
  for (const bot of ["b-green", "c-known", "d-new"]) build(bot, 1);
  for (const bot of ["c-known", "d-new"]) build(bot, 2, failingTests("Suite :: a.ll"));
  build("c-known", 3, failingTests("Suite :: a.ll"));
  build("d-new", 7, failingTests("Suite :: a.ll", "Suite :: b.ll"));
  const items = await bots();
  expect(items).toMatchObject([
    { name: "d-new", status: "red", failures: { new: 1, known: 1 }, behindTip: 0, lastGreen: { number: 1 } },
    { name: "c-known", status: "red", failures: { new: 0, known: 1 }, behindTip: 4, incidentIds: [expect.any(Number)] },
    { name: "b-green", status: "green", cause: null, platform: "Windows", online: true, staleReason: null },
    { name: "a-idle", status: "unknown", recent: [], branch: null },
  ]);
  expect(items[0]?.cause).toEqual({
    kind: "assertion",
    test: "Suite :: b.ll",
    message: expect.stringContaining("Width > 0"),
  });

  const names = async (filter: object) => (await lab.instance.api(listBots, filter)).items.map(({ name }) => name);
  expect(await names({ tag: "clang" })).toEqual(["b-green"]);
  expect(await names({ platform: "Linux", status: "red" })).toEqual(["d-new", "c-known"]);
  const { next } = await lab.instance.api(listBots, { limit: 3 });
  expect(await names({ cursor: next })).toEqual(["a-idle"]);

  const { failures } = await lab.instance.api(getBuild, { id: items[1]!.latest!.id });
  expect(failures.map(({ incidentId }) => incidentId)).toEqual(items[1]?.incidentIds);
});

test("a bot's state goes by git's order, and by builds that say something of the code", async () => {
  build("rebuilt", 5);
  build("rebuilt", 2, failingTests("Suite :: a.ll"));
  lab.model.build("rebuilt", {
    revision: "f".repeat(40),
    result: "failure",
    properties: { reason: ["", "Force Build Form"] },
  });
  build("rebuilt", 6, { result: "failure", properties: { branch: "release/20.x" } });
  build("cancelled", 1);
  build("cancelled", 2, { result: "failure" });
  for (let count = 0; count < 13; count++) build("cancelled", 3, { result: "cancelled" });
  lab.model.start("cancelled", { revision: lab.commits[4] });
  const [cancelled, rebuilt] = await bots();
  expect(rebuilt).toMatchObject({ status: "green", branch: "main", recent: [{ number: 1 }, { number: 2 }] });
  expect(cancelled).toMatchObject({ status: "red", latest: { number: 2 }, lastGreen: { number: 1 } });
  expect(cancelled?.recent.map(({ result }) => result)).toEqual([null, ...range(11).map(() => "cancelled")]);
});

test("a bot whose builds git cannot place goes by time", async () => {
  lab.model.build("bot");
  for (let count = 0; count < 14; count++) lab.model.build("bot", { result: "failure" });
  expect(await bots()).toMatchObject([
    { status: "red", latest: { number: 15 }, lastGreen: { number: 1 }, behindTip: null },
  ]);
});

test("a bot is stale when it has long been idle behind the tip, or its source is", async () => {
  build("bot", 1, { at: Math.floor(Date.now() / 1000) - 3.5 * 86_400 });
  expect(await bots()).toMatchObject([{ staleReason: "It has built nothing for 3 days." }]);
  lab.master.fault = () => "html";
  await lab.sync();
  expect((await lab.instance.api(listBots, {})).items[0]?.staleReason).toContain("HTML");
});

test("a bot's page has its builds, workers and figures by day", async () => {
  const day = Date.parse("2027-01-20") / 1000;
  build("bot", 0, { at: day - 60 });
  build("bot", 1, { at: day + 100 });
  build("bot", 2, {
    at: day + 100,
    properties: { workername: "spare" },
    ...failingTests("S :: a", "S :: b", "S :: c"),
  });
  build("bot", 2, { at: day + 300, result: "cancelled" });
  const { id } = (await bots())[0]!;
  const { api } = lab.instance;
  expect((await api(getBot, { id })).workers).toEqual([
    { name: "bot-worker", connected: true, paused: false, host: "Debian 12" },
  ]);
  expect(await api(getBotStats, { id })).toMatchObject({
    ...{ builds: 3, green: 2, greenShare: 2 / 3, flakeRate: 0, medianSeconds: 30 },
    days: [
      { day: "2027-01-19", builds: 1, green: 1 },
      {
        day: "2027-01-20",
        builds: 2,
        workers: [
          { name: "bot-worker", green: 1 },
          { name: "spare", green: 0 },
        ],
      },
    ],
    workers: [
      { name: "bot-worker", builds: 2 },
      { name: "spare", builds: 1, medianSeconds: null },
    ],
  });
  expect((await api(getBotStats, { id, days: 1 })).builds).toBe(2);

  const first = await api(listBotBuilds, { id, limit: 2 });
  expect(first.items).toMatchObject([{ number: 4 }, { number: 3, failureCount: 3, cause: { kind: "assertion" } }]);
  expect(await api(listBotBuilds, { id, cursor: first.next! })).toMatchObject({
    items: [{ number: 2 }, { number: 1 }],
    next: null,
  });
  await expect(api(listBotBuilds, { id, cursor: "x" })).rejects.toThrow(/cursor/);
  await expect(api(getBot, { id: 999 })).rejects.toThrow(/not found/);

  const red = first.items[1]!.id;
  expect(await api(getBuild, { id: red })).toMatchObject({
    previous: { number: 2 },
    next: { number: 4 },
    failureCount: 3,
  });
  const { next } = await api(listBuildFailures, { id: red, limit: 2 });
  expect((await api(listBuildFailures, { id: red, cursor: next! })).items).toMatchObject([{ test: "S :: c" }]);
});
