//===- Constants.cpp - Initialisers that give the same value every time ---===//

#include "analysis/Constants.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"

using namespace clang;

namespace decoro {

namespace {

/// How many constants are followed to their initialisers, which may name the constant itself.
constexpr unsigned constantLimit = 16;

bool looksConstant(const Stmt *statement, unsigned depth) {
  if (isa<UnaryExprOrTypeTraitExpr, SizeOfPackExpr, CXXNoexceptExpr, TypeTraitExpr, OffsetOfExpr,
          ConceptSpecializationExpr, SubstNonTypeTemplateParmExpr>(statement))
    return true;
  if (const auto *name = dyn_cast<DeclRefExpr>(statement)) {
    const auto *variable = dyn_cast<VarDecl>(name->getDecl());
    if (!variable)
      return isa<EnumConstantDecl, NonTypeTemplateParmDecl, FunctionDecl, FieldDecl>(
          name->getDecl());
    return variable->getType().isConstQualified() && variable->getInit() &&
           !isa<ParmVarDecl>(variable) &&
           (variable->isConstexpr() ||
            (depth != constantLimit && looksConstant(variable->getInit(), depth + 1)));
  }
  const auto *unary = dyn_cast<UnaryOperator>(statement);
  const auto *binary = dyn_cast<BinaryOperator>(statement);
  const bool isPure =
      (unary && !unary->isIncrementDecrementOp()) || (binary && !binary->isAssignmentOp()) ||
      isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral, CXXBoolLiteralExpr,
          CXXNullPtrLiteralExpr, GNUNullExpr, CXXScalarValueInitExpr, ImplicitValueInitExpr,
          ParenExpr, ParenListExpr, InitListExpr, FullExpr, CastExpr, ConditionalOperator,
          ArraySubscriptExpr, MemberExpr, CXXFoldExpr, CXXUnresolvedConstructExpr,
          DependentScopeDeclRefExpr, UnresolvedLookupExpr>(statement);
  return isPure && llvm::all_of(statement->children(), [depth](const Stmt *child) {
           return !child || looksConstant(child, depth);
         });
}

} // namespace

bool looksConstant(const Stmt *statement) { return looksConstant(statement, 0); }

bool hasMutableParts(QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record && record->hasDefinition() && record->hasMutableFields();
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
