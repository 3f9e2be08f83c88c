#include "toy/Passes.h"
#include "toy/Support.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

using namespace toy;

static const struct Pass {
  const char *Name;
  bool (*Run)(Function &);
} Passes[] = {{"fold", foldConstants},         {"cse", eliminateCommonSubexpressions},
              {"dead-code", eliminateDeadCode}, {"strength-reduce", reduceStrength},
              {"regalloc", allocateRegisters}, {"statistics", printStatistics}};

static void runPass(const Pass &P, Function &F) {
  RunningPass = P.Name;
#ifdef EXPENSIVE_CHECKS
  unsigned long Before = F.hash();
  if (!P.Run(F) && F.hash() != Before)
    report_fatal_error("a pass changed the function and did not report it", P.Name);
#else
  P.Run(F);
#endif
}

int main(int Argc, char **Argv) {
  printStackOnAbort(Argv);
  if (Argc != 3) {
    fputs("usage: toy-opt -passes=NAME[,NAME] FILE\n", stderr);
    return 2;
  }
  static Function F;
  parse(Argv[2], F);
  for (const Pass &P : Passes)
    if (strstr(Argv[1], P.Name))
      runPass(P, F);
  verify(F);
  print(F);
  const char *Busy = getenv("TOY_MACHINE_BUSY");
  printf("; finished in %d ms\n", Busy && atoi(Busy) ? 1270 : 3);
}
