import { range } from "es-toolkit";
import { describe, expect, test, vi } from "vitest";
import { updateSource } from "@/lib/api/sources";
import { masterPerTest } from "@/lib/testing/master/fixture";
import { failingTests, RESULT } from "@/lib/testing/master/model";

const lab = masterPerTest();
const DAY = 86_400;

const builds = () =>
  lab.instance.db.build.findMany({
    include: { builder: true, branch: true },
    orderBy: [{ startedAt: "asc" }, { id: "asc" }],
  });
const results = async () =>
  (await builds()).map(({ builder, number, result }) => `${builder.name}/${number} ${result}`);
const paths = () => lab.master.requests.splice(0).map(({ path }) => path);

describe("a backfill", () => {
  test("pages by id, at under 0.1 requests for a green build, and always sets a limit", async () => {
    for (const index of range(450)) lab.model.build(`bot-${index % 30}`);
    expect(await lab.watch()).toMatchObject({ health: "ok", builders: 30, progress: { listed: 1, unread: 0 } });
    expect(await lab.instance.db.build.count({ where: { state: "ready", backfilled: true } })).toBe(450);
    const asked = paths();
    expect(asked.length / 450).toBeLessThan(0.02);
    expect(asked.filter((path) => /^(?:builds|changes)/.test(path) && !path.includes("limit="))).toEqual([]);
  });

  test("keeps to its window, counted from the newest build, and grows with it", async () => {
    for (const day of range(10)) lab.model.build("bot", { at: 1e9 + day * DAY });
    const { id } = await lab.watch({ backfillDays: 2 });
    expect(await results()).toEqual(["bot/8 success", "bot/9 success", "bot/10 success"]);
    await lab.instance.api(updateSource, { id, backfillDays: 5 });
    expect(await lab.sync()).toMatchObject({ health: "ok" });
    expect(await builds()).toHaveLength(6);
  });

  test("finds the last green build of a builder that was red before the window began", async () => {
    for (const [name, reds] of [["lately", 3] as const, ["long", 30] as const]) {
      lab.model.build(name, failingTests("Suite :: older.ll"));
      lab.model.build(name);
      for (let count = 0; count < reds; count++) lab.model.build(name, { result: "failure" });
    }
    lab.model.build("quiet");
    lab.model.start("slow");
    lab.model.build("lately", { result: "failure", at: lab.model.now + 10 * DAY });
    await lab.watch();
    expect(await results()).toEqual([
      ...["lately/2 success", "lately/3 failure", "lately/4 failure", "lately/5 failure"],
      ...["long/2 success", "long/3 failure", "long/32 failure"],
      ...["quiet/1 success", "slow/1 null", "lately/6 failure"],
    ]);
  });

  test("reads the newest build of each red bot before anything older", async () => {
    const red = (name: string) => lab.model.build(name, failingTests("Suite :: a.ll")).buildid;
    const slow = red("slow");
    const fast = range(5).map(() => red("fast"));
    const past = red("recovered");
    lab.model.build("recovered");
    await lab.watch();
    const order = paths().flatMap((path) => /^builds\/(\d+)\/steps$/.exec(path)?.slice(1).map(Number) ?? []);
    expect(order.slice(0, 2).sort()).toEqual([slow, fast.at(-1)]);
    expect(order.slice(-2)).toContain(past);
  });

  test("stores the master's changes in its order, and never asks for those of a build", async () => {
    const revisions = range(250).map((index) => index.toString(16).padStart(40, "0"));
    for (const revision of revisions.slice(0, 249)) lab.model.change(revision);
    lab.model.change("", { revision: null });
    lab.model.build("bot", failingTests("Suite :: a.ll"));
    await lab.watch();
    lab.model.change(revisions[249]!, { branch: "refs/heads/release/20.x", comments: "Fix\0" });
    lab.model.build("bot");
    await lab.sync();
    const changes = await lab.instance.db.change.findMany({ orderBy: { sequence: "asc" }, include: { branch: true } });
    expect(changes.map(({ revision }) => revision)).toEqual(revisions);
    expect(changes.at(-1)?.branch.name).toBe("release/20.x");
    expect(paths().filter((path) => /\/(?:changes|properties)/.test(path))).toEqual([]);
  });
});

