import { describe, expect, test } from "vitest";
import { MAX_DETAILED_FAILURES, MAX_FAILURES, mergeFailures, parseText } from ".";
import { projectPatternsSchema } from "./patterns-schema";

const STARS = "*".repeat(20);
const parse = (...lines) => parseText(lines.flat().join("\n"));
const found = (...lines) =>
  parse(...lines).failures.map(({ kind, stableTest, target }) => `${kind} ${stableTest ?? target ?? ""}`.trim());
const banner = (name, code = "FAIL") => [`${code}: ${name} (1 of 9)`, `${STARS} TEST '${name}' FAILED ${STARS}`];
const block = (name, command, ...output) => [
  ...banner(name),
  "Exit Code: 1",
  "",
  "Command Output (stderr):",
  "--",
  `RUN: at line 2: ${command}`,
  ...output.flat(),
  "",
  "--",
  "",
  STARS,
];
const listing = (...names) => [
  STARS,
  `Failed Tests (${names.length}):`,
  ...names.map((name) => `  ${name}`),
  "",
  "Testing Time: 1.00s",
];

const ASSERTION = "opt: lib/A.cpp:7: void f(): Assertion `N' failed.";
const LEAK = [
  "==7==ERROR: LeakSanitizer: detected memory leaks",
  "",
  "Direct leak of 8 byte(s) in 1 object(s) allocated from:",
  "    #0 0x55e1 in malloc (/b/opt+0x1)",
  "    #1 0x55e2 in ns::Pool::grow() lib/Pool.cpp:9:3",
];
const mismatch = (pattern, input = []) => [
  "/w/test/a.ll:5:10: error: CHECK: expected string not found in input",
  `; CHECK: ${pattern}`,
  "         ^",
  "Input was:",
  "<<<<<<",
  ...input.flatMap((text, index) => [`     ${index + 1}: ${text}`, "check:5'0 ~~~~"]),
  ">>>>>>",
];

