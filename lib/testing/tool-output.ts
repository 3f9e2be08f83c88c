const STARS = "*".repeat(20);
const SOURCE = "/b/llvm-project";

/** What `lit -v` prints, given what each failing test printed. */
export function litRun(outputs: Record<string, string>): string {
  const tests = Object.keys(outputs);
  const blocks = Object.entries(outputs).flatMap(([test, output], index) => [
    `FAIL: ${test} (${index + 1} of ${tests.length + 1})`,
    `${STARS} TEST '${test}' FAILED ${STARS}`,
    ...["Exit Code: 1", "", "Command Output (stderr):", "--", output, "--", "", STARS],
  ]);
  const totals = [
    STARS,
    `Failed Tests (${tests.length}):`,
    ...tests.map((test) => `  ${test}`),
    "",
    "Testing Time: 1.00s",
  ];
  return [
    `-- Testing: ${tests.length + 1} tests, 2 workers --`,
    ...blocks,
    ...totals,
    "  Passed: 1",
    `  Failed: ${tests.length}`,
  ].join("\n");
}

export const mismatch = (file: string, pattern = "ret void"): string =>
  [
    `${SOURCE}/${file}:12:10: error: CHECK: expected string not found in input`,
    `; CHECK: ${pattern}`,
    "         ^",
  ].join("\n");

/** Each frame is a function and its file. */
export const stack = (frames: [string, string][], first = 0): string =>
  frames
    .map(
      ([name, file], index) =>
        `    #${index + first} 0x55d0c0de${1000 + index} in ${name}() ${SOURCE}/${file}:${40 + index}:3`,
    )
    .join("\n");

export const crashDump = (frames: [string, string][]): string =>
  [
    "Stack dump:",
    "0.\tProgram arguments: /b/build/bin/tool input",
    stack([["llvm::sys::PrintStackTrace", "llvm/lib/Support/Unix/Signals.inc"], ...frames]).replaceAll(" in ", " "),
  ].join("\n");

export const assertion = (name: string, file: string, condition = "Width > 0"): string =>
  `tool: ${SOURCE}/${file}:40: void ${name}(): Assertion \`${condition}' failed.\n${crashDump([[name, file]])}`;

export const compileError = (file: string, name = "Width"): string =>
  [
    `FAILED: ${file}.o`,
    `/usr/bin/c++ -c ${SOURCE}/${file}`,
    `${SOURCE}/${file}:7:3: error: use of undeclared identifier '${name}'`,
    "ninja: build stopped: subcommand failed.",
  ].join("\n");

export const DISK_FULL =
  "FAILED: bin/clang\nld.lld: error: failed to write to the output file: No space left on device";
export const OUT_OF_MEMORY = "FAILED: lib/Big.cpp.o\nc++: fatal error: Killed signal terminated program cc1plus";
export const HANG = "command timed out: 1200 seconds without output running [b'ninja'], attempting to kill";
export const FAILED_FETCH =
  "fatal: unable to access 'https://git.example.com/project.git/': Could not resolve host: git.example.com";
