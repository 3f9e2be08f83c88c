import { createHash } from "node:crypto";
import { beforeEach, describe, expect, test } from "vitest";
import { getTestHistory, listFlakyTests, search } from "@/lib/api/search";
import { parseText } from "@/lib/parse";
import { instancePerTest } from "@/lib/testing/instance";
import { appendCommits } from "./branch-history";
import { markReady, storeBuilders, storeBuilds, storeFailures, storeSteps } from "./builds";
import { ensureBranch, ensureRepositoryWithoutGit } from "./repositories";
import { pruneSearchIndex } from "./search-index";

const instance = instancePerTest();
const TEST = "Clang :: Driver/openmp-offload.c";
const SUBJECTS = ["[Driver] Rework offload (#125556)", "[docs] Say 100% less", "[Sema] Tidy up", "[Driver] Rename"];
const shaAt = (position) => createHash("sha1").update(String(position)).digest("hex");
const hour = (count) => new Date(Date.now() - (100 - count) * 3_600_000);

const assertion = (name = TEST, condition = "Kind != None") =>
  parseText(`FAIL: ${name} (1 of 9)
******************** TEST '${name}' FAILED ********************
clang: /b/clang/lib/Driver/Driver.cpp:9: void f(): Assertion \`${condition}' failed.
 #0 0x01 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) /b/llvm/lib/Support/Unix/Signals.inc:7:3
 #1 0x02 clang::driver::Driver::BuildJobs() /b/clang/lib/Driver/Driver.cpp:9:3
 #2 0x03 clang::driver::Driver::BuildCompilation() /b/clang/lib/Driver/Driver.cpp:80:3
********************
`).failures[0];

let source;
beforeEach(async () => {
  const { db } = instance;
  const repository = await ensureRepositoryWithoutGit(db, "project");
  const branch = await ensureBranch(db, repository.id, "main");
  source = await db.source.create({
    data: { name: "ci", kind: "upload", repositoryId: repository.id, branch: "main" },
  });
  const commits = SUBJECTS.map((subject, position) => ({
    sha: shaAt(position),
    subject,
    body: "",
    files: [],
    hunks: [],
    authorName: `author-${position}`,
    authorEmail: `author-${position}@example.com`,
    time: hour(position),
  }));
  await appendCommits(db, branch.id, commits);
});

async function build(number, { builder = "linux", at = 0, failures = [], step = "test", ranToEnd = true } = {}) {
  const { db } = instance;
  const result = failures.length > 0 ? "failure" : "success";
  const times = { startedAt: hour(number), finishedAt: hour(number + 0.5) };
  const [{ id }] = await storeBuilds(db, source, [{ builder, number, result, revision: shaAt(at), ...times }]);
  if (failures.length === 0) return;
  await storeSteps(db, [{ buildId: id, number: 1, name: step, result, ranToEnd }]);
  await storeFailures(
    db,
    failures.map((failure) => ({ buildId: id, logId: null, step, failure })),
  );
  await markReady(db, [id]);
}

const find = (q, limit = undefined) => instance.api(search, { q, limit });
const subjects = async (q) => (await find(q)).commits.items.map(({ subject }) => subject);

