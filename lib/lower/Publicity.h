//===- Publicity.h - What a coroutine tells its callers -------------------===//
#ifndef DECORO_LOWER_PUBLICITY_H
#define DECORO_LOWER_PUBLICITY_H

#include "lower/Context.h"

namespace decoro {

/// Fills in the machine's own address, and what is needed to measure it. `result` and `parameters`
/// are the types in its signature.
void publish(Context &context, const Code &result, const Code &parameters);

/// Marks the machines whose sizes the unit asks for. Where a build may have no heap, also finds
/// each place that names a coroutine.
void findUsers(llvm::MutableArrayRef<Machine> machines, const Callees &callees, clang::Sema &sema,
               const Source &source);

} // namespace decoro

#endif
