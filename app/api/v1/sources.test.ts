import { expect, test } from "vitest";
import { addSource, checkSource, listPresets, listSources, removeSource, updateSource } from "@/lib/api/sources";
import { addressOf } from "@/lib/sources/check";
import { masterPerTest } from "@/lib/testing/master/fixture";
import { failingTests } from "@/lib/testing/master/model";
import { startFakeMaster } from "@/lib/testing/master/server";

const lab = masterPerTest({ allJobs: true });
const given = () => ({ url: lab.master.url, repository: lab.repository });

test.each([
  ["https://ci.example.com/buildbot/#/builders/3/builds/7", "https://ci.example.com/buildbot"],
  ["https://ci.example.com/buildbot/api/v2/builders?limit=1", "https://ci.example.com/buildbot"],
  ["ci.example.com/", "https://ci.example.com"],
  ["localhost:8010", "http://localhost:8010"],
])("%s names the master at %s", (typed, url) => expect(addressOf({ kind: "buildbot", url: typed }).url).toBe(url));

test("a check says what it found, and adds nothing", async () => {
  lab.model.builder("bot");
  expect(await lab.instance.api(checkSource, given())).toMatchObject({
    url: lab.master.url,
    branch: "main",
    builders: 1,
  });
  expect((await lab.instance.api(listSources, {})).items).toEqual([]);
});

test("a bad URL, repository, branch or variable is refused with the cause", async () => {
  const refusals: [object, RegExp][] = [
    [{ url: lab.master.url.replace("/buildbot", "") }, /as a Buildbot master: .*answered 404/],
    [{ url: "ftp://example.com" }, /http or https/],
    [{ url: lab.master.url.replace("//", "//me:hunter2@") }, /^(?!.*hunter2).*no credentials/],
    [{ repository: `${lab.repository}-missing` }, /does not exist/],
    [{ branch: "nope" }, /no branch "nope"/],
    [{ credentialsVariable: "DATABASE_URL" }, /must start with BOTSHERIFF_SOURCE_/],
  ];
  for (const [change, cause] of refusals) {
    await expect(lab.instance.api(addSource, { ...given(), ...change })).rejects.toThrow(cause);
  }
  expect(await lab.instance.db.repository.count()).toBe(0);
});

test("a master is added once, even on a double click", async () => {
  const tries = await Promise.allSettled([lab.instance.api(addSource, given()), lab.instance.api(addSource, given())]);
  expect(tries.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  await expect(lab.instance.api(addSource, { ...given(), name: "other" })).rejects.toThrow(/already watched/);
});

test("a change keeps the settings that it does not name", async () => {
  const { id } = await lab.instance.api(addSource, { ...given(), pollSeconds: 7 });
  const changed = await lab.instance.api(updateSource, { id, name: "renamed", staging: true, backfillDays: 9 });
  expect(changed).toMatchObject({ name: "renamed", staging: true, options: { pollSeconds: 7, backfillDays: 9 } });
  expect(changed).toMatchObject({ health: "syncing", progress: { listed: 0 } });
});

test("a source whose polls nobody runs is stale", async () => {
  await lab.watch();
  await lab.instance.db.source.updateMany({ data: { nextSyncAt: new Date(Date.now() - 3_600_000) } });
  expect((await lab.instance.api(listSources, {})).items).toMatchObject([
    { staleReason: expect.stringContaining("overdue") },
  ]);
});

test("removing a source removes its incidents, and its repository once no other source has that", async () => {
  const { api, db, finishWork } = lab.instance;
  lab.model.build("bot", { revision: lab.commits[0] });
  lab.model.build("bot", { revision: lab.commits[1], ...failingTests("Suite :: a.ll") });
  const first = await lab.watch();
  expect(await db.incident.count({ where: { tab: "open" } })).toBe(1);
  lab.model.reset();
  const empty = await startFakeMaster(lab.model);
  const second = await api(addSource, { ...given(), url: empty.url });
  await api(removeSource, { id: first.id });
  await finishWork().finally(empty.close);
  expect([await db.build.count(), await db.incident.count({ where: { tab: "open" } })]).toEqual([0, 0]);
  expect(await db.repository.count()).toBe(1);
  await api(removeSource, { id: second.id });
  expect(await db.repository.count()).toBe(0);
  await expect(api(removeSource, { id: second.id })).rejects.toThrow(/not found/);
});

test("LLVM is offered, and not added until someone asks", async () => {
  const { items } = await lab.instance.api(listPresets, {});
  expect(items[0]?.source).toMatchObject({ kind: "buildbot", url: "https://lab.llvm.org/buildbot", branch: "main" });
  expect(await lab.instance.db.source.count()).toBe(0);
});
