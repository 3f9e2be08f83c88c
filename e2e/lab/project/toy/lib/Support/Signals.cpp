#include "toy/Support.h"
#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *toy::RunningPass;
static char **Arguments;

static void SignalHandler(int Signal) {
  signal(Signal, SIG_DFL);
  fputs("Stack dump:\n0.\tProgram arguments:", stderr);
  for (char **Argument = Arguments; *Argument; ++Argument)
    fprintf(stderr, " %s", *Argument);
  fprintf(stderr, "\n1.\tRunning pass \"%s\" on function \"main\"\n", toy::RunningPass);

  void *Frames[32];
  int Depth = backtrace(Frames, 32);
  for (int I = 0; I < Depth; ++I) {
    Dl_info Info;
    if (!dladdr(Frames[I], &Info))
      continue;
    long Offset = (char *)Frames[I] - (char *)Info.dli_fbase - 1;
    char Command[1024], Name[512] = "", Place[512] = "";
    FILE *Symbolizer = nullptr;
    snprintf(Command, sizeof Command, "llvm-symbolizer --no-inlines -e '%s' %#lx", Info.dli_fname, Offset);
    if (!strcmp(Info.dli_fname, Arguments[0]) && (Symbolizer = popen(Command, "r"))) {
      fscanf(Symbolizer, "%511[^\n] %511[^\n]", Name, Place);
      pclose(Symbolizer);
    }
    if (*Place != '/')
      snprintf(Place, sizeof Place, "(%s+%#lx)", Info.dli_fname, Offset);
    const char *Symbol = *Name ? Name : Info.dli_sname ? Info.dli_sname : "";
    fprintf(stderr, "#%d 0x%016lx %s%s%s\n", I, (long)Frames[I], Symbol, *Symbol ? " " : "", Place);
  }
}

void toy::printStackOnAbort(char **Argv) {
  Arguments = Argv;
  signal(SIGABRT, SignalHandler);
}

void toy::report_fatal_error(const char *Reason, const char *Detail) {
  fprintf(stderr, "LLVM ERROR: %s: %s\n", Reason, Detail);
  abort();
}
