import { mapValues } from "es-toolkit";
import { found } from "@/lib/errors";
import * as fault from "./faults";
import type { Break, Change, Push } from "./types";

const edit = (subject: string, file: string, from: string, to: string): Change => ({
  subject,
  edits: [{ file, from, to }],
});
const comment = (subject: string, file: string, above: string, text: string): Change =>
  edit(subject, file, above, `/// ${text}\n${above}`);
const note = (subject: string, page: string, line: string): Change => ({
  subject: `[docs] ${subject}`,
  edits: [{ file: `docs/${page}.md`, to: `- ${line}\n` }],
});

const FOLD = "lib/Transforms/ConstantFold.cpp";
const PARSER = "lib/IR/Parser.cpp";
const REGALLOC = "lib/CodeGen/RegAlloc.cpp";
const DRIVER = "tools/toy-opt/toy-opt.cpp";
const foldCase = (name: string, op: string, result: string): Change =>
  edit(
    `[ConstantFold] Fold ${name}`,
    FOLD,
    "  default:",
    `  case ${op}:\n    Result = ${result};\n    return true;\n  default:`,
  );

/** The release bot builds each commit. The assertions and sanitizer bots build each push. */
export const PUSHES: Push[] = [
  { changes: [note("Describe cse", "Passes", "`cse` computes each value once.")], slow: true },
  { changes: [foldCase("subtraction", "Sub", "(unsigned long)Left - Right")], busy: "then rebuilt" },
  {
    changes: [
      edit("[Parser] Accept longer lines", PARSER, "Line[128]", "Line[256]"),
      fault.hexadecimal,
      note("Mention subtraction", "ReleaseNotes", "Subtraction is folded."),
    ],
  },
  { changes: [fault.hexadecimalFix], slow: true },
  {
    changes: [
      edit("[RegAlloc] Use twelve registers", REGALLOC, "NumRegisters = 8", "NumRegisters = 12"),
      fault.commutative,
      edit("[toy-opt] Shorten the usage line", DRIVER, "NAME[,NAME]", "NAMES"),
    ],
    slow: true,
  },
  {
    changes: [
      fault.commutativeFollowUp1,
      fault.shortTable,
      edit("[Parser] Say which file could not be read", PARSER, '"cannot open"', '"cannot open the input file"'),
    ],
  },
  { changes: [fault.commutativeFollowUp2], busy: "once" },
  { changes: [fault.missingReturn, note("Describe dead-code", "Passes", "`dead-code` erases unused values.")] },
  { changes: [fault.missingReturnFix] },
  { changes: [fault.commutativeRevert], slow: true },
  { changes: [fault.shortTableFix], loseWorker: "asserts" },
  { changes: [fault.commutativeReland], busy: "once", slow: true },
  {
    changes: [
      foldCase("left shifts", "Shl", "(unsigned long)Left << (Right & 63)"),
      edit("[Parser] Read hexadecimal constants", PARSER, "atol(Words[0])", "strtol(Words[0], nullptr, 0)"),
      fault.tableOrder,
      edit("[RegAlloc] Use sixteen registers", REGALLOC, "NumRegisters = 12", "NumRegisters = 16"),
    ],
    unlucky: ["asserts"],
  },
  {
    changes: [
      edit("[IR] Use a larger multiplier in Function::hash", "lib/IR/Function.cpp", "Hash * 31", "Hash * 131"),
      fault.unreportedChange,
      edit(
        "[DeadCode] Spell out the test for uses. NFC",
        "lib/Transforms/DeadCode.cpp",
        "!F.countUses(Position)",
        "F.countUses(Position) == 0",
      ),
    ],
    unlucky: ["sanitizer"],
  },
  {
    changes: [
      comment(
        "[Verifier] Document verifyOperands. NFC",
        "lib/IR/Verifier.cpp",
        "static void verifyOperands",
        "Operands must be live.",
      ),
      fault.signedProduct,
      note("Mention hexadecimal constants", "ReleaseNotes", "Constants may be hexadecimal."),
    ],
    unlucky: ["asserts", "sanitizer"],
    slow: true,
  },
  {
    changes: [
      fault.divisionShift,
      comment("[Parser] Document findValue. NFC", PARSER, "static int findValue", "Gives a position."),
    ],
  },
  { changes: [fault.divisionShiftFollowUp], unlucky: ["asserts"] },
  {
    changes: [note("Describe regalloc", "Passes", "`regalloc` prints each value's register.")],
    unlucky: ["asserts", "sanitizer"],
    slow: true,
  },
];

