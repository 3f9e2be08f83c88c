import { describe, expect, it } from "vitest";
import { getCommit } from "@/lib/api/commits";
import { diagnosePaste } from "@/lib/api/paste";
import { addUploadSource, uploadBuild } from "@/lib/api/uploads";
import { TestRepository } from "@/lib/testing/git";
import { instancePerTest } from "@/lib/testing/instance";
import { allIncidents, Scenario } from "@/lib/testing/scenario";
import { crashDump, mismatch, stack } from "@/lib/testing/tool-output";

const instance = instancePerTest();
const top = (incident) => incident.topSuspect?.commit.position;

describe("a break, four failed follow-ups, a revert, and an older leak behind them", () => {
  const TEST = "Clang :: Driver/openmp-offload.c";
  const FILE = "clang/test/Driver/openmp-offload.c";
  const CUDA = "clang/lib/Driver/ToolChains/Cuda.cpp";
  const TOOLCHAIN = "clang/lib/Driver/ToolChain.cpp";
  const REVIEW = "Differential Revision: https://reviews.llvm.org/D100";
  const wrongFlag = { tests: { [TEST]: mismatch(FILE, '"-target-feature" "+ptx52"') } };
  const unreachable = {
    tests: {
      [TEST]: `no device library.\nUNREACHABLE executed at /b/llvm-project/clang/lib/Driver/ToolChains/Cuda.h:70!\n${crashDump(
        [["clang::driver::CudaInstallationDetector::oldestArch", CUDA]],
      )}`,
    },
  };
  /** The test sends stderr into FileCheck, so the report shows only in the dump of its input. */
  const report = [
    "==7==ERROR: LeakSanitizer: detected memory leaks",
    "Direct leak of 64 byte(s) in 1 object(s) allocated from:",
    ...stack([
      ["operator new", "compiler-rt/lib/asan/asan_new_delete.cpp"],
      ["clang::driver::ToolChain::TranslateOpenMPTargetArgs", TOOLCHAIN],
    ]).split("\n"),
    "SUMMARY: AddressSanitizer: 64 byte(s) leaked in 1 allocation(s).",
  ];
  const dump = ["Input was:", "<<<<<<", ...report.map((line, n) => `${String(n + 1).padStart(12)}: ${line}`), ">>>>>>"];
  const leak = { tests: { [TEST]: [mismatch(FILE, "ptxas"), "", ...dump].join("\n") } };

  it.each([
    ["is in the same range, and its log names it", leak, false],
    ["was seen first", leak, true],
    ["shows only as a mismatch", { tests: { [TEST]: mismatch(FILE, "ptxas") } }, false],
  ])("is told truly when the leak %s", async (_, leaking, seenFirst) => {
    const s = await Scenario.start(instance);
    const fast = (position, spec) => ["darwin", "linux"].forEach((bot) => s.build(bot, position, spec));
    const sanitizers = (position, spec) =>
      ["asan-fast", "asan-bootstrap"].forEach((bot) => s.build(bot, position, spec));
    const start = s.others();
    fast(start);
    sanitizers(start);
    const leaker = s.commit({
      subject: "[OpenMP] Bind the cubin",
      files: [TOOLCHAIN, FILE],
      hunks: ["ToolChain::TranslateOpenMPTargetArgs"],
    });
    fast(s.others(2));
    if (seenFirst) sanitizers(leaker + 1, leaking);
    const culprit = s.commit({ subject: "[OpenMP] Add a flag for the PTX version", body: REVIEW, files: [CUDA, FILE] });
    fast(culprit, wrongFlag);
    sanitizers(s.others(), leaking);
    const followUps = ["Loosen", "Shorten", "Split", "Pin the target of"].map((verb, n) => {
      const position = s.commit({
        subject: `[OpenMP] ${verb} a failing check`,
        body: "Follow-up to D100.",
        files: [FILE],
      });
      fast(position, n < 3 ? wrongFlag : unreachable);
      return position;
    });
    let incidents = await s.incidents();
    const [first, changed] = ["filecheck", "unreachable"].map((kind) =>
      incidents.find(
        ({ signatures, builders }) =>
          signatures.some((one) => one.kind === kind) && builders.some(({ name }) => name === "darwin"),
      ),
    );
    expect(changed.links).toMatchObject([{ kind: "changed-from", id: first.id }]);
    expect(first.links).toMatchObject([{ kind: "changed-into", id: changed.id }]);
    expect([first.chainSha, changed.chainSha]).toEqual([s.sha(culprit), s.sha(culprit)]);
    expect(
      changed.suspects
        .slice(0, 2)
        .map(({ commit }) => commit.position)
        .sort(),
    ).toEqual([culprit, followUps[3]]);
    for (const { nextStep, recommendation } of [first, changed]) {
      expect([nextStep, recommendation.action, recommendation.sha]).toEqual([
        "revert-now",
        "revert-now",
        s.sha(culprit),
      ]);
    }

    const revert = s.revert(culprit, ...followUps);
    fast(revert);
    sanitizers(s.others(), leaking);
    incidents = await s.incidents();
    const { chain } = await instance.api(getCommit, { rev: first.chainSha });
    expect(chain.events.map(({ role, commit }) => [role, commit.position])).toEqual([
      ["landed", culprit],
      ...followUps.map((position) => ["follow-up", position]),
      ["revert", revert],
    ]);
    const ended = incidents.filter(({ tab }) => tab === "ended");
    expect(ended.map(({ ending }) => [ending.kind, ending.commit.position])).toEqual([
      ["reverted", revert],
      ["reverted", revert],
    ]);
    const [{ id }] = incidents.filter(({ tab }) => tab === "open");
    const theLeak = async () => (await s.incidents()).find((incident) => incident.id === id);
    expect(await theLeak()).toMatchObject({
      status: "Still failing after the revert",
      topSuspect: { commit: { position: leaker } },
    });

    const disable = () => s.commit({ subject: "Turn a test off on Linux", files: [{ path: FILE, tests: "disables" }] });
    const disabled = disable();
    sanitizers(disabled);
    expect((await theLeak()).ending).toMatchObject({ kind: "test-disabled", commit: { position: disabled } });

    const enabled = s.commit({
      subject: "[OpenMP] Bring back the tests",
      files: [CUDA, { path: FILE, tests: "enables" }],
    });
    sanitizers(enabled, leaking);
    expect(await theLeak()).toMatchObject({ tab: "open", topSuspect: { commit: { position: leaker } } });

    const disabledAgain = disable();
    sanitizers(disabledAgain);
    expect((await theLeak()).ending).toMatchObject({ kind: "test-disabled", commit: { position: disabledAgain } });

    const fix = s.commit({ subject: "Free the argument list", files: [TOOLCHAIN, { path: FILE, tests: "enables" }] });
    expect((await theLeak()).ending.kind).toBe("test-disabled");
    sanitizers(fix);
    const { milestones, ending } = await theLeak();
    expect(ending).toMatchObject({ kind: "fixed", commit: { position: fix } });
    expect(milestones.slice(1).map(({ kind, commit }) => [kind, commit.position])).toEqual([
      ["outlived-revert", revert],
      ["test-disabled", disabled],
      ["failing-again", enabled],
      ["test-disabled", disabledAgain],
      ["fixed", fix],
    ]);
    incidents = await s.incidents();
    expect(incidents).toHaveLength(3);
    expect(incidents.flatMap(({ suspects }) => suspects.map(({ commit }) => commit.position))).not.toContain(enabled);
  });
});

