#pragma once
#include <assert.h>

namespace toy {

enum Opcode { Arg, Const, Add, Sub, Mul, Div, Shl, Shr, Ret, NumOpcodes };
extern const char *const OpcodeNames[NumOpcodes];

struct Instruction {
  Opcode Op;
  int Operands[2];
  long Value;
  bool Erased;
  char Name[16];

  int getNumOperands() const { return Op == Ret ? 1 : Op >= Add ? 2 : 0; }
  int getOperand(int Index) const {
    assert(Index < getNumOperands() && "operand index out of range");
    return Operands[Index];
  }
};

/// Straight-line code. An operand is the position of an earlier instruction.
struct Function {
  Instruction Body[64];
  int Size;

  int countUses(int Position) const;
  void replaceUses(int From, int To);
  unsigned long hash() const;
};

void parse(const char *Path, Function &F);
void print(const Function &F);
void verify(const Function &F);

} // namespace toy
