import { beforeEach, expect, onTestFinished, test } from "vitest";
import { getBuild } from "@/lib/api/builds";
import { diagnosePaste } from "@/lib/api/paste";
import { addSource, syncSource } from "@/lib/api/sources";
import { TestRepository } from "@/lib/testing/git";
import { instancePerTest } from "@/lib/testing/instance";
import { startJenkins } from "@/lib/testing/jenkins";

const instance = instancePerTest();
const START = Date.now() - 3_600_000;
const ASSERTION = "Assertion failed: (N), function f, file A.cpp, line 7.";

let repository, commits, job, items, jenkins;

const checkout = (name, SHA1, branch = "refs/remotes/origin/main") => ({
  remoteUrls: [`https://example.com/${name}.git`],
  lastBuiltRevision: { SHA1, branch: [{ name: branch }] },
});
function build(number, result, fields = {}) {
  const actions = [
    {},
    null,
    checkout("llvm-zorg", "f".repeat(40)),
    checkout("project", commits[Math.min(number, 3) - 1]),
  ];
  return {
    number,
    result,
    timestamp: START + number * 1000,
    duration: 500,
    building: false,
    actions,
    console: "",
    ...fields,
  };
}

beforeEach(async () => {
  repository = new TestRepository();
  commits = ["one", "two", "three"].map((name) => repository.commit(name, { [`${name}.c`]: name }));
  job = { name: "stage 1", builds: [build(1, "SUCCESS")] };
  items = [
    { name: "llvm.org", jobs: [job, { name: "never-ran" }] },
    { name: "other", builds: [] },
  ];
  jenkins = await startJenkins(items);
  onTestFinished(jenkins.close);
});

async function watch(page = "") {
  const source = await instance.api(addSource, {
    kind: "jenkins",
    url: jenkins.url + page,
    repository: repository.dir,
  });
  await instance.finishWork();
  return source;
}
async function sync({ id }) {
  await instance.api(syncSource, { id });
  await instance.finishWork();
}
const builds = () => instance.db.build.findMany({ orderBy: { startedAt: "asc" } });
const builders = async () => (await instance.db.builder.findMany({ orderBy: { name: "asc" } })).map(({ name }) => name);

test("jobs in folders, with the project's revision, the console and the test report", async () => {
  const failed = (name, status) => ({
    className: "LLVM.CodeGen/X86",
    name,
    status,
    errorDetails: null,
    errorStackTrace: ASSERTION,
  });
  const cases = [
    failed("a.ll", "REGRESSION"),
    failed("b.ll", "FAILED"),
    failed("c.ll", "FIXED"),
    failed("d.ll", "SKIPPED"),
  ];
  const console = "[2026-01-02T03:04:05.678Z] FAIL: LLVM :: CodeGen/X86/a.ll (1 of 4)\nFinished: UNSTABLE\n";
  job.builds.push(build(2, "UNSTABLE", { console, testReport: { suites: [{ name: "LLVM", cases }] } }));
  await watch();

  expect(await builders()).toEqual(["llvm.org/never-ran", "llvm.org/stage 1", "other"]);
  const [green, red] = await builds();
  expect(green).toMatchObject({ result: "success", revision: commits[0], placement: "placed", backfilled: true });
  expect(await instance.api(getBuild, { id: red.id })).toMatchObject({
    result: "failure",
    branch: "main",
    url: `${jenkins.url}/job/llvm.org/job/stage%201/2/`,
    properties: { otherRevisions: "f".repeat(40) },
    steps: [{ ranToEnd: true, logs: [{ name: "console" }, { name: "test report" }] }],
    failures: ["a.ll", "b.ll"].map((name) => ({ kind: "assertion", test: `LLVM :: CodeGen/X86/${name}` })),
  });
  expect(await instance.db.incident.findMany({ where: { tab: "open" } })).toMatchObject([{ suspectSha: commits[1] }]);
  expect(jenkins.requests.filter((path) => path.includes("/1/"))).toEqual([]);
});

test("a running build is followed to its end, and an idle poll is one request", async () => {
  job.builds.push(build(2, "SUCCESS", { building: true }));
  const source = await watch();
  jenkins.requests.length = 0;
  await sync(source);
  expect(jenkins.requests).toEqual(["/jenkins/api/json"]);
  expect((await builds())[1]).toMatchObject({ state: "running", result: null });

  job.builds.splice(
    1,
    1,
    build(2, "FAILURE", { duration: 7_200_000, console: "a.c:1:1: error: no\n" }),
    build(3, "ABORTED"),
  );
  await sync(source);
  expect(await builds()).toMatchObject([{}, { result: "failure", backfilled: false }, { result: "cancelled" }]);
  expect(await instance.db.failure.findMany()).toMatchObject([{ kind: "compile-error" }]);
});

test("the backfill pages past the newest hundred, and stops at its window", async () => {
  const old = build(1, "SUCCESS", { timestamp: START - 30 * 86_400_000 });
  job.builds = [old, ...Array.from({ length: 120 }, (_, n) => build(n + 2, "SUCCESS"))];
  await watch();
  expect((await builds()).map(({ number }) => number)).toEqual(job.builds.slice(1).map(({ number }) => number));
});

test("a job that is made anew keeps its old builds, and one that is deleted retires", async () => {
  job.builds.push(build(2, null, { building: true }));
  const source = await watch();
  job.builds = [build(1, "SUCCESS", { timestamp: START + 60_000 })];
  items.pop();
  await sync(source);
  expect(await builds()).toMatchObject([{ number: 1 }, { number: 2, result: "cancelled" }, { number: 1 }]);
  expect(await instance.db.builder.findMany({ where: { retired: true } })).toMatchObject([{ name: "other" }]);
});

test("warnings, a deleted console, and a revision given as a parameter", async () => {
  const parameters = [{ name: "GIT_SHA", value: commits[2] }];
  job.builds.push(
    build(2, "UNSTABLE", { actions: [{ failCount: 0 }] }),
    build(3, "FAILURE", { console: undefined, actions: [{ parameters }] }),
  );
  await watch();
  expect(await builds()).toMatchObject([
    {},
    { result: "warnings", revision: null },
    { state: "ready", revision: commits[2] },
  ]);
  expect(await instance.db.log.findMany()).toMatchObject([{ pruned: true }]);
});

test.each([
  ["/view/All/job/llvm.org/", ["never-ran", "stage 1"]],
  ["/job/llvm.org/job/stage%201/1/console", ["stage 1"]],
])("the address %s watches %j, and its links resolve", async (page, names) => {
  await watch(page);
  expect(await builders()).toEqual(names);
  const body = `See ${jenkins.url}/job/llvm.org/view/All/job/stage%201/1/testReport/.`;
  expect((await instance.api(diagnosePaste, {}, { body })).links).toMatchObject([
    { build: { builder: "stage 1", number: 1 } },
  ]);
});

test("a folder that is not there is refused", () =>
  expect(watch("/job/missing")).rejects.toThrow("as a Jenkins server"));
