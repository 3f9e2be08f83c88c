import { range } from "es-toolkit";
import { describe, expect, test } from "vitest";
import { getBuild } from "@/lib/api/builds";
import { downloadLog, getLogLines } from "@/lib/api/logs";
import { masterPerTest } from "@/lib/testing/master/fixture";
import { COMPILE_ERROR, litOutput, shellLog, stream } from "@/lib/testing/master/logs";
import { failingTests, type Ending, type StepPlan } from "@/lib/testing/master/model";

const lab = masterPerTest();

async function ingest(steps: StepPlan[], result: Ending["result"] = "failure") {
  lab.model.build("bot", { result, steps });
  await lab.watch();
  const { id } = await lab.instance.db.build.findFirstOrThrow({ orderBy: { startedAt: "desc" } });
  return lab.instance.api(getBuild, { id });
}
const failed = (stdio: string | null, name = "check"): StepPlan => ({ name, result: "failure", logs: { stdio } });
const textOf = async (id: number) => (await lab.instance.api(downloadLog, { id })).text();
const logRequests = () => lab.master.requests.map(({ path }) => path).filter((path) => /contents|raw/.test(path));
const ended = ({ steps }: Awaited<ReturnType<typeof ingest>>) =>
  steps.map(({ name, result, ranToEnd }) => `${name}: ${result}${ranToEnd ? ", to its end" : ""}`);

describe("a failed step's log", () => {
  test("loses its stream letters, and keeps the master's lines whatever they hold", async () => {
    const output = "one\fstill one\u2028and still\n\u001B[31mred\u001B[0m\nNUL \0 here\n\nhello";
    const { steps } = await ingest([failed(stream("h", "make") + stream("o", output) + stream("e", "oops"))]);
    expect(steps[0]?.logs).toMatchObject([{ name: "stdio", lineCount: 7, pruned: false }]);
    expect(await textOf(1)).toBe(`make\n${output}\noops\n`);
  });

  test("is fetched in pages, and its failure stands at the right line", async () => {
    const noise = range(25_000).map((index) => `[${index}/25000] Building CXX object ${index}.o`);
    const { failures } = await ingest([failed(shellLog([...noise, COMPILE_ERROR].join("\n")))]);
    expect(logRequests()).toEqual(range(3).map((page) => `logs/1/contents?offset=${page * 10_000}&limit=10000`));
    const { lines } = await lab.instance.api(getLogLines, { id: 1, from: failures[0]!.log.cause, count: 1 });
    expect(lines).toEqual([expect.stringContaining("error: use of undeclared identifier")]);
  });

  test("is the only one fetched, and gives all of more than 20 failing tests once", async () => {
    const tests = range(30).map((index) => `Suite :: folder-${index}/same.ll`);
    const copies = Object.fromEntries(range(20).map((index) => [`FAIL: Suite::same${index}.ll`, "copy\n"]));
    const build = await ingest([
      { name: "build", logs: { stdio: shellLog("fine", { exitCode: 0 }) } },
      { name: "check", result: "failure", logs: { stdio: shellLog(litOutput(tests)), ...copies } },
    ]);
    expect(build.failures.map(({ test }) => test)).toEqual(tests);
    expect(logRequests()).toHaveLength(1);
  });

  test("has its environment hidden, but for what affects a build", async () => {
    const environment = { CC: "clang", DEPLOY: "first-secret\nsecond-secret", LIT_OPTS: "-v", ZONE: "third-secret" };
    const argv = ["deploy", "--token", "fourth-secret"];
    const stdio = shellLog("fetching https://me:fifth-secret@example.com/x", { environment, argv });
    const build = await ingest([failed(stdio)]);
    expect(JSON.stringify(build) + (await textOf(1))).not.toMatch(/\w+-secret/);
    expect(build.steps[0]?.logs[0]?.lineCount).toBe(stdio.split("\n").length - 1);
    expect(build.steps[0]?.command).toEqual({
      argv: ["deploy", "--token", "[redacted]"],
      cutOff: false,
      directory: "/srv/worker/build",
      environment: { CC: "clang", LIT_OPTS: "-v" },
    });
  });

  test.each([
    ["is marked as deleted", () => undefined, null],
    ["comes back empty", () => (lab.model.logText = {}), shellLog("text")],
  ])("leaves everything unknown when it %s", async (_, prune, stdio) => {
    lab.master.fault = (path) => path.includes("contents") && void prune();
    const build = await ingest([failed(stdio), { name: "perhaps a sub-step" }]);
    expect(build).toMatchObject({ state: "ready", failures: [], steps: [{ logs: [{ pruned: true }] }, {}] });
    expect(ended(build)).toEqual(["check: failure", "perhaps a sub-step: success"]);
  });
});