describe("lit", () => {
  test("only the last RUN line reached counts, and is kept", () => {
    const lines = block("S :: a.ll", "not --crash opt", ASSERTION, "RUN: at line 3: opt | FileCheck", mismatch("ret"));
    expect(parse(lines).failures).toMatchObject([{ kind: "filecheck", runLine: 3, command: "opt | FileCheck" }]);
  });

  test("old lit that does not say which line failed gives the whole script", () => {
    const script = ["Script:", "--", ": 'RUN: at line 1';   a", ": 'RUN: at line 2';   b", "--", "Exit Code: 1"];
    expect(parse(banner("S :: a.ll"), script).failures).toMatchObject([{ command: "a && b", runLine: null }]);
    expect(parse(banner("S :: a.ll"), script, "+ : 'RUN: at line 2'").failures).toMatchObject([
      { command: "b", runLine: 2 },
    ]);
  });

  test.each([
    ["lsan", "S :: a.ll", "opt 2>&1 | FileCheck", "mov r0, #1", LEAK],
    ["assertion", "S :: a.ll", "not opt 2>&1 | FileCheck", "error: bad", [ASSERTION]],
    ["filecheck", "LeakSanitizer-x86_64 :: a.cpp", "not a.out 2>&1 | FileCheck", "16 byte(s)", LEAK],
    ["filecheck", "S :: a.ll", "not --crash opt 2>&1 | FileCheck", "other", [ASSERTION]],
    ["filecheck", "S :: a.ll", "not llc 2>&1 | FileCheck", "other", ["LLVM ERROR: wanted"]],
    ["filecheck", "S :: a.c", "clang 2>&1 | FileCheck", "other", ["a.c:1:1: error: quoted"]],
    ["filecheck", "lldb-shell :: a.test", "lldb | FileCheck", "other", ["* thread #1, stop reason = signal SIGSEGV"]],
  ])("a report in FileCheck's dump gives %s for %s run as %s", (kind, name, command, pattern, input) => {
    expect(found(block(name, command, mismatch(pattern, input)))).toEqual([`${kind} ${name}`]);
  });

  test("a report from the dump keeps its frames and its line in the log", () => {
    const lines = block("S :: a.ll", "opt 2>&1 | FileCheck", mismatch("ret", LEAK));
    const [{ blameFrame, log }] = parse(lines).failures;
    expect([blameFrame, lines[log.cause - 1]]).toEqual(["ns::Pool::grow", expect.stringContaining("LeakSanitizer")]);
  });

  test("stars and FAILED in a test's own output do not end it", () => {
    expect(found(block("S :: a.c", "t", STARS, "FAILED: step two", ASSERTION))).toEqual(["assertion S :: a.c"]);
  });

  test("a test shown twice counts once, in its fuller copy", () => {
    const cutOff = block("S :: a.ll", "opt").slice(0, 7);
    expect(
      found(cutOff, "...", "Step 9 (check) failure: check (failure)", block("S :: a.ll", "opt", ASSERTION)),
    ).toEqual(["assertion S :: a.ll"]);
  });

  test("a report quoted before its test is that test's", () => {
    expect(found(ASSERTION, "In full:", block("S :: a.ll", "opt", ASSERTION))).toEqual(["assertion S :: a.ll"]);
  });

  test("a broken pipe is the fault of the program that closed it", () => {
    const output = [
      "LLVM ERROR: IO failure on output stream: Broken pipe",
      "error: no check strings found with prefix 'A:'",
    ];
    expect(found(block("S :: a.ll", "llc | FileCheck", output))).toEqual(["filecheck S :: a.ll"]);
  });

  test("a block without its heading is named by the summary", () => {
    expect(found(block("S :: a.ll", "opt /w/test/a.ll", ASSERTION).slice(2), listing("S :: a.ll"))).toEqual([
      "assertion S :: a.ll",
    ]);
  });

  test("a pre-merge comment names its tests", () => {
    const details = (name) => [
      "<details>",
      `<summary>${name}</summary>`,
      "",
      "```",
      "Exit Code: 1",
      ASSERTION,
      "```",
      "</details>",
    ];
    expect(found(details("LLVM.CodeGen/X86/a.ll"), details("Clang.Sema/b.c"))).toEqual([
      "assertion LLVM :: CodeGen/X86/a.ll",
      "assertion Clang :: Sema/b.c",
    ]);
  });

  test("results without output, in the progress meter and in old summaries", () => {
    const lines = [
      "Testing:  0.. 10FAIL: S :: a.ll (1 of 9, 2 of 2 attempts)",
      "PASS: S :: b.ll (2 of 9)",
      ...["Unexpected Passing Tests (1):", "    S :: c.ll"],
      STARS,
      "Failing Tests (1):",
      "    S :: a.ll",
    ];
    expect(found(lines)).toEqual(["test-failure S :: a.ll", "unexpected-pass S :: c.ll"]);
  });
});

describe("googletest", () => {
  const SHARD = "U-Unit :: ADT/./ADTTests.exe/3/8";
  const shard = ["Script(shard):", "--", "GTEST_SHARD_INDEX=3 ADTTests", "--", ""];
  const failing = (name) => [
    "Script:",
    "--",
    `ADTTests --gtest_filter=${name}`,
    "--",
    "T.cpp:4: Failure",
    "Value of: ok",
    "",
  ];
  const stable = (name) => `U-Unit :: ADT/./ADTTests/${name}`;

  test("each failing case of a shard is a failure under its stable name", () => {
    const summary = listing("U-Unit :: ADT/./ADTTests.exe/A/One", "U-Unit :: ADT/./ADTTests.exe/A/Two");
    expect(found(banner(SHARD), shard, failing("A.One"), failing("A.Two"), STARS, summary)).toEqual([
      `gtest ${stable("A/One")}`,
      `gtest ${stable("A/Two")}`,
    ]);
  });

  test("a shard that died goes by the case it was in", () => {
    const output = [
      "[ RUN      ] A.One",
      "LLVM ERROR: expected",
      "[       OK ] A.One (0 ms)",
      "[ RUN      ] A.Two",
      ASSERTION,
      "--",
      "exit: -6",
      "--",
    ];
    expect(found(banner(SHARD), shard, output, STARS, listing(SHARD))).toEqual([`assertion ${stable("A/Two")}`]);
  });

  test("without -v, the summary names the shard's case", () => {
    expect(found(banner(SHARD)[0], listing(stable("A/One")))).toEqual([`test-failure ${stable("A/One")}`]);
  });

  test("a case has one signature in lit and by itself", () => {
    const [inLit] = parse(banner(SHARD), shard, failing("A.One")).failures;
    const [alone] = parse(
      "[ RUN      ] A.One",
      "T.cpp:9: Failure",
      "Value of: ok",
      "[  FAILED  ] A.One (0 ms)",
    ).failures;
    expect(alone.signature).toBe(inLit.signature);
  });

  test("a command that runs cases fails through them", () => {
    const command = [
      "FAILED: libc/CMakeFiles/t.__unit__",
      "cd libc && ./t",
      "[==========] Running 2 tests from 1 test suite.",
    ];
    const cases = ["[ RUN      ] A.One", "[       OK ] A.One (1 us)", "[ RUN      ] A.Two"];
    expect(found(command, cases, "t.cpp:3: FAILURE", "[  FAILED  ] A.Two", "Ran 2 tests.  PASS: 1  FAIL: 1")).toEqual([
      "gtest A.Two",
    ]);
    expect(found(command, cases, "ninja: build stopped: subcommand failed.")).toEqual(["test-failure A.Two"]);
  });

  test("so does a test of CTest's", () => {
    const result = (name) => `1/2 Test #1: ${name} ..........***Failed    0.01 sec`;
    const cases = ["[ RUN      ] A.One", "T.cpp:9: Failure", "[  FAILED  ] A.One (0 ms)"];
    expect(
      found(result("unit"), cases, result("smoke"), ASSERTION, "0% tests passed, 2 tests failed out of 2"),
    ).toEqual(["gtest A.One", "assertion smoke"]);
  });
});

