/** What a path tells in LLVM's repository, and in the many that are laid out like it. */
import { DEPENDS_ON } from "./projects";

export type Role = "docs" | "test" | "build" | "header" | "source" | "other";

export interface Place {
  path: string;
  name: string;
  /** The name without its extensions. */
  stem: string;
  /** The folders that say what it is about: `llvm/include/llvm/IR` and `llvm/lib/IR` are both `IR`. */
  topic: string[];
  project: string | null;
  role: Role;
  /** The code generator that it belongs to. */
  backend: string | null;
}

const BACKENDS: [string, RegExp][] = [
  ["X86", /^(?:x86|i[36]86|avx\d*|sse\d*)$/],
  ["AArch64", /^(?:aarch64|arm64|sve2?)$/],
  ["ARM", /^(?:arm(?:v\d\w*)?|thumb\w{0,4})$/],
  ["PowerPC", /^(?:powerpc|ppc)(?:32|64)?(?:le)?$/],
  ["AMDGPU", /^(?:amdgpu|amdgcn|r600)$/],
  ["RISCV", /^riscv(?:32|64)?$/],
  ["Mips", /^(?:micro)?mips(?:32|64)?(?:el)?$/],
  ["WebAssembly", /^(?:webassembly|wasm(?:32|64)?)$/],
  ["SystemZ", /^(?:systemz|s390x)$/],
  ["NVPTX", /^nvptx(?:64)?$/],
  ["Hexagon", /^hexagon$/],
  ["Sparc", /^sparc(?:v9)?$/],
  ["LoongArch", /^loongarch(?:32|64)?$/],
  ["SPIRV", /^spirv$/],
  ["BPF", /^bpf$/],
  ["AVR", /^avr$/],
  ["XCore", /^xcore$/],
  ["MSP430", /^msp430$/],
];

export function backendsNamedIn(text: string): Set<string> {
  const words = [...new Set(text.toLowerCase().split(/[^a-z\d]+/))];
  return new Set(BACKENDS.filter(([, name]) => words.some((word) => name.test(word))).map(([backend]) => backend));
}

const STRUCTURE = new Set([
  ...DEPENDS_ON.keys(),
  ..."lib include source src test tests unittests tools projects packages Python lldbsuite Inputs . ..".split(" "),
]);

const PROJECT_ROOT = /^[a-z][^/]*\/(?:lib|include|source|src|test|unittests|tools|docs)\//;

const ROLES: [Role, RegExp][] = [
  ["test", /(?:^|\/)(?:tests?|unittests?|lit_tests|testsuite|integration_test)\//],
  ["build", /(?:^|\/)(?:CMakeLists\.txt|Makefile[^/]*|configure[^/]*|LLVMBuild\.txt)$|\.(?:cmake|in|mk|modulemap)$/],
  [
    "docs",
    /(?:^|\/)(?:docs?|www)\/|\.(?:md|rst|html|png|svg)$|(?:^|\/)(?:README|LICENSE|CODE_?OWNERS|CREDITS|NOTES|TODO)[^/]*$/,
  ],
  ["header", /\.(?:h|hh|hpp|td|def|inc)$|(?:^|\/)include\//],
  ["source", /\.(?:[cmsSy]|cc|cpp|cxx|mm|cu|f90|rs|go|swift)$/],
];

export function placeOf(path: string): Place {
  const folders = path.split("/");
  const name = folders.pop() ?? "";
  const backend = /(?:^|\/)lib\/Target\/([^/]+)\//.exec(path)?.[1];
  return {
    path,
    name,
    stem: name.replace(/(?:\.[a-z]\w{0,7})+$/i, "") || name,
    topic: folders.slice(PROJECT_ROOT.test(path) ? 1 : 0).filter((folder) => !STRUCTURE.has(folder)),
    project: folders[0] && DEPENDS_ON.has(folders[0]) ? folders[0] : null,
    role: ROLES.find(([, pattern]) => pattern.test(path))?.[0] ?? "other",
    backend: backend ? ([...backendsNamedIn(backend)][0] ?? backend) : null,
  };
}

/** Logs name files from many roots, so only the end of a path is compared. */
export function isSameFile(changed: Place, named: Place): boolean {
  const folder = named.topic.at(-1);
  return (
    changed.name === named.name &&
    (folder === undefined || changed.topic.length === 0 || changed.topic.includes(folder))
  );
}
