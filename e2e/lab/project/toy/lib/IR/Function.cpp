#include "toy/IR.h"

using namespace toy;

const char *const toy::OpcodeNames[] = {"arg", "const", "add", "sub", "mul", "div", "shl", "shr", "ret"};

int Function::countUses(int Position) const {
  int Uses = 0;
  for (int I = 0; I < Size; ++I)
    for (int K = 0; !Body[I].Erased && K < Body[I].getNumOperands(); ++K)
      Uses += Body[I].getOperand(K) == Position;
  return Uses;
}

void Function::replaceUses(int From, int To) {
  for (int I = 0; I < Size; ++I)
    for (int K = 0; K < Body[I].getNumOperands(); ++K)
      if (Body[I].Operands[K] == From)
        Body[I].Operands[K] = To;
}

unsigned long Function::hash() const {
  unsigned long Hash = 0;
  for (int I = 0; I < Size; ++I)
    Hash = Hash * 31 + Body[I].Op * 2 + Body[I].Erased;
  return Hash;
}
