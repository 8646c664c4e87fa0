//===- Identity.h - Objects that a function must not return ---------------===//
//
// A slot is often built from what a lambda returns. A small object with a trivial copy comes back
// in registers, though, and if it points to itself, it then points to the lambda's stack.
//
//===----------------------------------------------------------------------===//
#ifndef DECORO_ANALYSIS_IDENTITY_H
#define DECORO_ANALYSIS_IDENTITY_H

#include "analysis/Body.h"

namespace decoro {

/// Whether each use makes such an object, and a new-expression can take its text instead.
bool mustNotBeReturned(llvm::ArrayRef<Use> uses, const Body &body);

} // namespace decoro

#endif
