/** One of LLVM's lit suites. */
export interface Suite {
  name: RegExp;
  /** Builds and runs all of it. */
  check: string;
  /** Where llvm-lit can be given one of its files, and the target that builds what its tests run. */
  direct?: { tests: string; target: string };
  /** For googletest: the folder of its binaries, in the build folder. */
  binaries?: string;
  /** What must be enabled for it, where the bot's own CMake arguments are not known. */
  projects?: string;
  runtimes?: string;
}

function project(name: RegExp, folder: string, projects: string, target = `${folder}-test-depends`): Suite[] {
  const check = `check-${folder}`;
  const binaries = folder === "llvm" ? "unittests" : `tools/${folder}/unittests`;
  return [
    { name: new RegExp(`^${name.source}$`, "i"), check, projects, direct: { tests: `${folder}/test`, target } },
    { name: new RegExp(`^${name.source}-Unit$`, "i"), check, projects, binaries },
  ];
}

const LLDB = { check: "check-lldb", projects: "clang;lld;lldb" };
const EXTRA = { check: "check-clang-tools", projects: "clang;clang-tools-extra" };
const CXX = { projects: "clang", runtimes: "libcxx;libcxxabi;libunwind" };

const SUITES: Suite[] = [
  ...project(/LLVM/, "llvm", ""),
  ...project(/Clang/, "clang", "clang"),
  ...project(/lld/, "lld", "lld"),
  ...project(/MLIR/, "mlir", "mlir", "check-mlir-build-only"),
  ...project(/Flang/, "flang", "clang;mlir;flang"),
  ...project(/BOLT/, "bolt", "clang;lld;bolt"),
  { name: /^lldb-shell$/, ...LLDB, direct: { tests: "lldb/test/Shell", target: "lldb-test-depends" } },
  { name: /^lldb-api$/, ...LLDB, direct: { tests: "lldb/test/API", target: "lldb-test-depends" } },
  { name: /^lldb-unit$/, ...LLDB, binaries: "tools/lldb/unittests" },
  { name: /^Clang Tools$/, ...EXTRA },
  { name: /^Extra Tools Unit Tests$/, ...EXTRA, binaries: "tools/clang/tools/extra/unittests" },
  { name: /^Clangd$/, ...EXTRA, check: "check-clangd" },
  {
    name: /^Clangd Unit Tests$/,
    ...EXTRA,
    check: "check-clangd",
    binaries: "tools/clang/tools/extra/clangd/unittests",
  },
  { name: /^Polly/, check: "check-polly", projects: "polly" },
  { name: /^\w+-libc\+\+abi-/, check: "check-cxxabi", ...CXX },
  { name: /^\w+-libc\+\+-/, check: "check-cxx", ...CXX },
  { name: /^\w+-libunwind-/, check: "check-unwind", ...CXX },
  { name: /^libomp$/, check: "check-openmp", projects: "clang", runtimes: "openmp" },
  { name: /^libomptarget/, check: "check-offload", projects: "clang;lld", runtimes: "openmp;offload" },
  {
    name: /^(?:\w*Sanitizer|UBSan|Profile|Builtins|libFuzzer|cfi|ORC|XRay|MemProf|Scudo|SafeStack|GWP)\w*-/i,
    check: "check-compiler-rt",
    projects: "clang;lld",
    runtimes: "compiler-rt",
  },
];

export const suiteOf = (test: string | null): Suite | undefined =>
  test?.includes(" :: ") ? SUITES.find(({ name }) => name.test(test.split(" :: ")[0] ?? "")) : undefined;

/** The targets of tools that are links to another. */
const TOOL_TARGETS: [RegExp, string][] = [
  [/^clang(?:\+\+|-cl|-cpp|-\d+)$/, "clang"],
  [/^(?:ld\.lld|ld64\.lld|lld-link|wasm-ld)$/, "lld"],
  [/^filecheck$/, "FileCheck"],
];

export const targetOfTool = (tool: string): string => TOOL_TARGETS.find(([name]) => name.test(tool))?.[1] ?? tool;