export const FLAKY_TEST = "Toy :: Support/time-limit.toy";

export const BREAKS = {
  mismatch: {
    kind: "filecheck",
    tests: ["Toy :: IR/round-trip.toy", "Toy :: Transforms/ConstantFold/mul.toy"],
    builders: ["asserts", "sanitizer", "release"],
    culprit: "hexadecimal",
    followUps: [],
    ending: { as: "fixed", by: "hexadecimalFix" },
  },
  assertion: {
    kind: "assertion",
    tests: ["Toy :: Transforms/CSE/basic.toy"],
    builders: ["asserts", "sanitizer", "slow"],
    culprit: "commutative",
    followUps: ["commutativeFollowUp1", "commutativeFollowUp2"],
    ending: { as: "reverted", by: "commutativeRevert" },
  },
  /** It lands while the sanitizer bot is red already. */
  heapOverflow: {
    kind: "asan",
    tests: ["Toy :: CodeGen/RegAlloc/reuse.toy"],
    builders: ["sanitizer"],
    culprit: "shortTable",
    followUps: [],
    ending: { as: "fixed", by: "shortTableFix" },
  },
  /** It masks the assertion and the heap overflow for a push. */
  compileError: {
    kind: "compile-error",
    tests: [],
    builders: ["asserts", "sanitizer", "release"],
    culprit: "missingReturn",
    followUps: [],
    ending: { as: "fixed", by: "missingReturnFix" },
  },
  intermittent: {
    kind: "filecheck",
    tests: ["Toy :: Analysis/Statistics/order.toy"],
    builders: ["asserts", "sanitizer"],
    culprit: "tableOrder",
    followUps: [],
    intermittent: true,
  },
  /** Ten commits in one build, of which two change the pass: it deserves a bisection. */
  collapsed: {
    kind: "fatal-error",
    tests: ["Toy :: Transforms/DeadCode/unused.toy"],
    builders: ["slow"],
    culprit: "unreportedChange",
    followUps: [],
  },
  undefinedBehaviour: {
    kind: "ubsan",
    tests: ["Toy :: Transforms/ConstantFold/wrap.toy"],
    builders: ["sanitizer"],
    culprit: "signedProduct",
    followUps: [],
  },
  /** It deserves a revert, and is all that keeps the release bot red. */
  miscompile: {
    kind: "filecheck",
    tests: ["Toy :: Transforms/StrengthReduce/signed-div.toy"],
    builders: ["asserts", "sanitizer", "release", "slow"],
    culprit: "divisionShift",
    followUps: ["divisionShiftFollowUp"],
  },
} satisfies Record<string, Break>;

export type BreakName = keyof typeof BREAKS;
export type Truth = Record<BreakName, Break>;

const CHANGES = PUSHES.flatMap(({ changes }) => changes);

/** The scripted breaks by hash. `hashes` is the history, oldest first: the import, then each change. */
export function truthOf(hashes: string[]): Truth {
  const hashOf = (id: string): string => found(hashes[CHANGES.findIndex((change) => change.id === id) + 1], id);
  return mapValues(BREAKS, (scripted: Break) => ({
    ...scripted,
    culprit: hashOf(scripted.culprit),
    followUps: scripted.followUps.map(hashOf),
    ending: scripted.ending && { ...scripted.ending, by: hashOf(scripted.ending.by) },
  }));
}
