#pragma once

namespace toy {
extern const char *RunningPass;
void printStackOnAbort(char **Argv);
[[noreturn]] void report_fatal_error(const char *Reason, const char *Detail);
} // namespace toy
