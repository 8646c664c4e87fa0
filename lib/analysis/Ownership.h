//===- Ownership.h - Whether a callee's frame dies with the co_await ------===//
#ifndef DECORO_ANALYSIS_OWNERSHIP_H
#define DECORO_ANALYSIS_OWNERSHIP_H

#include "analysis/Evidence.h"

namespace decoro {

/// `suspension` awaits a call of the coroutine `callee`. Whether a temporary of it owns the
/// callee's frame from the start, keeps it, and destroys it.
bool diesWithAwait(const clang::FunctionDecl &callee, const clang::Expr *suspension,
                   Evidence &read);

/// The first call of a member function called `name` in `statement`, or null.
const clang::CXXMemberCallExpr *findMemberCall(const clang::Stmt *statement, llvm::StringRef name);

/// The definition that a call of `function` is certain to run, or null.
const clang::FunctionDecl *certainDefinitionOf(const clang::FunctionDecl *function, Evidence &read);

bool isCoroutineHandle(clang::QualType type);

} // namespace decoro

#endif
