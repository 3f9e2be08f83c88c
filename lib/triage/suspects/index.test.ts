import { range, sumBy } from "es-toolkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseText } from "@/lib/parse";
import { rankSuspects } from ".";
import { evidenceOfLog } from "./evidence";
import fitted from "./fitted.json";
import { FITTED_SIGNALS } from "./signals";

const commit = (sha, subject, paths, more = {}) => ({
  sha,
  subject,
  body: "",
  hunks: [],
  files: paths.map((path) => ({ path, added: 12, removed: 3 })),
  ...more,
});
const parsed = (...lines) => ({ failures: parseText(lines.join("\n"), { failed: true }).failures });
const reasonsOf = (ranking, sha) =>
  ranking.suspects.find((suspect) => suspect.sha === sha).reasons.map(({ text }) => text);

const DOCS = commit("docs", "[docs] Describe the driver's offloading", ["clang/docs/Offloading.rst"]);
const OTHERS = [
  commit("sema", "[Sema] Diagnose shadowed bindings", ["clang/lib/Sema/SemaDecl.cpp", "clang/test/SemaCXX/shadow.cpp"]),
  commit("lldb", "[lldb] Print wide strings", ["lldb/source/Core/Value.cpp"]),
  commit("riscv", "[RISCV] Schedule loads earlier", ["llvm/lib/Target/RISCV/RISCVSchedule.td"]),
  commit("licm", "[LICM] Hoist more", ["llvm/lib/Transforms/Scalar/LICM.cpp", "llvm/test/Transforms/LICM/hoist.ll"]),
  DOCS,
];
const DRIVER = commit("driver", "Track architectures in a set", ["clang/lib/Driver/Driver.cpp"], {
  hunks: ["Driver::CreateOffloadingDeviceToolChains"],
});
const REPORT = parsed(
  "/b/sanitizer-x86_64/llvm-project/llvm/include/llvm/ADT/DenseMap.h:443:11: runtime error: load of value 7, which is not a valid value for type 'Arch'",
  "    #0 0x55d1 in llvm::DenseMapBase<int>::initEmpty() /b/sanitizer-x86_64/llvm-project/llvm/include/llvm/ADT/DenseMap.h:443:11",
  "    #1 0x55d2 in clang::driver::Driver::CreateOffloadingDeviceToolChains(clang::driver::Compilation&) /b/sanitizer-x86_64/llvm-project/clang/lib/Driver/Driver.cpp:1042:9",
  "    #2 0x55d3 in clang::driver::Driver::BuildCompilation(int) /b/sanitizer-x86_64/llvm-project/clang/lib/Driver/Driver.cpp:1700:3",
);

