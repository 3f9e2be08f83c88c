/** LLVM's projects, and how a failure shows which one it is in. */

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

/** Where a test of this kind may live, if nothing else tells. */
export function projectsWithTestsLike(name: string): string[] {
  if (/\.(?:m|mm|cl|cu|hip)$/.test(name)) return ["clang"];
  if (/\.(?:c|cc|cpp)$/.test(name)) return ["clang", "compiler-rt", "clang-tools-extra", "openmp", "libcxx"];
  return /\.s$/.test(name) ? ["llvm", "lld", "clang", "bolt"] : [];
}