describe("a step ran to its end", () => {
  const TEST = ["Suite :: a.ll"];
  const afterTargets = (...lines: string[]) => shellLog([...lines, litOutput(TEST)].join("\n"));
  const TIMEOUT = stream("h", "command timed out: 1200 seconds without output running [b'ninja'], attempting to kill");

  test.each([
    ["when its tests reached their summary", shellLog(litOutput(TEST)), true],
    ["when ninja's last suite did", afterTargets("[7/9] Running A tests", "[8/9] Running B tests"), true],
    ["not when ninja had another suite to run", afterTargets("[7/9] Running A tests"), false],
    ["not when LLVM's ninja had", afterTargets("12.5 [1/1/7] Running the A regression tests"), false],
    [
      "not when an outer ninja had",
      afterTargets("[7/9] cmake --build a --target check-a", "[0/1] Running A tests"),
      false,
    ],
    ["not when they were cut short", shellLog(litOutput(TEST, { summary: false })), false],
    ["not after a compile error", shellLog(COMPILE_ERROR), false],
    ["not when a compile error followed one suite", shellLog(`${litOutput(TEST)}\n${COMPILE_ERROR}`), false],
    ["not when it hung after one suite", shellLog(litOutput(TEST), { exitCode: null }) + TIMEOUT, false],
  ])("%s", async (_, stdio, ranToEnd) => {
    const { steps } = await ingest([{ name: "build" }, failed(stdio), { name: "install", result: "skipped" }]);
    expect(steps.map((step) => step.ranToEnd)).toEqual([true, ranToEnd, false]);
  });

  test("not when its worker was lost, which is a failure of the machine", async () => {
    const stdio = shellLog("[1/9] Building", { exitCode: null });
    const build = await ingest([{ name: "build" }, { name: "check", result: null, logs: { stdio } }], "retry");
    expect(ended(build)).toEqual(["build: success, to its end", "check: retry"]);
    expect(build.failures).toMatchObject([{ kind: "infra", step: "check" }]);
  });

  test("not when it was cancelled, which is no failure", async () => {
    const build = await ingest(
      [{ name: "annotate", result: "cancelled", logs: { stdio: "" } }, { name: "check" }],
      "cancelled",
    );
    expect(ended(build)).toEqual(["annotate: cancelled", "check: success"]);
    expect([build.failures, logRequests()]).toEqual([[], []]);
  });
});

describe("a step without stdio", () => {
  test("that raised an exception on the master is a failure of the machine, and keeps its traceback", async () => {
    const logs = { "err.html": "<b>KeyError</b>\n", "err.text": "KeyError: 'x'\n" };
    const build = await ingest([{ name: "upload", result: "exception", logs }], "exception");
    expect(build.failures).toMatchObject([{ kind: "infra", step: "upload" }]);
    expect(await textOf(build.steps[0]!.logs[0]!.id)).toBe("KeyError: 'x'\n");
  });

  test("that failed is an unrecognised failure", async () => {
    const { failures } = await ingest([{ name: "trigger", result: "failure" }]);
    expect(failures).toMatchObject([{ recognised: false, step: "trigger", logId: null }]);
  });
});

