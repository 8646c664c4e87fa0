//===- Identity.cpp - Objects that a function must not return -------------===//

#include "analysis/Identity.h"

#include "analysis/Moves.h"

using namespace clang;

namespace decoro {
namespace {

/// Each copy of a lambda's text has a type of its own.
bool hasLambda(const Stmt *statement) {
  return statement &&
         (isa<LambdaExpr>(statement) || llvm::any_of(statement->children(), hasLambda));
}

} // namespace

bool mustNotBeReturned(ArrayRef<Use> uses, const Body &body) {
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
           !body.judge.allowsShortcut(
               [type](Evidence &read) { return isMoveUnobservable(type, read); });
  };
  // nvcc would want to move the operand of a new-expression.
  return !body.ast.getLangOpts().CUDA && llvm::all_of(uses, isNewObject) &&
         llvm::any_of(uses, mayKnowItsPlace);
}

} // namespace decoro
