import type { Change, Edit } from "./types";

const undo = (...changes: Change[]): Edit[] =>
  changes
    .flatMap(({ edits }) => edits)
    .reverse()
    .map(({ file, from = "", to }) => ({ file, from: to, to: from }));

export const hexadecimal: Change = {
  id: "hexadecimal",
  subject: "[IR] Print large constants in hexadecimal",
  body: "Masks and page sizes are easier to read that way.",
  edits: [
    {
      file: "lib/IR/Printer.cpp",
      from: 'printf(" %ld", Value);',
      to: 'printf(Value > 4095 ? " %#lx" : " %ld", Value);',
    },
  ],
};

export const hexadecimalFix: Change = {
  id: "hexadecimalFix",
  subject: "[IR] Fix tests after {#hexadecimal}",
  edits: [
    { file: "test/IR/round-trip.toy", from: "CHECK: %page = const 65536", to: "CHECK: %page = const 0x10000" },
    { file: "test/Transforms/ConstantFold/mul.toy", from: "const 65536", to: "const 0x10000" },
  ],
};

const CSE = "lib/Transforms/CSE.cpp";
const SAME_VALUE = "  if (!A.getNumOperands())\n";
const SWAPPED = "A.getOperand(1) == B.getOperand(0) && A.getOperand(0) == B.getOperand(1))\n    return true;\n";

export const commutative: Change = {
  id: "commutative",
  subject: "[CSE] Match operations with swapped operands",
  body: "a + b and b + a now become one value.",
  edits: [{ file: CSE, from: SAME_VALUE, to: `  if (${SWAPPED}${SAME_VALUE}` }],
};

export const commutativeFollowUp1: Change = {
  id: "commutativeFollowUp1",
  subject: "[CSE] Try to fix the bots after {#commutative}",
  body: "A return has only one operand.",
  edits: [{ file: CSE, from: "if (A.getOperand(1)", to: "if (A.Op != Ret && A.getOperand(1)" }],
};

export const commutativeFollowUp2: Change = {
  id: "commutativeFollowUp2",
  subject: "[CSE] Do not swap the operands of a constant",
  body: "Follow-up to {commutative}.",
  edits: [{ file: CSE, from: "A.Op != Ret &&", to: "A.Op != Ret && A.Op != Const &&" }],
};

export const commutativeRevert: Change = {
  id: "commutativeRevert",
  subject: 'Revert "[CSE] Match operations with swapped operands ({#commutative})"',
  body: [
    "It still asserts on the bots.\n",
    "This reverts commit {commutativeFollowUp2}.",
    "This reverts commit {commutativeFollowUp1}.",
    "This reverts commit {commutative}.",
  ].join("\n"),
  edits: undo(commutative, commutativeFollowUp1, commutativeFollowUp2),
};

export const commutativeReland: Change = {
  id: "commutativeReland",
  subject: 'Reland "[CSE] Match operations with swapped operands ({#commutative})"',
  body: "Only additions and multiplications are swapped now.\n\nThis relands {commutative}.",
  edits: [{ file: CSE, from: SAME_VALUE, to: `  if ((A.Op == Add || A.Op == Mul) && ${SWAPPED}${SAME_VALUE}` }],
};

export const shortTable: Change = {
  id: "shortTable",
  subject: "[RegAlloc] Keep no live range for the return",
  body: "It defines no value.",
  edits: [{ file: "lib/CodeGen/RegAlloc.cpp", from: "new int[F.Size]", to: "new int[F.Size - 1]" }],
};

export const shortTableFix: Change = {
  id: "shortTableFix",
  subject: "[RegAlloc] Fix a heap overflow from {#shortTable}",
  edits: [
    {
      file: "lib/CodeGen/RegAlloc.cpp",
      from: "    LastUse[Position] = Position;",
      to: "    if (F.Body[Position].Op != Ret)\n      LastUse[Position] = Position;",
    },
  ],
};

export const missingReturn: Change = {
  id: "missingReturn",
  subject: "[Verifier] Reject a function that does not return",
  edits: [
    {
      file: "lib/IR/Verifier.cpp",
      from: "void toy::verify(const Function &F) {\n",
      to: 'void toy::verify(const Function &F) {\n  if (F.back().Op != Ret)\n    report_fatal_error("no return", "main");\n',
    },
  ],
};

export const missingReturnFix: Change = {
  id: "missingReturnFix",
  subject: "[Verifier] Fix the build after {#missingReturn}",
  edits: [{ file: "lib/IR/Verifier.cpp", from: "F.back()", to: "F.Body[F.Size - 1]" }],
};

export const tableOrder: Change = {
  id: "tableOrder",
  subject: "[Statistics] Walk the buckets directly",
  body: "This saves a look-up for each opcode.",
  edits: [
    {
      file: "lib/Analysis/Statistics.cpp",
      from: "(int Op = 0; Op < NumOpcodes; ++Op)\n    if (auto &Bucket = Buckets[bucketOf(Op)]; Bucket.Count)",
      to: "(auto &Bucket : Buckets)\n    if (Bucket.Count)",
    },
  ],
};

export const unreportedChange: Change = {
  id: "unreportedChange",
  subject: "[DeadCode] Erase values without a branch",
  edits: [
    {
      file: "lib/Transforms/DeadCode.cpp",
      from: "    if (isDead(F, Position))\n      F.Body[Position].Erased = Changed = true;",
      to: "    F.Body[Position].Erased |= isDead(F, Position);",
    },
  ],
};

export const signedProduct: Change = {
  id: "signedProduct",
  subject: "[ConstantFold] Drop a needless cast",
  edits: [{ file: "lib/Transforms/ConstantFold.cpp", from: "(unsigned long)Left * Right", to: "Left * Right" }],
};

export const divisionShift: Change = {
  id: "divisionShift",
  subject: "[StrengthReduce] Turn division by a power of two into a shift",
  edits: [
    { file: "lib/Transforms/StrengthReduce.cpp", from: "I.Op != Mul", to: "(I.Op != Mul && I.Op != Div)" },
    { file: "lib/Transforms/StrengthReduce.cpp", from: "I.Op = Shl;", to: "I.Op = I.Op == Mul ? Shl : Shr;" },
  ],
};

export const divisionShiftFollowUp: Change = {
  id: "divisionShiftFollowUp",
  subject: "[StrengthReduce] Try to fix signed-div.toy after {#divisionShift}",
  body: "Leave division by two alone.",
  edits: [
    { file: "lib/Transforms/StrengthReduce.cpp", from: "I.Op != Div)", to: "(I.Op != Div || Amount.Value == 2))" },
  ],
};
