#pragma once
#include "toy/IR.h"

// Each pass returns whether it changed the function.
namespace toy {
bool foldConstants(Function &F);
bool eliminateCommonSubexpressions(Function &F);
bool eliminateDeadCode(Function &F);
bool reduceStrength(Function &F);
bool allocateRegisters(Function &F);
bool printStatistics(Function &F);
} // namespace toy
