//===- Lifetimes.h - Warnings of objects that die before a coroutine is done with them --------===//
//
// Each warning needs every step of the mistake to be visible. What the code does not show, such as
// what an unknown function does with a task, is taken to be right.
//
//===------------------------------------------------------------------------------------------===//
#ifndef DECORO_WARN_LIFETIMES_H
#define DECORO_WARN_LIFETIMES_H

#include "find/Coroutines.h"
#include "source/Options.h"

#include "llvm/ADT/ArrayRef.h"

namespace decoro {

void warnOfLifetimes(clang::ASTContext &ast, llvm::ArrayRef<Coroutine> coroutines,
                     const Options &options);

} // namespace decoro

#endif