describe("signals", () => {
  test("a crash in a container is blamed through the first frame of a component", () => {
    const container = commit("map", "[ADT] Add a lookup overload", ["llvm/include/llvm/ADT/DenseMap.h"]);
    const ranking = rankSuspects({ evidence: REPORT, candidates: [...OTHERS, container, DRIVER] });
    expect(ranking.suspects[0]).toMatchObject({ sha: "driver" });
    expect(ranking.suspects[0].probability).toBeGreaterThan(0.9);
    expect(reasonsOf(ranking, "driver").slice(0, 2)).toEqual([
      "changes `CreateOffloadingDeviceToolChains`, frame 1",
      "changes `clang/lib/Driver/Driver.cpp`, frame 1",
    ]);
    expect(reasonsOf(ranking, "docs")).toContain("only docs");
  });

  test.each([
    ["Clang :: SemaCXX/bindings.cpp", "sema"],
    ["LLVM :: CodeGen/RISCV/pipeline.ll", "riscv"],
    ["LLVM :: Transforms/LICM/sink.ll", "licm"],
    ["lldb-api :: lang/c/TestUnions.py", "lldb"],
    ["MultiSource/Benchmarks/sim/sim", "licm"],
    ["Running pass 'licm' on function '@f'", "licm"],
    ["C:\\bot\\llvm-project\\clang\\lib\\Sema\\SemaDecl.cpp(10): error C2065: 'x': undeclared identifier", "sema"],
  ])("%s points at the right commit", (text, sha) => {
    expect(rankSuspects({ evidence: { text }, candidates: OTHERS }).suspects[0].sha).toBe(sha);
  });

  test("a commit that adds the failing test says so, and a namesake in another folder does not count", () => {
    const created = (sha, path) =>
      commit(sha, "Add a case", [], { files: [{ path, added: 9, removed: 0, status: "created" }] });
    const candidates = [
      created("here", "llvm/test/Transforms/GVN/basic.ll"),
      created("there", "llvm/test/Transforms/DCE/basic.ll"),
    ];
    const ranking = rankSuspects({ evidence: { text: "LLVM :: Transforms/GVN/basic.ll" }, candidates });
    expect(reasonsOf(ranking, "here")[0]).toBe("adds the failing test `llvm/test/Transforms/GVN/basic.ll`");
    expect(reasonsOf(ranking, "there")).toContain("only tests, and not the failing one");
  });

  test("a unit test is known by its suite", () => {
    const candidates = [commit("unit", "Change", ["llvm/unittests/ADT/BitSetTest.cpp"])];
    const ranking = rankSuspects({ evidence: { text: "LLVM-Unit :: ADT/./ADTTests/BitSetTest/Flips" }, candidates });
    expect(reasonsOf(ranking, "unit")[0]).toBe("changes the failing test `llvm/unittests/ADT/BitSetTest.cpp`");
  });

  test("the bot's own folders are no clue", () => {
    const rank = (folder) =>
      rankSuspects({
        evidence: { text: `${folder}/llvm/lib/IR/Value.cpp:5:1: error: expected type` },
        candidates: OTHERS,
      });
    expect(rank("/b/clang-riscv-hoist/build")).toEqual(rank("/w"));
  });

  test("a project that the builder does not build counts against a commit, but shared folders never do", () => {
    const cmake = commit("cmake", "Raise a policy", ["cmake/Modules/Policy.cmake"]);
    const ranking = rankSuspects({
      evidence: { text: "it broke" },
      candidates: [...OTHERS, cmake],
      projects: ["clang"],
    });
    expect(reasonsOf(ranking, "lldb")).toContain("changes only lldb, which the builder does not build");
    for (const sha of ["cmake", "licm", "sema"]) expect(reasonsOf(ranking, sha).join()).not.toContain("does not build");
  });

  test("an excerpt gives the same ranking however it was saved", () => {
    const lines = ["Clang :: SemaCXX/bindings.cpp", "LLVM :: Transforms/LICM/sink.ll"];
    const rank = (text) => rankSuspects({ evidence: evidenceOfLog([], Buffer.from(text)), candidates: OTHERS });
    const saved = [
      `\uFEFF${lines.join("\r\n")}\r\n`,
      lines.map((line) => `> ${line}`).join("\n"),
      lines.map((line) => `[2024-05-01T10:00:00.123Z] \x1b[31m${line}\x1b[0m`).join("\n"),
    ];
    for (const text of saved) expect(rank(text)).toEqual(rank(lines.join("\n")));
  });

  test("every fitted signal has a weight, of the sign that its reason claims", () => {
    expect(Object.keys(fitted.weights).sort()).toEqual(Object.keys(FITTED_SIGNALS).sort());
    for (const [name, { weight }] of Object.entries(FITTED_SIGNALS))
      expect(fitted.weights[name] * weight).toBeGreaterThanOrEqual(-0);
  });
});

