#include "toy/IR.h"
#include <stdio.h>

using namespace toy;

static void printNumber(long Value) {
  printf(" %ld", Value);
}

void toy::print(const Function &F) {
  for (int Position = 0; Position < F.Size; ++Position) {
    const Instruction &I = F.Body[Position];
    if (I.Erased)
      continue;
    printf("%s%s%s", I.Name, I.Op == Ret ? "" : " = ", OpcodeNames[I.Op]);
    if (!I.getNumOperands())
      printNumber(I.Value);
    for (int K = 0; K < I.getNumOperands(); ++K)
      printf("%s %s", K ? "," : "", F.Body[I.getOperand(K)].Name);
    puts("");
  }
}
