//===- Constants.h - Initialisers that give the same value every time -----===//
#ifndef DECORO_ANALYSIS_CONSTANTS_H
#define DECORO_ANALYSIS_CONSTANTS_H

#include "clang/AST/Expr.h"
#include "llvm/ADT/SetVector.h"

namespace decoro {

/// Whether it names only constants and calls nothing. It may be value-dependent, and then
/// only the next compiler can tell whether `T::value` is a constant.
bool looksConstant(const clang::Stmt *statement);

/// Whether an object of the type can change even if it is a constant.
bool hasMutableParts(clang::QualType type);

using Parameters = llvm::SmallSetVector<const clang::ParmVarDecl *, 2>;

/// Whether `init` is a list of constants and scalar parameters. Adds the parameters to `sources`.
bool isPlainList(const clang::Expr &init, const clang::ASTContext &context, Parameters &sources);

/// The same, with no parameters.
bool isConstantList(const clang::Expr &init, const clang::ASTContext &context);

} // namespace decoro

#endif