describe("none of these", () => {
  const alone = (candidate, more = {}) => rankSuspects({ evidence: REPORT, candidates: [candidate], ...more });

  test("standing alone is not enough", () => {
    expect(alone(DRIVER).suspects[0].probability).toBeGreaterThan(0.95);
    expect(alone(OTHERS[1]).suspects[0].probability).toBeLessThan(0.5);
    expect(alone(DOCS, { workers: 20, failedBuilds: 100 }).suspects[0].probability).toBeLessThan(0.5);
  });

  test("repeats lower it, and a range that may lack commits raises it", () => {
    const none = (more) => alone(OTHERS[0], more).none;
    expect(none({ workers: 3 })).toBeLessThan(none({ failedBuilds: 3 }));
    expect(none({ failedBuilds: 3 })).toBeLessThan(none({}));
    expect(none({ mayLackCommits: true })).toBeGreaterThan(none({}));
  });

  test("a new host compiler is a suspect for a compile error", () => {
    const otherChanges = [{ kind: "host-compiler", description: "GCC 12 became GCC 13" }];
    const evidence = parsed("/src/llvm/lib/IR/Value.cpp:5:1: error: 'uint8_t' does not name a type");
    const { others, suspects } = rankSuspects({ evidence, candidates: [OTHERS[3]], otherChanges });
    expect(others[0].probability).toBeGreaterThan(suspects[0].probability);
  });

  test("a machine's failure, or an empty range, blames nobody", () => {
    const evidence = { failures: [{ ...REPORT.failures[0], kind: "infra" }] };
    expect(rankSuspects({ evidence, candidates: [DRIVER] }).suspects[0].probability).toBeLessThan(0.01);
    expect(rankSuspects({ evidence: REPORT, candidates: [], noneOfThese: false }).none).toBe(1);
  });

  test("one match among 500 commits stands out less than among 3", () => {
    const crowd = (size) => range(size).map((index) => ({ ...OTHERS[index % 4], sha: `other-${index}` }));
    const probability = (size) =>
      rankSuspects({ evidence: REPORT, candidates: [DRIVER, ...crowd(size)] }).suspects[0].probability;
    expect(probability(499)).toBeLessThan(probability(2));
  });
});

describe("for any input", () => {
  const piece = fc.oneof(
    fc.constantFrom(
      "llvm",
      "clang",
      "lib",
      "test",
      "docs",
      "Sema",
      "X86",
      "Driver.cpp",
      "a.ll",
      "getThing",
      "error:",
      "::",
      "constructor",
    ),
    fc.string({ unit: "binary", maxLength: 6 }),
  );
  const joined = (separator) => fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(separator));
  const count = fc.option(fc.nat(100_000));
  const candidate = fc.record({
    sha: fc.uuid(),
    subject: joined(" "),
    body: joined("\n"),
    hunks: fc.array(piece, { maxLength: 3 }),
    files: fc.array(fc.record({ path: joined("/"), added: count, removed: count }), { maxLength: 4 }),
  });
  const query = fc.record({
    evidence: fc.record({ text: fc.array(fc.oneof(joined(" "), joined("/"))).map((lines) => lines.join("\n")) }),
    candidates: fc.uniqueArray(candidate, { selector: ({ sha }) => sha, maxLength: 8 }),
    otherChanges: fc.subarray([
      { kind: "worker", description: "" },
      { kind: "checkout", description: "" },
    ]),
    noneOfThese: fc.boolean(),
    mayLackCommits: fc.boolean(),
    workers: fc.nat(50),
  });

  test("the probabilities sum to 1, best first, and no commit is ruled out", () => {
    fc.assert(
      fc.property(query, (given) => {
        const { suspects, others, none } = rankSuspects(given);
        expect(sumBy([...suspects, ...others], ({ probability }) => probability) + none).toBeCloseTo(1, 9);
        expect(suspects).toHaveLength(given.candidates.length);
        suspects.forEach(({ probability }, index) => {
          expect(probability).toBeGreaterThan(0);
          expect(probability).toBeLessThanOrEqual(suspects[index - 1]?.probability ?? 1 + 1e-9);
        });
      }),
    );
  });

  test("position is no signal", () => {
    fc.assert(
      fc.property(query, (given) => {
        expect(rankSuspects({ ...given, candidates: given.candidates.toReversed() })).toEqual(rankSuspects(given));
      }),
    );
  });
});