describe("an annotated script", () => {
  const LONG = "stage2/asan_ubsan check of everything that there is to check";
  const annotated = (lines: string[], exitCode: number | null, subSteps: StepPlan[]) =>
    ingest([
      {
        name: "annotate",
        result: "failure",
        logs: { preamble: "copy\n", stdio: shellLog(lines.join("\n"), { exitCode }) },
      },
      ...subSteps.map((step) => ({ ...step, logs: { stdio: stream("o", lines.join("\n")) } })),
      { name: "clean up" },
    ]);

  test("counts each failure once, in the sub-step that its markers say failed", async () => {
    const build = await annotated(
      [
        ...["@@@BUILD_STEP build@@@", "-- The C compiler identification is GNU 12.2.0", COMPILE_ERROR, "trying again"],
        ...["@@@BUILD_STEP check@@@", litOutput(["Suite :: a.ll"]), "@@@STEP_FAILURE@@@"],
        ...["@@@BUILD_STEP check@@@", " @@@STEP_FAILURE@@@ is no marker"],
        ...[`@@@BUILD_STEP ${LONG}@@@`, litOutput(["Suite :: b.ll"], { summary: false }), "@@@BUILD_FAILED@@@"],
      ],
      0,
      [{ name: "build" }, { name: "check" }, { name: "check_1" }, { name: LONG.slice(0, 50), result: "failure" }],
    );
    expect(ended(build)).toEqual([
      ...["annotate: failure", "build: success, to its end", "check: failure, to its end"],
      ...["check_1: success, to its end", `${LONG.slice(0, 50)}: failure`, "clean up: success, to its end"],
    ]);
    expect(build.failures.map(({ step, test }) => [step, test])).toEqual([
      ["check", "Suite :: a.ll"],
      [LONG.slice(0, 50), "Suite :: b.ll"],
    ]);
    expect(logRequests()).toHaveLength(1);
    expect(build.properties.hostCompiler).toBe("GNU 12.2.0");
    const lines = (await textOf(1)).split("\n");
    expect(lines[build.failures[1]!.log.cause - 1]).toContain("Assertion");
    expect(lines[build.steps[2]!.logs[0]!.line - 1]).toBe("@@@BUILD_STEP check@@@");
  });

  test("that stops with no marker fails in its last sub-step", async () => {
    const lines = ["@@@BUILD_STEP cmake@@@", "@@@BUILD_STEP build@@@", COMPILE_ERROR];
    const build = await annotated(lines, 1, [{ name: "cmake" }, { name: "build" }]);
    expect(ended(build).slice(1, 3)).toEqual(["cmake: success, to its end", "build: failure"]);
    expect(build.failures).toMatchObject([{ step: "build", kind: "compile-error" }]);
  });

  test.each([
    [1, "last: success"],
    [-1, "last: failure"],
  ])("that exits with %d after an earlier failure proves nothing of its last sub-step", async (exitCode, last) => {
    const lines = ["@@@BUILD_STEP build@@@", COMPILE_ERROR, "@@@STEP_FAILURE@@@", "@@@BUILD_STEP last@@@"];
    expect(ended(await annotated(lines, exitCode, [{ name: "build" }, { name: "last" }]))[2]).toBe(last);
  });
});

describe("the configure step", () => {
  const configure = (compiler: string, ...flags: string[]): StepPlan => ({
    name: "cmake-configure",
    logs: {
      stdio: shellLog(`-- The CXX compiler identification is ${compiler}`, { argv: ["cmake", ...flags], exitCode: 0 }),
    },
  });

  test("is read for a red build and the green one before it, so that a change of machine shows", async () => {
    lab.model.build("bot", { steps: [{ name: "clean-cmake-dir" }, configure("GNU 11.1.0")] });
    lab.model.build("bot", { steps: [{ name: "clean-cmake-dir" }, configure("GNU 11.1.0", "-DA=ON")] });
    const build = await ingest([
      { name: "clean-cmake-dir" },
      configure("GNU 12.2.0", "-DA=x y"),
      ...failingTests("Suite :: a.ll").steps!,
    ]);
    expect(build.steps[1]).toMatchObject({ command: { argv: ["cmake", "-DA=x y"] }, logs: [] });
    const builds = await lab.instance.db.build.findMany({ orderBy: { startedAt: "asc" } });
    expect(builds.map(({ properties }) => properties)).toEqual([
      {},
      { hostCompiler: "GNU 11.1.0", cmakeArguments: "cmake -DA=ON" },
      { hostCompiler: "GNU 12.2.0", cmakeArguments: expect.stringMatching(/^cmake .*x y/) },
    ]);
    expect(logRequests()).toHaveLength(3);
  });
});
