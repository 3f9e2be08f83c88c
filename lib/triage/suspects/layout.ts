/** What a path tells in LLVM's repository, and in the many that are laid out like it. */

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

const RUNTIME_NEEDS = ["clang", "llvm", "lld"];

/** The other projects whose changes can break each one. */
export const DEPENDS_ON = new Map<string, string[]>([
  ["llvm", []],
  ["clang", ["llvm"]],
  ["clang-tools-extra", ["clang", "llvm"]],
  ["lld", ["llvm"]],
  ["lldb", [...RUNTIME_NEEDS, "libcxx"]],
  ["polly", ["llvm"]],
  ["mlir", ["llvm"]],
  ["bolt", RUNTIME_NEEDS],
  ["flang", ["mlir", "clang", "llvm", "flang-rt"]],
  ["flang-rt", ["flang", "mlir", ...RUNTIME_NEEDS]],
  ["compiler-rt", RUNTIME_NEEDS],
  ["libc", RUNTIME_NEEDS],
  ["libclc", RUNTIME_NEEDS],
  ["libcxx", [...RUNTIME_NEEDS, "libcxxabi", "libunwind"]],
  ["libcxxabi", [...RUNTIME_NEEDS, "libcxx", "libunwind"]],
  ["libunwind", RUNTIME_NEEDS],
  ["openmp", [...RUNTIME_NEEDS, "offload"]],
  ["offload", [...RUNTIME_NEEDS, "openmp"]],
]);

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

