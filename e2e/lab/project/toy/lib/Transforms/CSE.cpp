#include "toy/Passes.h"

using namespace toy;

static bool computeSameValue(const Instruction &A, const Instruction &B) {
  if (A.Op != B.Op)
    return false;
  if (!A.getNumOperands())
    return A.Value == B.Value;
  return A.Operands[0] == B.Operands[0] && A.Operands[1] == B.Operands[1];
}

bool toy::eliminateCommonSubexpressions(Function &F) {
  bool Changed = false;
  for (int Later = 0; Later < F.Size; ++Later)
    for (int Earlier = 0; Earlier < Later && !F.Body[Later].Erased; ++Earlier)
      if (!F.Body[Earlier].Erased && computeSameValue(F.Body[Earlier], F.Body[Later])) {
        F.replaceUses(Later, Earlier);
        F.Body[Later].Erased = Changed = true;
      }
  return Changed;
}