it("finds an assertion and its frames in a quoted mail, and says that only Darwin fails", async () => {
  const lines = [
    'Assertion failed: (Results.count(Key) && "No result yet"), function BuildJobs, file /Users/b/llvm-project/clang/lib/Driver/Driver.cpp, line 300.',
    "  * frame #0: 0x00007fff00000010 libsystem_kernel.dylib`__pthread_kill + 10",
    "    frame #1: 0x00007fff00000020 libsystem_c.dylib`__assert_rtn + 320",
    "    frame #2: 0x0000000100000030 clang`clang::driver::Driver::BuildJobs(this=0x00007fff5f000000) const at Driver.cpp:299",
    "    frame #3: 0x0000000100000040 clang`clang::driver::Driver::BuildCompilation(this=0x00007fff5f000000) at Driver.cpp:120",
  ];
  const s = await Scenario.start(instance);
  const bots = [
    "clang-x86_64-darwin",
    "clang-arm64-darwin",
    "clang-x86_64-linux",
    "clang-aarch64-linux",
    "clang-x64-windows",
  ];
  const start = s.others();
  for (const bot of bots) s.build(bot, start);
  s.commit({ subject: "[OpenMP] Link the device binary", files: ["clang/lib/Driver/Driver.cpp"] });
  const tip = s.others();
  for (const bot of bots)
    s.build(bot, tip, bot.endsWith("darwin") ? { tests: { "Clang :: Driver/offload.c": lines.join("\n") } } : {});
  const [incident, ...others] = await s.incidents();
  expect([incident.only, top(incident), others]).toEqual([["only Darwin"], start + 1, []]);

  const mail = [
    "Subject: Re: a failing test",
    "",
    "It fails here too.",
    "",
    ...lines.map((line) => `> > ${line}`),
  ].join("\r\n");
  const [{ failure, incidents }] = (await instance.api(diagnosePaste, {}, { body: mail })).diagnoses;
  expect(failure).toMatchObject({ kind: "assertion", message: expect.stringContaining("No result yet") });
  expect(failure.stacks[0].frames.filter(({ role }) => role === "component").map((frame) => frame.function)).toEqual([
    "clang::driver::Driver::BuildJobs",
    "clang::driver::Driver::BuildCompilation",
  ]);
  expect(incidents).toMatchObject([{ id: incident.id, matchedBy: "signature" }]);
});

