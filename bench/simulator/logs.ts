import { uniqBy } from "es-toolkit";
import type { BuildResult } from "@/lib/api/builds";
import { stopsTheBuild, type Build, type Outage } from "./builds";
import type { Break, Fault, Flake } from "./faults";
import { sourcePath, TOOLS, type Test } from "./project";

export interface StepOutcome {
  name: string;
  result: BuildResult;
  log?: string;
}

const RULE = "*".repeat(20);

const OUTAGES: Record<Outage, StepOutcome> = {
  "failed-fetch": {
    name: "checkout",
    result: "failure",
    log: "error: RPC failed; curl 56 Recv failure: Connection reset by peer\nfatal: early EOF\n",
  },
  "lost-worker": {
    name: "build",
    result: "retry",
    log: "remoteFailed: [Failure instance: Traceback (failure with no frames): <class 'twisted.internet.error.ConnectionLost'>: Connection to the other side was lost in a non-clean fashion.\n]\n",
  },
  "full-disk": {
    name: "build",
    result: "failure",
    log: "FAILED: lib/libCore.a\n/usr/bin/ar qc lib/libCore.a\n/usr/bin/ar: lib/libCore.a: No space left on device\n",
  },
  "out-of-memory": {
    name: "build",
    result: "failure",
    log: "FAILED: lib/Big.cpp.o\n/usr/bin/c++ -c Big.cpp\nc++: fatal error: Killed signal terminated program cc1plus\n",
  },
};

const rootOf = ({ builder }: Build): string => `/home/bot/${builder.name}`;
const inTree = (build: Build, path: string): string => `${rootOf(build)}/llvm-project/${path}`;
const siteFile = (build: Build, { component, site }: Fault): string =>
  inTree(build, sourcePath(component, site.className));
const siteName = ({ site }: Fault): string => `llvm::${site.className}::${site.functionName}`;
/** Lines drift as the file is edited. */
const siteLine = ({ position }: Build, { site }: Fault): number => site.line + (Math.floor(position / 9) % 5);

function frames(build: Build, fault: Fault, inWord: string): string[] {
  const { component } = fault;
  const calls = [
    `${siteName(fault)}(llvm::Value*) ${siteFile(build, fault)}:${siteLine(build, fault)}:7`,
    `llvm::${component.name}Pass::run(llvm::Function&) ${inTree(build, sourcePath(component, `${component.name}Pass`))}:210:3`,
    `main ${inTree(build, "llvm/tools/driver/main.cpp")}:25:10`,
  ];
  return calls.map(
    (call, depth) => `    #${depth} 0x000055${(build.start + depth).toString(16).slice(-10)} ${inWord}${call}`,
  );
}

function toolOutput(build: Build, fault: Fault, test: Test, command: string): string[] {
  const kind = fault.kind === "assertion" && !build.builder.traits.includes("asserts") ? "mismatch" : fault.kind;
  if (kind === "mismatch") {
    return [
      `${inTree(build, test.path)}:${fault.site.line % 200}:15: error: CHECK-NEXT: expected string not found in input`,
      `; CHECK-NEXT: ${fault.wording} %1, %2`,
      "              ^",
      "<stdin>:12:1: note: scanning from here",
      "entry:",
      "^",
    ];
  }
  if (kind === "asan") {
    const headline = `==${build.number}==ERROR: AddressSanitizer: heap-use-after-free on address 0x50c000004a28`;
    return [headline, "READ of size 8 at 0x50c000004a28 thread T0", ...frames(build, fault, "in "), ""];
  }
  const condition = `${fault.wording}() && "Unexpected operand"`;
  const assertion = build.builder.traits.includes("darwin")
    ? `Assertion failed: (${condition}), function ${fault.site.functionName}, file ${fault.site.className}.cpp, line ${siteLine(build, fault)}.`
    : `tool: ${siteFile(build, fault)}:${siteLine(build, fault)}: void ${siteName(fault)}(llvm::Value*): Assertion \`${condition}' failed.`;
  return [
    ...(kind === "assertion" ? [assertion] : []),
    "Stack dump:",
    `0.\tProgram arguments: ${command}`,
    ...frames(build, fault, ""),
    "FileCheck error: '<stdin>' is empty.",
  ];
}

/** Where two faults break one test, the older one shows. */
export function failingTests({ faults }: Build): { test: Test; fault: Break | Flake }[] {
  const all = faults.flatMap((fault) => fault.tests.map((test) => ({ test, fault })));
  return uniqBy(all, ({ test }) => test.name);
}

function litLog(build: Build): string {
  const failing = failingTests(build);
  const blocks = failing.flatMap(({ test, fault }, index) => {
    const command = `${rootOf(build)}/build/bin/${TOOLS[test.component.project].tool} ${inTree(build, test.path)}`;
    return [
      `FAIL: ${test.name} (${index + 1} of 60000)`,
      `${RULE} TEST '${test.name}' FAILED ${RULE}`,
      "Exit Code: 1\n\nCommand Output (stderr):\n--",
      `RUN: at line 1: ${command} | ${rootOf(build)}/build/bin/FileCheck ${inTree(build, test.path)}`,
      ...toolOutput(build, fault, test, command),
      `\n--\n\n${RULE}`,
    ];
  });
  return [
    "-- Testing: 60000 tests, 32 workers --",
    ...blocks,
    `${RULE}\nFailed Tests (${failing.length}):`,
    ...failing.map(({ test }) => `  ${test.name}`),
    `\n\nTesting Time: 310.20s\n\nTotal Discovered Tests: 60000\n  Passed: ${60_000 - failing.length}\n  Failed: ${failing.length}\n`,
  ].join("\n");
}

function ninjaLog(build: Build, fault: Fault): string {
  const { className } = fault.site;
  const gcc = build.builder.traits.includes("gcc");
  const missing = gcc
    ? `‘class llvm::${className}’ has no member named ‘${fault.wording}’`
    : `no member named '${fault.wording}' in 'llvm::${className}'`;
  const undefinedSymbol = gcc
    ? `/usr/bin/ld: ${className}.cpp:(.text+0x5b): undefined reference to \`${siteName(fault)}()'`
    : `ld.lld: error: undefined symbol: ${siteName(fault)}()\n>>> referenced by ${className}.cpp`;
  const [target, error] =
    fault.kind === "link"
      ? [`lib/lib${fault.component.name}.so`, undefinedSymbol]
      : [`lib/${className}.cpp.o`, `${siteFile(build, fault)}:${siteLine(build, fault)}:13: error: ${missing}`];
  return `[88/910] Building ${target}\nFAILED: ${target}\n/usr/bin/c++ -o ${target}\n${error}\nninja: build stopped: subcommand failed.\n`;
}

function failedStep(build: Build): StepOutcome | null {
  const [fault] = build.faults;
  if (build.outage) return OUTAGES[build.outage];
  if (!fault) return null;
  return stopsTheBuild(fault)
    ? { name: "build", result: "failure", log: ninjaLog(build, fault) }
    : { name: "test", result: "failure", log: litLog(build) };
}

/** The steps up to the one that failed; none for a green build. */
export function stepsOf(build: Build): StepOutcome[] {
  const failed = failedStep(build);
  if (!failed) return [];
  const names = ["checkout", "build", "test"];
  return [...names.slice(0, names.indexOf(failed.name)).map((name) => ({ name, result: "success" as const })), failed];
}
