//===- Constants.cpp - Initialisers that give the same value every time ---===//

#include "lower/Constants.h"

#include "lower/Syntax.h"

using namespace clang;

namespace decoro {

bool looksConstant(const Stmt *statement) {
  if (isa<UnaryExprOrTypeTraitExpr>(statement))
    return true;
  if (const auto *name = dyn_cast<DeclRefExpr>(statement)) {
    const auto *variable = dyn_cast<VarDecl>(name->getDecl());
    return !variable || (variable->getType().isConstQualified() && variable->getInit() &&
                         !isa<ParmVarDecl>(variable) && looksConstant(variable->getInit()));
  }
  return !isa<CallExpr, CXXThisExpr, LambdaExpr>(statement) && !isSuspension(statement) &&
         llvm::all_of(statement->children(),
                      [](const Stmt *child) { return !child || looksConstant(child); });
}

bool isPlainList(const Expr &init, const ASTContext &context, Parameters &sources) {
  if (const auto *list = dyn_cast<InitListExpr>(&init)) {
    const auto isPlain = [&](const Expr *each) { return isPlainList(*each, context, sources); };
    return llvm::all_of(list->inits(), isPlain) &&
           (!list->hasArrayFiller() || isPlain(list->getArrayFiller()));
  }
  if (isa<ImplicitValueInitExpr, StringLiteral>(init))
    return true;
  if (!init.getType()->isScalarType() || !init.isPRValue() || isa<CXXDefaultInitExpr>(init))
    return false;
  const auto *name = dyn_cast<DeclRefExpr>(init.IgnoreParenImpCasts());
  const auto *parameter = name ? dyn_cast<ParmVarDecl>(name->getDecl()) : nullptr;
  if (!parameter || !parameter->getType()->isScalarType())
    return looksConstant(&init) && init.isCXX11ConstantExpr(context);
  sources.insert(parameter);
  return true;
}

bool isConstantList(const Expr &init, const ASTContext &context) {
  Parameters sources;
  return isPlainList(init, context, sources) && sources.empty();
}

} // namespace decoro