it("makes one incident of a crash and a UBSan report, and blames the caller of DenseMap", async () => {
  const DENSE_MAP = "llvm/include/llvm/ADT/DenseMap.h";
  const CALLER = "clang::driver::Driver::CreateOffloadingDeviceToolChains";
  const frames = (inner) => [
    [`llvm::DenseMapBase<int>::${inner}`, DENSE_MAP],
    ["llvm::DenseMap<int>::grow", DENSE_MAP],
    [CALLER, "clang/lib/Driver/Driver.cpp"],
  ];
  const crash = crashDump(frames("getBuckets"));
  const report = `/b/llvm-project/${DENSE_MAP}:400:3: runtime error: load of value 255, which is not a valid value for type 'Kind'\n${stack(frames("initEmpty"))}`;
  const s = await Scenario.start(instance);
  const start = s.others();
  for (const bot of ["sanitizer-fast", "sanitizer-bootstrap"]) s.build(bot, start);
  s.others(3);
  s.commit({ subject: "[ADT] Shorten a loop in DenseMap", files: [DENSE_MAP] });
  const culprit = s.commit({
    subject: "[Driver] Keep offload kinds in a set",
    files: ["clang/lib/Driver/Driver.cpp"],
    hunks: ["Driver::CreateOffloadingDeviceToolChains"],
  });
  s.build("sanitizer-fast", s.others(3), {
    tests: { "Clang :: Driver/hip.c": crash, "Clang :: Driver/cuda.cu": crash },
  });
  s.build("sanitizer-bootstrap", s.others(), { report });

  const [incident, ...others] = await s.incidents();
  expect(others).toEqual([]);
  expect(incident.signatures.map(({ kind }) => kind)).toEqual(["ubsan", "crash"]);
  expect([incident.cause.blameFrame, top(incident)]).toEqual([CALLER, culprit]);
  const reasons = incident.suspects[0].reasons.map(({ text }) => text).join("\n");
  expect(reasons).toMatch(/CreateOffloadingDeviceToolChains/);
  expect(reasons).toMatch(/Driver\.cpp/);
});

it.each([
  ["revisions are known", true],
  ["no revision is known", false],
])("calls a CUDA error that comes and goes intermittent, and blames nobody, when %s", async (_, placed) => {
  const output = [
    "CUDA error: an illegal memory access was encountered",
    "Libomptarget error: Copying data from device failed.",
    "Libomptarget fatal error 1: failure of target construct while offloading is mandatory",
  ].join("\n");
  const s = await Scenario.start(instance);
  for (const result of "F.FF..F.F") {
    const position = s.commit({
      subject: "[libomptarget] Tune a kernel launch",
      files: ["openmp/libomptarget/src/omptarget.cpp"],
    });
    s.build(
      "offload-cuda",
      placed ? position : null,
      result === "F" ? { tests: { "libomptarget :: offloading/loops.c": output } } : {},
    );
    for (const { topSuspect } of await s.incidents()) expect(topSuspect).toBeNull();
  }
  expect(await s.incidents()).toMatchObject([
    {
      cause: { kind: "offload", message: expect.stringContaining("an illegal memory access was encountered") },
      status: "Intermittent, seen 5 times",
      classReasons: expect.arrayContaining(["It has no known start."]),
      suspects: [],
      nextStep: "not-a-commit",
    },
  ]);
});

it("finds the commit between two uploads of an outside suite, with the runtime's first message as the cause", async () => {
  const repository = new TestRepository();
  const good = repository.commit("Start", { "offload/libomptarget/Mapping.cpp": "int extend() { return 0; }\n" });
  const bad = repository.commit("[Offload] Map members one by one", {
    "offload/libomptarget/Mapping.cpp": "int extend() { return 1; }\n",
  });
  repository.commit("[Offload] Rename a mapping helper", {
    "offload/libomptarget/Mapping.cpp": "int grow() { return 1; }\n",
  });
  await instance.api(addUploadSource, { repository: repository.dir });
  const upload = (revision, result, lines) =>
    instance.api(uploadBuild, { builder: "nightly-vv", revision, result }, { body: lines.join("\n") });
  await upload(good, "success", ["test_mapper.c.o: PASS. exit code: 0"]);
  await upload(bad, "failure", [
    "test_mapper.c.o: FAIL. exit code: 134",
    "test_mapper.c.o:",
    "omptarget message: explicit extension not allowed: host address specified is 0x1000 (16 bytes)",
    "omptarget message: device mapping required by 'present' map type modifier does not exist for host address 0x1000 (16 bytes)",
    "omptarget fatal error 1: failure of target construct while offloading is mandatory",
  ]);
  await instance.finishWork();
  expect(await allIncidents(instance)).toMatchObject([
    {
      cause: {
        kind: "offload",
        test: "test_mapper.c",
        message: expect.stringContaining("explicit extension not allowed"),
      },
      range: { size: 1 },
      topSuspect: { commit: { sha: bad } },
    },
  ]);
});
