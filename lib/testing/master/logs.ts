/** Lines as a master stores them, each after the letter of its stream. */
export const stream = (letter: "o" | "e" | "h", text: string): string =>
  text.replace(/\n?$/, "\n").replace(/[^\n]*\n/g, (line) => letter + line);

export interface ShellOptions {
  argv?: string[];
  environment?: Record<string, string>;
  /** Null where the worker never said. */
  exitCode?: number | null;
}

/** A shell step's stdio, with the lines that a worker puts around the output. */
export function shellLog(
  output: string,
  { argv = ["ninja", "check"], environment, exitCode = 1 }: ShellOptions = {},
): string {
  const variables = Object.entries({ HOME: "/home/worker", PATH: "/usr/bin", ...environment });
  const header = [
    argv.join(" "),
    " in dir /srv/worker/build (timeout 1200 secs)",
    " watching logfiles {}",
    ` argv: [${argv.map((word) => `b'${word}'`).join(", ")}]`,
    " environment:",
    ...variables.map(([name, value]) => `  ${name}=${value}`),
    " using PTY: False",
  ];
  const footer = exitCode === null ? "" : stream("h", `program finished with exit code ${exitCode}\nelapsedTime=1.0`);
  return stream("h", header.join("\n")) + stream("o", output) + footer;
}

const STARS = "*".repeat(20);

/** What `lit -v` prints when each of `tests` hits an assertion. */
export function litOutput(tests: string[], { summary = true } = {}): string {
  const blocks = tests.flatMap((test, index) => [
    `FAIL: ${test} (${index + 1} of ${tests.length + 1})`,
    `${STARS} TEST '${test}' FAILED ${STARS}`,
    "Exit Code: -6",
    "",
    "Command Output (stderr):",
    "--",
    "opt: /srv/worker/src/lib/Fold.cpp:12: void fold(): Assertion `Width > 0' failed.",
    "--",
    "",
    STARS,
  ]);
  const totals = [
    STARS,
    `Failed Tests (${tests.length}):`,
    ...tests.map((test) => `  ${test}`),
    "",
    "Testing Time: 1.00s",
    "  Passed: 1",
    `  Failed: ${tests.length}`,
  ];
  return [`-- Testing: ${tests.length + 1} tests, 2 workers --`, ...blocks, ...(summary ? totals : [])].join("\n");
}

export const COMPILE_ERROR = [
  "FAILED: lib/CMakeFiles/Fold.dir/Fold.cpp.o",
  "/usr/bin/c++ -c /srv/worker/src/lib/Fold.cpp",
  "/srv/worker/src/lib/Fold.cpp:7:3: error: use of undeclared identifier 'Width'",
  "ninja: build stopped: subcommand failed.",
].join("\n");
