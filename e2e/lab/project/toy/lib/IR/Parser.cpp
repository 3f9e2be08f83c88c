#include "toy/IR.h"
#include "toy/Support.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

using namespace toy;

static int findValue(const Function &F, const char *Name) {
  for (int I = 0; I < F.Size; ++I)
    if (!strcmp(F.Body[I].Name, Name))
      return I;
  report_fatal_error("unknown value", Name);
}

static Opcode findOpcode(const char *Name) {
  for (int Op = 0; Op < NumOpcodes; ++Op)
    if (!strcmp(OpcodeNames[Op], Name))
      return Opcode(Op);
  report_fatal_error("unknown opcode", Name);
}

void toy::parse(const char *Path, Function &F) {
  FILE *File = fopen(Path, "r");
  if (!File)
    report_fatal_error("cannot open", Path);
  char Line[128];
  while (fgets(Line, sizeof Line, File)) {
    Instruction I = {};
    char Op[16] = "ret", Words[2][24];
    if (sscanf(Line, "ret %23s", Words[0]) != 1 &&
        sscanf(Line, "%15[%a-z0-9] = %15s %23[^,\n], %23s", I.Name, Op, Words[0], Words[1]) < 3)
      continue;
    I.Op = findOpcode(Op);
    I.Value = atol(Words[0]);
    for (int K = 0; K < I.getNumOperands(); ++K)
      I.Operands[K] = findValue(F, Words[K]);
    F.Body[F.Size++] = I;
  }
  fclose(File);
}