describe("following", () => {
  test("an idle poll costs at most 3 requests, and notices lost workers and retired builders", async () => {
    for (const index of range(300)) lab.model.start(`bot-${index}`);
    await lab.watch();
    lab.model.collections.workers[0]!.connected_to = [];
    lab.model.collections.builders[1]!.masterids = [];
    vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
    try {
      for (let count = 0; count < 4; count++) {
        paths();
        vi.setSystemTime(Date.now() + 3_600_000);
        await lab.sync();
        expect(paths().length).toBeLessThanOrEqual(3);
      }
    } finally {
      vi.useRealTimers();
    }
    const odd = await lab.instance.db.builder.findMany({
      where: { OR: [{ online: false }, { retired: true }] },
      orderBy: { name: "asc" },
    });
    expect(odd).toMatchObject([
      { name: "bot-0", online: false, platform: "Linux" },
      { name: "bot-1", retired: true },
    ]);
  });

  test("sees builds that end out of order, and those of a new builder", async () => {
    await lab.watch();
    const first = lab.model.start("bot");
    lab.model.build("bot");
    await lab.sync();
    expect(await results()).toEqual(["bot/1 null", "bot/2 success"]);
    lab.model.build("newcomer");
    lab.model.finish(first, failingTests("Suite :: a.ll"));
    await lab.sync();
    expect(await results()).toEqual(["bot/1 failure", "bot/2 success", "newcomer/1 success"]);
    expect(await lab.instance.db.build.count({ where: { state: "ready", backfilled: false } })).toBe(3);
  });

  test("catches up over several pages, and sees a build that was committed after a later one", async () => {
    lab.model.build("bot");
    await lab.watch();
    for (let count = 0; count < 420; count++) lab.model.build("bot");
    const late = lab.model.collections.builds.splice(-3, 1);
    await lab.sync();
    lab.model.collections.builds.splice(-2, 0, ...late);
    await lab.sync();
    expect(await builds()).toHaveLength(421);
  });

  test("closes a running build that the master has dropped", async () => {
    lab.model.start("bot");
    lab.model.build("bot");
    await lab.watch();
    lab.model.collections.builds.shift();
    await lab.sync();
    expect((await builds())[0]).toMatchObject({ state: "ready", result: "cancelled", externalId: null });
  });

  test("keeps old and new builds apart when the master resets its ids", async () => {
    lab.model.change(lab.commits[0]!);
    lab.model.build("first");
    lab.model.build("second", failingTests("Suite :: old.ll"));
    lab.model.start("first");
    await lab.watch();
    lab.model.reset();
    lab.model.change(lab.commits[1]!);
    lab.model.build("second", failingTests("Suite :: new.ll"));
    for (let count = 0; count < 3; count++) lab.model.build("first");
    await lab.sync();

    expect(await results()).toEqual([
      ...["first/1 success", "second/1 failure", "first/2 cancelled"],
      ...["second/1 failure", "first/1 success", "first/2 success", "first/3 success"],
    ]);
    const [before, after] = [(await builds()).slice(0, 3), (await builds()).slice(3)];
    expect(before.map(({ url }) => url)).toEqual([null, null, null]);
    expect(after[0]).toMatchObject({ url: `${lab.master.url}/#/builders/1/builds/1`, backfilled: false });
    const failures = await lab.instance.db.failure.findMany({ orderBy: { id: "asc" } });
    expect(failures.map(({ stableTest }) => stableTest)).toEqual(["Suite :: old.ll", "Suite :: new.ll"]);
    const changes = await lab.instance.db.change.findMany({ orderBy: { sequence: "asc" } });
    expect(changes.map(({ revision, sequence }) => [revision, sequence])).toEqual([
      [lab.commits[0], 1],
      [lab.commits[1], 2],
    ]);
  });

  test("keeps the links of builds that a master restored from a backup still has", async () => {
    lab.model.build("bot");
    lab.model.build("bot");
    await lab.watch();
    lab.model.collections.builds.pop();
    await lab.sync();
    expect((await builds()).map(({ externalId }) => externalId)).toEqual(["1", null]);
  });
});

describe("a listed build", () => {
  const [A, B] = ["a".repeat(40), "b".repeat(40)];

  test("has the result that its code stands for", async () => {
    const names = Object.keys(RESULT) as (keyof typeof RESULT)[];
    for (const result of names) lab.model.build("bot", { result });
    await lab.watch();
    expect((await builds()).map(({ result, state }) => [result, state])).toEqual(names.map((name) => [name, "ready"]));
  });

  test("is of the commit asked for, and of what was checked out only where none was", async () => {
    const cases: [Record<string, unknown>, string | null, string?][] = [
      [{ revision: A, got_revision: B }, A, B],
      [{ revision: "", got_revision: B }, B],
      [{ revision: "main", got_revision: B }, B],
      [{ revision: A.slice(0, 8), got_revision: A }, A],
      [{ revision: `${A}:${B}`, got_revision: A }, null, A],
      [{ revision: "--upload-pack=x" }, null],
      [{ got_revision: { scripts: A, project: B } }, B, A],
    ];
    for (const [properties] of cases) lab.model.build("bot", { properties });
    await lab.watch();
    expect((await builds()).map(({ revision, properties }) => [revision, properties])).toEqual(
      cases.map(([, revision, otherRevisions]) => [revision, { otherRevisions }]),
    );
  });

  test("keeps its branch, worker and the facts that triage compares", async () => {
    const properties = {
      branch: "release/20.x",
      scheduler: "force-build-scheduler",
      reason: ["Narrow down blamelist", "Force Build Form"],
      clean_obj: true,
      repository: "https://bot:hunter2@git.example.com/project.git",
    };
    lab.model.build("bot", { properties });
    lab.model.build("bot", { properties: { branch: "", clean: false } });
    await lab.watch();
    const [forced, plain] = await builds();
    expect(forced).toMatchObject({ forced: true, worker: "bot-worker", branch: { name: "release/20.x" } });
    expect(forced?.properties).toEqual({
      scheduler: "force-build-scheduler",
      reason: "Narrow down blamelist",
      clean: "true",
      repository: "https://[redacted]@git.example.com/project.git",
    });
    expect([plain?.forced, plain?.branch.name, plain?.properties]).toEqual([false, "main", {}]);
  });

  test("may have the fields of Buildbot 4, and one that is malformed holds up no other", async () => {
    lab.model.builder("clang x86.64+asan", { projectid: 1, description_format: null, description_html: null });
    Object.assign(lab.model.build("clang x86.64+asan"), { locks_duration_s: 0 });
    Object.assign(lab.model.build("clang x86.64+asan"), { number: "two" });
    Object.assign(lab.model.build("other"), { state_string: null, results: 99 });
    Object.assign(lab.model.collections.workers[0]!, { pause_reason: null, workerinfo: { host: null } });
    await lab.watch();
    expect(await results()).toEqual(["clang x86.64+asan/1 success", "other/1 exception"]);
  });
});
