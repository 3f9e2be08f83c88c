/** Which parts of LLVM bear on which tests and messages. */
import type { Place } from "./layout";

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
