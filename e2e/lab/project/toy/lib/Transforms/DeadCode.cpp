#include "toy/Passes.h"

using namespace toy;

static bool isDead(const Function &F, int Position) {
  const Instruction &I = F.Body[Position];
  return !I.Erased && I.Op != Ret && !F.countUses(Position);
}

bool toy::eliminateDeadCode(Function &F) {
  bool Changed = false;
  for (int Position = F.Size - 1; Position >= 0; --Position)
    if (isDead(F, Position))
      F.Body[Position].Erased = Changed = true;
  return Changed;
}
