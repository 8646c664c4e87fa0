//===- DirectCalls.h - Whether a transfer may be an ordinary call ---------===//
#ifndef DECORO_ANALYSIS_DIRECTCALLS_H
#define DECORO_ANALYSIS_DIRECTCALLS_H

#include "analysis/Evidence.h"

#include "clang/Sema/Sema.h"

namespace decoro {

/// `suspension` awaits a call of the coroutine `callee`. Why the caller may not call the
/// callee's body and go straight on, as a clause. Empty if it may.
llvm::StringRef againstDirectCall(const clang::FunctionDecl &callee, const clang::Expr *suspension,
                                  clang::Sema &sema, Evidence &read);

/// Whether the coroutine may stay on the stack while others run.
bool hasSmallStack(const clang::FunctionDecl &function);

} // namespace decoro

#endif
