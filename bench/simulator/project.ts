import { capitalize } from "es-toolkit";
import type { Dice } from "./dice";

export type Project = "llvm" | "clang" | "lld" | "mlir" | "flang" | "lldb";

export interface Component {
  project: Project;
  name: string;
  sourceFolder: string;
  testFolder: string;
  /** The names of its classes, one to a file. */
  classes: string[];
}

export interface Test {
  component: Component;
  /** As lit names it. */
  name: string;
  path: string;
}

export const TOOLS: Record<Project, { suite: string; tool: string; extension: string }> = {
  llvm: { suite: "LLVM", tool: "opt", extension: "ll" },
  clang: { suite: "Clang", tool: "clang", extension: "cpp" },
  lld: { suite: "lld", tool: "ld.lld", extension: "s" },
  mlir: { suite: "MLIR", tool: "mlir-opt", extension: "mlir" },
  flang: { suite: "Flang", tool: "flang", extension: "f90" },
  lldb: { suite: "lldb-shell", tool: "lldb", extension: "test" },
};

const WORDS = `address alias align array atomic block branch bundle call cast chain class clone combine constant cost
  debug decl demand domain edge extend field float fold frame gather global guard hoist index inline label lambda lane
  layout legal lifetime literal load loop lower macro mask memory merge module narrow offset operand pack pointer range
  reduce region register scalar scope section select shift shuffle sink slot spill split stack store stride switch symbol
  table template thunk tile unroll vector widen`.split(/\s+/);

/** Source folder and test folder, busiest first. */
const LAYOUT: [Project, string, string][] = [
  ["llvm", "Target/AMDGPU", "CodeGen/AMDGPU"],
  ["clang", "Sema", "SemaCXX"],
  ["llvm", "Target/RISCV", "CodeGen/RISCV"],
  ["llvm", "Transforms/Vectorize", "Transforms/LoopVectorize"],
  ["mlir", "Dialect/Linalg", "Dialect/Linalg"],
  ["llvm", "Target/X86", "CodeGen/X86"],
  ["clang", "CodeGen", "CodeGenCXX"],
  ["llvm", "Target/AArch64", "CodeGen/AArch64"],
  ["lldb", "Symbol", "SymbolFile"],
  ["llvm", "Transforms/InstCombine", "Transforms/InstCombine"],
  ["flang", "Lower", "Lower"],
  ["clang", "Driver", "Driver"],
  ["llvm", "Analysis", "Analysis/ScalarEvolution"],
  ["clang", "AST", "AST"],
  ["llvm", "CodeGen/SelectionDAG", "CodeGen/Generic"],
  ["mlir", "Conversion", "Conversion"],
  ["lld", "ELF", "ELF"],
  ["llvm", "IR", "Verifier"],
  ["llvm", "Transforms/Scalar", "Transforms/GVN"],
  ["flang", "Semantics", "Semantics"],
  ["llvm", "MC", "MC/ELF"],
  ["clang", "StaticAnalyzer", "Analysis"],
  ["llvm", "Transforms/IPO", "Transforms/Inline"],
  ["mlir", "IR", "IR"],
  ["llvm", "Object", "tools/llvm-objdump"],
  ["llvm", "DebugInfo", "DebugInfo/X86"],
  ["clang", "Serialization", "Modules"],
  ["llvm", "Target/ARM", "CodeGen/ARM"],
  ["lld", "COFF", "COFF"],
  ["llvm", "Support", "Other"],
];

export const word = (dice: Dice): string => dice.pick(WORDS);
export const className = (dice: Dice): string => capitalize(word(dice)) + capitalize(word(dice));
export const functionName = (dice: Dice): string => word(dice) + className(dice);
export const sourcePath = ({ project, sourceFolder }: Component, name: string): string =>
  `${project}/lib/${sourceFolder}/${name}.cpp`;

export function createComponents(dice: Dice): Component[] {
  return LAYOUT.map(([project, sourceFolder, testFolder]) => ({
    project,
    name: sourceFolder.split("/").at(-1) ?? sourceFolder,
    sourceFolder,
    testFolder,
    classes: Array.from({ length: 30 }, () => className(dice)),
  }));
}

export function testNamed(component: Component, stem: string): Test {
  const { suite, extension } = TOOLS[component.project];
  const file = `${component.testFolder}/${stem}.${extension}`;
  return { component, name: `${suite} :: ${file}`, path: `${component.project}/test/${file}` };
}

export const anyTest = (dice: Dice, component: Component): Test => testNamed(component, `${word(dice)}-${word(dice)}`);