describe("search", () => {
  test.each(["kind != none", "Assertion 'Kind != None' failed.", "BuildCompilation()", "driver.cpp: none"])(
    "%s finds the cause once, however many bots show it",
    async (q) => {
      await build(1, { failures: [assertion()] });
      await build(2, { builder: "darwin", failures: [assertion()] });
      await build(3, {
        failures: [assertion("LLVM :: other.ll", "Size > 0")].map((each) => ({ ...each, stacks: [] })),
      });
      const { causes } = await find(q);
      expect(causes.items).toMatchObject([{ signature: assertion().signature, bot: "darwin", buildNumber: 2 }]);
    },
  );

  test("plumbing frames find nothing", async () => {
    await build(1, { failures: [assertion()] });
    expect((await find("PrintStackTrace")).causes.items).toEqual([]);
  });

  test.each(["openmp-offload", TEST, "clang/test/Driver/openmp-offload.c", "clang\\test\\Driver\\openmp-offload.c"])(
    "%s finds the test",
    async (q) => {
      await build(1, { failures: [assertion(), assertion("LLVM :: other.ll")] });
      expect((await find(q)).tests.items.map(({ name }) => name)).toEqual([TEST]);
    },
  );

  test("the last sighting is the newest build, also after a backfill that stored it first", async () => {
    for (let number = 30; number > 0; number--) await build(number, { failures: [assertion()] });
    expect((await find("openmp")).tests.items).toMatchObject([{ buildNumber: 30 }]);
  });

  test("a hit names its incident", async () => {
    await build(1);
    await build(2, { at: 1, failures: [assertion()] });
    await instance.finishWork();
    const incident = await instance.db.incident.findFirstOrThrow();
    expect((await find("BuildJobs")).causes.items).toMatchObject([{ incidentId: incident.id }]);
  });

  test("commits are found by words, author, hash and number, the newest first", async () => {
    expect(await subjects("[driver]")).toEqual([SUBJECTS[3], SUBJECTS[0]]);
    expect(await subjects("author-0 rework")).toEqual([SUBJECTS[0]]);
    expect(await subjects(shaAt(2).slice(0, 8))).toEqual([SUBJECTS[2]]);
    expect(await subjects("#125556")).toEqual([SUBJECTS[0]]);
  });

  test("wildcards are plain text, and a query without words finds nothing", async () => {
    expect(await subjects("100%")).toEqual([SUBJECTS[1]]);
    for (const q of ["say%less", "re_ork", "tidy\\", " ", "::"]) expect(await subjects(q)).toEqual([]);
  });

  test("bots are found by name and tag, and a cut list says so", async () => {
    await storeBuilders(instance.db, source.id, [{ name: "clang-arm", tags: ["sanitizer"] }, { name: "clang-s390x" }]);
    expect((await find("sanitizer")).bots).toMatchObject({ items: [{ name: "clang-arm" }], more: false });
    expect((await find("CLANG", 1)).bots).toMatchObject({ items: [{ name: "clang-arm" }], more: true });
  });

  test("pruning forgets only what is no longer stored", async () => {
    await build(1, { failures: [assertion()] });
    await build(2, { failures: [assertion("LLVM :: other.ll", "Size > 0")] });
    await instance.db.build.deleteMany({ where: { number: 1 } });
    await pruneSearchIndex(instance.db);
    expect(await instance.db.searchEntry.count()).toBe(2);
    expect((await find("assertion")).causes.items).toMatchObject([{ buildNumber: 2 }]);
  });
});

describe("a test's history", () => {
  test("is in git's order, and a build that did not reach the test is unknown", async () => {
    const other = assertion("LLVM :: other.ll", "Size > 0");
    await build(1, { at: 1, failures: [assertion()] });
    await build(2, { at: 2, failures: [other], step: "compile" });
    await build(3, { at: 2, failures: [other], ranToEnd: false });
    await build(4, { at: 3, failures: [other] });
    await build(5, { at: 0 });
    await instance.finishWork();
    const [bot] = (await instance.api(getTestHistory, { name: TEST })).items;
    const outcomes = bot.recent.map(({ number, outcome }) => `${number} ${outcome}`);
    expect(outcomes).toEqual(["4 pass", "3 unknown", "2 unknown", "1 fail", "5 pass"]);
  });

  test("pages through the bots, the last to fail first, and counts builds", async () => {
    await build(1, { failures: [assertion(), assertion(TEST, "Other")] });
    await build(2, { failures: [assertion()] });
    await build(3, { builder: "darwin", failures: [assertion()] });
    await build(4, { builder: "green" });
    const first = await instance.api(getTestHistory, { name: TEST, limit: 1 });
    expect(first).toMatchObject({ items: [{ name: "darwin" }], botCount: 2, failureCount: 3, capped: false });
    const second = await instance.api(getTestHistory, { name: TEST, limit: 1, cursor: first.next });
    expect(second).toMatchObject({ items: [{ name: "linux", failureCount: 2 }], next: null });
  });

  test("is empty for an unknown name, and refuses a made-up cursor", async () => {
    expect(await instance.api(getTestHistory, { name: "none" })).toMatchObject({ items: [], botCount: 0 });
    await expect(instance.api(getTestHistory, { name: TEST, cursor: "x" })).rejects.toThrow(/cursor/);
  });
});

test("the flakiest tests are ranked by their failures, without the regressions", async () => {
  const [often, seldom] = [assertion("LLVM :: often.ll", "A"), assertion("LLVM :: seldom.ll", "B")];
  const flips = [[], [often], [], [], [often], [], [seldom], [], [], [often], [], []];
  for (const [index, failures] of flips.entries()) await build(index + 1, { at: Math.floor(index / 6), failures });
  await build(20, { builder: "darwin", at: 2 });
  await build(21, { builder: "darwin", at: 3, failures: [assertion()] });
  await instance.finishWork();
  const flaky = async (q) => (await instance.api(listFlakyTests, { q })).items;
  expect(await flaky("")).toMatchObject([
    { name: "LLVM :: often.ll", failureCount: 3, botCount: 1 },
    { name: "LLVM :: seldom.ll", failureCount: 1 },
  ]);
  expect(await flaky("SELDOM")).toHaveLength(1);
});
