#include "toy/IR.h"
#include "toy/Support.h"

using namespace toy;

static void verifyOperands(const Function &F, const Instruction &I) {
  for (int K = 0; K < I.getNumOperands(); ++K)
    if (F.Body[I.getOperand(K)].Erased)
      report_fatal_error("use of an erased value", I.Name);
}

void toy::verify(const Function &F) {
  for (int Position = 0; Position < F.Size; ++Position)
    if (!F.Body[Position].Erased)
      verifyOperands(F, F.Body[Position]);
}