const ROLES: [Role, RegExp][] = [
  ["test", /(?:^|\/)(?:tests?|unittests?|lit_tests|testsuite|integration_test)\//],
  ["build", /(?:^|\/)(?:CMakeLists\.txt|Makefile[^/]*|configure[^/]*|LLVMBuild\.txt)$|\.(?:cmake|in|mk|modulemap)$/],
  ["docs", /(?:^|\/)(?:docs?|www)\/|\.(?:md|rst|html|txt|TXT|png|svg)$|(?:^|\/)(?:README|LICENSE|CODEOWNERS)[^/]*$/],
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
    topic: folders.filter((folder) => !STRUCTURE.has(folder)),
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

/** Test folders whose sources go by another name. Any other folder tests the sources of its own name. */
const TESTED_SOURCES: [RegExp, string[]][] = [
  [/^(?:Sema|CXX$|C$|FixIt)/, ["Sema", "AST", "Parse"]],
  [/^Parser$/, ["Parse", "Sema"]],
  [/^(?:CodeGen|OpenMP$|Profile$|CoverageMapping$)/, ["CodeGen"]],
  [/^(?:Preprocessor|Lexer)$/, ["Lex", "Basic", "Frontend"]],
  [/^(?:Modules|PCH)$/, ["Serialization", "Lex", "Frontend"]],
  [/^(?:Index|CodeCompletion)$/, ["libclang", "c-index-test"]],
  [/^Analysis$/, ["StaticAnalyzer"]],
  [/^Misc$/, ["Basic", "Frontend"]],
  [/^DebugInfo$/, ["AsmPrinter"]],
  [/^(?:Assembler|Verifier|Feature|Bitcode)$/, ["IR", "VMCore", "AsmParser"]],
  [/^(?:ThinLTO|LTO)$/, ["LTO", "IPO", "Linker"]],
  [/^Other$/, ["Passes"]],
];

export function sourcesTestedBy(folder: string): string[] {
  return [folder, ...(TESTED_SOURCES.find(([pattern]) => pattern.test(folder))?.[1] ?? [])];
}

/** The first that matches a test's name, a path or a line of output tells its project. */
const PROJECT_MARKS: [string, RegExp][] = [
  ["clang-tools-extra", /clang-tools-extra|tools\/extra\/|Clang Tools|Extra Tools|clang-tidy\/|clangd/i],
  [
    "compiler-rt",
    /compiler-rt\/|Sanitizer\S* ?::|Sanitizer-|TestCases\/|test\/(?:profile|fuzzer|xray|cfi)\/|libFuzzer ::|\b(?:[amtl]|ub|hwa)san[/_]|sanitizer_common/,
  ],
  ["lldb", /\blldb[/_ :-]|(?:^|[\s/])Test[A-Z]\w+(?:\.py|\s|$)/],
  ["lld", /\blld(?:\/| ?::)|(?:^|\s)(?:ELF|COFF|MachO)\/[^/]+\.s\b/],
  ["polly", /\bpolly(?:\/| ?::)/i],
  ["flang", /\bflang(?:\/| ?::)|Fortran::/i],
  ["mlir", /\bmlir(?:\/| ?::)/i],
  ["bolt", /\bbolt(?:\/| ?::)/i],
  ["libcxxabi", /libcxxabi\/|libc\+\+abi\S* ::/],
  ["libcxx", /libcxx\/|libc\+\+\S* ::|\.pass\.cpp/],
  ["libc", /\blibc(?:\/|\.test\.)/],
  ["offload", /\boffload\/|omptarget/],
  ["openmp", /\bopenmp\/|libomp ::/],
  ["clang", /(?<!lib\/)\bclang\/|\bClang(?:-Unit)? ?::|\bclang::/],
  ["clang", /(?:^|[\s/])(?:Sema\w*|CXX|CodeGen[A-Z]\w+|Driver|Frontend|Modules|PCH|Index|Preprocessor|Parser|AST)\//],
  ["clang", /(?:^|[\s/])(?:CodeGen|Analysis|OpenMP|Misc|Headers|Lexer)\/[\w.+-]+\.(?:c|cpp|m|mm|cu|cl)\b/],
  ["llvm", /\bLLVM(?:-Unit)? ?::|\bllvm(?:\.src)?\/(?:lib|include|test|unittests|utils)\/|\.(?:ll|mir)\b/],
  ["llvm", /(?:^|[\s/])(?:Transforms|Target|MC|ExecutionEngine)\//],
];

export function projectNamedIn(text: string): string | null {
  return PROJECT_MARKS.find(([, mark]) => mark.test(text))?.[0] ?? null;
}

/** Who can make LLVM's own checks complain. */
const PROVOKED_BY: [RegExp, RegExp][] = [
  [
    /Cannot (?:yet )?select|Do not know how to|SelectionDAG|SDNode|SDValue|unable to legalize/,
    /lib\/Target\/.*(?:ISel|\.td$)|SelectionDAG\/|GlobalISel\//,
  ],
  [
    /Bad machine code|machine code errors|Machine(?:Instr|Operand|Function)|llvm\/lib\/CodeGen\/|ran out of registers/,
    /^llvm\/lib\/(?:Target|CodeGen)\//,
  ],
  [
    /Broken (?:function|module)|does not dominate|Module Verifier|lib\/(?:IR|VMCore)\/|llvm\/IR\//,
    /^llvm\/lib\/(?:Transforms|Linker|IR|VMCore)\/|^clang\/lib\/CodeGen\//,
  ],
  [/relocation|\breloc\b|R_[A-Z]\w+_\w+/, /^llvm\/lib\/MC\/|MCTargetDesc\/|^lld\//],
  [/unsupported option|unknown argument|argument unused/, /^clang\/.*\/Driver\//],
  [/could not build module|import of module|of module '|\.pcm\b/, /modulemap$|^clang\/.*(?:Module|Serialization)/],
  [/(?:lib|clang)\/(?:AST|Sema)\//, /^clang\/lib\/(?:Sema|AST)\//],
];

export function provokersOf(text: string): RegExp[] {
  return PROVOKED_BY.filter(([complaint]) => complaint.test(text)).map(([, paths]) => paths);
}

/** Containers and casts, where other code's mistakes come to light. */
export function isGeneric(path: string): boolean {
  return /(?:^|\/)(?:ADT|c\+\+|bits)\/|Support\/(?:Casting|ErrorHandling|Signals|Error\.|Unix|CrashRecovery)/.test(
    path,
  );
}

/** Code that every compiled program passes through. */
export function shapesAllPrograms({ path }: Place): boolean {
  return /^(?:llvm\/lib\/(?:Transforms\/(?!Instrumentation)|CodeGen|Analysis|Target\/(?:X86|ARM|AArch64))|clang\/lib\/CodeGen)/.test(
    path,
  );
}

export function isDebuggerCore({ path }: Place): boolean {
  return /^lldb\/source\/(?:Target|Core|Symbol|Host|Breakpoint|Expression|Plugins\/Process)/.test(path);
}

export function isFoundation({ path }: Place): boolean {
  return /^llvm\/(?:lib|include\/llvm)\/(?:ADT|Support|IR|VMCore)\//.test(path);
}

/** A program of llvm-test-suite or SPEC, whose name says nothing about the compiler. */
export function isWholeProgram(test: string): boolean {
  return /(?:Multi|Single)Source\/|External\/|(?:^|\/)\d{3}\.[a-z]|\.(?:execution|compile)_time$/.test(test);
}

/** Where a test of this kind may live, if nothing else tells. */
export function projectsWithTestsLike(name: string): string[] {
  if (/\.(?:m|mm|cl|cu|hip)$/.test(name)) return ["clang"];
  if (/\.(?:c|cc|cpp)$/.test(name)) return ["clang", "compiler-rt", "clang-tools-extra", "openmp", "libcxx"];
  return /\.s$/.test(name) ? ["llvm", "lld", "clang", "bolt"] : [];
}
