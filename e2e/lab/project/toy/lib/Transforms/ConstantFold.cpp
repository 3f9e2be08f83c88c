#include "toy/Passes.h"

using namespace toy;

static bool evaluate(Opcode Op, long Left, long Right, long &Result) {
  switch (Op) {
  case Add:
    Result = (unsigned long)Left + Right;
    return true;
  case Mul:
    Result = (unsigned long)Left * Right;
    return true;
  default:
    return false;
  }
}

bool toy::foldConstants(Function &F) {
  bool Changed = false;
  for (int Position = 0; Position < F.Size; ++Position) {
    Instruction &I = F.Body[Position];
    if (I.getNumOperands() != 2)
      continue;
    const Instruction &Left = F.Body[I.getOperand(0)], &Right = F.Body[I.getOperand(1)];
    if (Left.Op == Const && Right.Op == Const && evaluate(I.Op, Left.Value, Right.Value, I.Value)) {
      I.Op = Const;
      Changed = true;
    }
  }
  return Changed;
}
