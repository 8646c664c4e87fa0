//===- Print.h - A machine as text, for those who work on decoro ----------===//
#ifndef DECORO_MACHINE_PRINT_H
#define DECORO_MACHINE_PRINT_H

#include "machine/Machine.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace decoro {

/// Its slots, and then its steps, one to a line. `textOf` gives the text of some code.
std::string print(const Machine &coroutine, llvm::function_ref<std::string(const Code &)> textOf);

} // namespace decoro

#endif