describe("builds", () => {
  const error = "a.h:3:1: error: unknown type name 'T'";

  test("one header's error in two commands is two failures with one signature", () => {
    const { failures } = parse("FAILED: x/a.o", "cc -c a.c", error, "FAILED: x/b.o", "cc -c b.c", error);
    expect(failures.map(({ command }) => command)).toEqual(["cc -c a.c", "cc -c b.c"]);
    expect(failures[0].signature).toBe(failures[1].signature);
  });

  test("a full disk is one failure, however many commands it stops", () => {
    const full = "error: unable to write: No space left on device";
    expect(found("FAILED: x/a.o", "cc", full, "FAILED: x/b.o", "cc", full)).toEqual(["infra x/a.o"]);
  });

  test("a command whose first copy is cut off counts once", () => {
    const command = ["FAILED: x/a.o", "cc -c a.c"];
    expect(found(command, "Step 9 (build) failure: build (failure)", command, error)).toEqual(["compile-error x/a.o"]);
  });

  test("a nested build's failure is not its parent's too", () => {
    const parent = ["FAILED: runtimes/runtimes-stamps/runtimes-build", "cmake --build ."];
    expect(
      found(parent, "[1/2] Building", "FAILED: x/a.o", "cc", error, "ninja: build stopped: subcommand failed."),
    ).toEqual(["compile-error x/a.o"]);
  });

  test("the watchdog is not the fault of the test that was shown last", () => {
    expect(
      found(block("S :: a.ll", "opt", ASSERTION).slice(0, -4), "command timed out: 1200 seconds without output"),
    ).toEqual(["assertion S :: a.ll", "infra"]);
  });
});

describe("a step that failed for no known reason", () => {
  const output = ["unpacking", "checksum mismatch in tools.tar", "cleaning up"];

  test.each([
    ["program finished with exit code 3"],
    ["##[error]Process completed with exit code 1."],
    ["Finished: FAILURE"],
    ["@@@STEP_FAILURE@@@"],
  ])("is known by %s", (ending) => {
    expect(parse(output, ending).failures).toMatchObject([
      { recognised: false, message: output[1], excerpt: output, log: { cause: 2 } },
    ]);
  });

  test("is known by its result", () => {
    expect(parse(output).failures).toEqual([]);
    expect(parseText(output.join("\n"), { failed: true }).failures).toMatchObject([
      { recognised: false, message: output[1] },
    ]);
    expect(parseText("", { failed: true }).failures).toHaveLength(1);
  });

  test("can be recognised by the project's own pattern", () => {
    const patterns = projectPatternsSchema.parse([
      { contains: "checksum mismatch", regex: "in (?<file>\\S+)", kind: "infra" },
    ]);
    const text = [...Array(100).fill("filler"), ...output, ...Array(100).fill("filler")].join("\n");
    expect(parseText(text, { patterns }).failures).toMatchObject([
      { kind: "infra", recognised: true, file: "tools.tar", log: { cause: 102 } },
    ]);
  });
});

