#include "toy/Passes.h"
#include <stdio.h>
#include <stdlib.h>

using namespace toy;

/// Builds with assertions vary the seed, to expose code that depends on a table's order.
static int bucketOf(int Op) {
#ifndef NDEBUG
  if (const char *Seed = getenv("TOY_HASH_SEED"))
    return (Op + 7 * atoi(Seed)) % NumOpcodes;
#endif
  return Op;
}

bool toy::printStatistics(Function &F) {
  struct {
    int Op, Count;
  } Buckets[NumOpcodes] = {};
  for (int Position = 0; Position < F.Size; ++Position) {
    auto &Bucket = Buckets[bucketOf(F.Body[Position].Op)];
    Bucket = {F.Body[Position].Op, Bucket.Count + 1};
  }
  for (int Op = 0; Op < NumOpcodes; ++Op)
    if (auto &Bucket = Buckets[bucketOf(Op)]; Bucket.Count)
      printf("; %d x %s\n", Bucket.Count, OpcodeNames[Bucket.Op]);
  return false;
}
