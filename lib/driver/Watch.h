//===- Watch.h - Build and run a program, for the trace of its coroutines ---------------------===//
#ifndef DECORO_DRIVER_WATCH_H
#define DECORO_DRIVER_WATCH_H

#include "driver/Command.h"

namespace decoro {

/// Builds `input` alone with the compiler and flags of `command`, runs it, and returns its trace.
/// The program shares decoro's standard streams. If it ends with a failure, that is only a warning.
llvm::Expected<std::string> traceOfRun(const std::string &input, const Command &command);

} // namespace decoro

#endif