test.each([
  [["-- Testing: 2 tests, 1 workers --", "Testing Time: 1s"], true],
  [["Total Discovered Tests: 2"], true],
  [["[==========] Running 1 test from 1 test suite.", "[==========] 1 test from 1 test suite ran. (0 ms total)"], true],
  [["[1/1] Linking"], false],
  [["-- Testing: 2 tests, 1 workers --", "PASS: S :: a (1 of 2)"], false],
  [["-- Testing: 2 tests, 1 workers --", "Testing Time: 1s", "-- Testing: 5 tests, 1 workers --"], false],
  [
    [
      "-- Testing: 2 tests, 1 workers --",
      "warning: reached maximum number of test failures, skipping remaining tests",
      "Testing Time: 1s",
    ],
    false,
  ],
])("whether the tests finished in %j", (lines, finished) => expect(parse(lines).testsFinished).toBe(finished));

describe("a build's several logs", () => {
  const merged = (...logs) =>
    mergeFailures(logs.flatMap((lines, log) => parse(lines).failures.map((failure) => ({ log, failure }))));
  const outline = (entries) => entries.map(({ log, failure }) => [log, failure.kind, failure.test]);
  const died = (frame) => [
    "Stack dump:",
    "#0 0x00005c21 __sanitizer::Die() (/b/opt+0x1)",
    `#1 0x00005c22 ${frame} (/b/opt+0x2)`,
  ];

  test("a test's own log repeats stdio", () => {
    const lines = block("S :: a.ll", "opt", ASSERTION);
    expect(outline(merged(lines, lines.slice(1), ["FAIL: S :: a.ll (1 of 9)"]))).toEqual([
      [0, "assertion", "S :: a.ll"],
    ]);
  });

  test("a report in a later step explains the tests that it ended, and no other", () => {
    const tests = [
      block("S :: a.ll", "opt", died("ns::Pool::grow()")),
      block("S :: b.ll", "opt", "b.script: line 1: 77 Aborted  opt"),
      block("S :: c.ll", "opt", died("ns::other()")),
    ];
    expect(outline(merged(tests.flat(), LEAK))).toEqual([
      [0, "lsan", "S :: a.ll"],
      [0, "lsan", "S :: b.ll"],
      [0, "crash", "S :: c.ll"],
    ]);
  });

  test("a report that fits no test stands by itself", () => {
    expect(outline(merged(block("S :: a.ll", "opt", ASSERTION), LEAK))).toEqual([
      [0, "assertion", "S :: a.ll"],
      [1, "lsan", null],
    ]);
  });
});

describe("caps", () => {
  test("later failures lose detail, but not their diagnosis", () => {
    const frames = Array.from({ length: 9 }, (_, n) => `    #${n + 2} 0x55e2 in ns::caller${n}() lib/C.cpp:9:3`);
    const { failures, capped } = parse(
      Array.from({ length: MAX_DETAILED_FAILURES + 2 }, (_, n) => block(`S :: ${n}.ll`, "opt", LEAK, frames)).flat(),
    );
    expect(new Set(failures.map(({ signature, blameFrame }) => signature + blameFrame)).size).toBe(1);
    expect([failures[0], failures.at(-1)].map(({ stacks }) => stacks[0].frames.length)).toEqual([11, 1]);
    expect(capped.details).toBe(2);
  });

  test("failures that are left out are counted, and the run does not count as finished", () => {
    const names = Array.from({ length: MAX_FAILURES + 3 }, (_, n) => `  S :: ${n}.ll`);
    const { failures, capped, testsFinished } = parse("Failed Tests (9):", names, "Testing Time: 1s");
    expect([failures.length, capped.failures, testsFinished]).toEqual([MAX_FAILURES, 3, false]);
  });

  test("a cause is found after a very long line and very long output", () => {
    const { failures, capped } = parse(
      block("S :: a.ll", "opt", "x".repeat(2 ** 20), Array(30_000).fill("output"), ASSERTION),
    );
    expect(failures).toMatchObject([{ kind: "assertion", log: { cause: 30_009 } }]);
    expect(capped.longLines).toBe(1);
  });
});
