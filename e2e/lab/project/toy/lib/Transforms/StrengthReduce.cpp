#include "toy/Passes.h"

using namespace toy;

static bool isPowerOfTwo(long Value) { return Value > 0 && !(Value & (Value - 1)); }

static bool turnIntoShift(Instruction &I, Instruction &Amount) {
  if (I.Op != Mul || !isPowerOfTwo(Amount.Value))
    return false;
  I.Op = Shl;
  Amount.Value = __builtin_ctzl(Amount.Value);
  return true;
}

bool toy::reduceStrength(Function &F) {
  bool Changed = false;
  for (int Position = 0; Position < F.Size; ++Position) {
    Instruction &I = F.Body[Position];
    if (I.getNumOperands() == 2 && F.Body[I.getOperand(1)].Op == Const && F.countUses(I.getOperand(1)) == 1)
      Changed |= turnIntoShift(I, F.Body[I.getOperand(1)]);
  }
  return Changed;
}
