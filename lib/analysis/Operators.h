//===- Operators.h - What the operators of a template turn out to be ------===//
#ifndef DECORO_ANALYSIS_OPERATORS_H
#define DECORO_ANALYSIS_OPERATORS_H

#include "analysis/Body.h"

namespace decoro {

/// In a template, an operator looks like a call wherever an overload of it is visible.
bool isBuiltIn(const clang::Expr &written, const Body &body);
void refuseMixedOperator(const Body &body, TokenRange where, const clang::FunctionDecl *instance);

/// One of the operators that a fold expands to, and its operand that holds the operators below.
struct Link {
  const clang::Expr *applied;
  Operand inner;
  bool innerIsLink;
  const clang::FunctionDecl *instance;
};

llvm::SmallVector<Link> linksOf(const clang::CXXFoldExpr &written, const Body &body);
bool isOverloaded(const Link &link);
/// Whether nothing shows when the operator runs, or when its result dies.
bool isQuiet(const Link &link);

/// Whether `core` is a fold, one of whose operators takes another's result as a temporary.
bool foldMakesTemporaries(const clang::Expr *core, const Body &body);
/// Whether an empty pack leaves the fold as its first operand, a prvalue that must stay one.
bool leavesSeedAlone(const clang::CXXFoldExpr &written, const Body &body);

} // namespace decoro

#endif
