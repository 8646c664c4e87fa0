//===- Lower.h - From coroutines to machines ------------------------------===//
#ifndef DECORO_LOWER_LOWER_H
#define DECORO_LOWER_LOWER_H

#include "find/Coroutines.h"
#include "machine/Machine.h"

#include "llvm/ADT/ArrayRef.h"

namespace clang {
class Sema;
} // namespace clang

namespace decoro {

/// One machine for each coroutine, in the same order. If any is refused, Sema's diagnostics have
/// the error, and the machines are not to be used.
std::vector<Machine> lower(llvm::ArrayRef<Coroutine> coroutines, clang::Sema &sema,
                           const Source &source, const Options &options);

} // namespace decoro

#endif
