//===- Identity.cpp - Objects that a function must not return -------------===//

#include "lower/Identity.h"

#include "lower/Moves.h"

using namespace clang;

namespace decoro {
namespace {

/// Each copy of a lambda's text has a type of its own.
bool hasLambda(const Stmt *statement) {
  return statement &&
         (isa<LambdaExpr>(statement) || llvm::any_of(statement->children(), hasLambda));
}

} // namespace

bool mustNotBeReturned(ArrayRef<Use> uses, const Context &context) {
  const auto isNewObject = [](const Use &use) {
    return use.core->isPRValue() && use.core->getType()->isRecordType() &&
           llvm::none_of(use.wrappers, llvm::IsaPred<CXXConstructExpr, CallExpr>) &&
           !hasLambda(use.core);
  };
  // What a call gives has been returned once already.
  const auto mayKnowItsPlace = [&](const Use &use) {
    const Expr *core = unparenthesized(use.core);
    const QualType type = core->getType();
    return !isa<CallExpr>(core) && !isSuspension(core) && !isPassedByAddress(type) &&
           !context.judge.allowsShortcut(
               [type](Evidence &read) { return isMoveUnobservable(type, read); });
  };
  // nvcc would want to move the operand of a new-expression.
  return !context.ast.getLangOpts().CUDA && llvm::all_of(uses, isNewObject) &&
         llvm::any_of(uses, mayKnowItsPlace);
}

} // namespace decoro
