#include "toy/Passes.h"
#include <stdio.h>

using namespace toy;

static const int NumRegisters = 8;

static int *computeLastUses(const Function &F) {
  int *LastUse = new int[F.Size];
  for (int Position = 0; Position < F.Size; ++Position) {
    LastUse[Position] = Position;
    for (int K = 0; K < F.Body[Position].getNumOperands(); ++K)
      LastUse[F.Body[Position].getOperand(K)] = Position;
  }
  return LastUse;
}

bool toy::allocateRegisters(Function &F) {
  int *LastUse = computeLastUses(F);
  int BusyUntil[NumRegisters] = {};
  for (int Position = 0; F.Body[Position].Op != Ret; ++Position) {
    int Register = 0;
    while (BusyUntil[Register] > Position)
      ++Register;
    BusyUntil[Register] = LastUse[Position];
    printf("; %s is in r%d\n", F.Body[Position].Name, Register);
  }
  delete[] LastUse;
  return false;
}
