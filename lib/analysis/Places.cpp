//===- Places.cpp - Expressions that may be written again -----------------===//
//
// A *place* needs no slot for its address, because that is a fixed distance from the address of a
// variable or from `this`. A reference member is none, since its owner may be gone or replaced by
// the next resume. Nor is a thread_local, since that resume may be on another thread.
//
//===----------------------------------------------------------------------===//

#include "analysis/Places.h"

#include "analysis/Body.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace decoro {
namespace {

/// The operand of std::move, std::forward or the like.
const Expr *forwardedBy(const CallExpr &call) {
  static constexpr StringRef names[] = {"move", "forward", "as_const"};
  return llvm::is_contained(names, standardFunctionOf(call)) && call.getNumArgs() == 1
             ? call.getArg(0)
             : nullptr;
}

/// The operand of a cast that changes only the value category or the qualifiers.
const Expr *forwardedBy(const CXXStaticCastExpr &cast) {
  const QualType target = cast.getTypeAsWritten();
  const Expr *from = cast.getSubExprAsWritten();
  const bool isReference = target->isReferenceType() || isa<DecltypeType>(target);
  return from->isGLValue() && isReference &&
                 from->getType().getCanonicalType().getUnqualifiedType() ==
                     target.getNonReferenceType().getCanonicalType().getUnqualifiedType()
             ? from
             : nullptr;
}

/// Whether `expr` is a chain of names, each of which `accepts` takes.
bool isChain(const Expr *expr, llvm::function_ref<bool(const Expr *)> accepts) {
  const Operand operand = operandAt(expr);
  expr = operand.core;
  if (llvm::any_of(operand.wrappers, llvm::IsaPred<CallExpr, CXXConstructExpr>) ||
      !llvm::all_of(operand.wrappers, accepts) || !accepts(expr))
    return false;
  const auto isLink = [accepts](const Expr *inner) { return inner && isChain(inner, accepts); };
  const auto isThis = [accepts](const Expr *base) {
    return isa<CXXThisExpr>(base->IgnoreParenImpCasts()) &&
           llvm::all_of(operandAt(base).wrappers, accepts);
  };
  if (const auto *member = dyn_cast<MemberExpr>(expr))
    return member->isArrow() ? isThis(member->getBase()) : isLink(member->getBase());
  if (const auto *member = dyn_cast<CXXDependentScopeMemberExpr>(expr))
    return member->isImplicitAccess() ||
           (member->isArrow() ? isThis(member->getBase()) : isLink(member->getBase()));
  if (const auto *parentheses = dyn_cast<ParenExpr>(expr))
    return isLink(parentheses->getSubExpr());
  if (const auto *expansion = dyn_cast<PackExpansionExpr>(expr))
    return isLink(expansion->getPattern());
  if (const auto *unary = dyn_cast<UnaryOperator>(expr))
    return (unary->getOpcode() == UO_Deref && isa<CXXThisExpr>(unary->getSubExpr())) ||
           (unary->getOpcode() == UO_AddrOf && isa<OverloadExpr>(unary->getSubExpr()));
  if (const auto *call = dyn_cast<CallExpr>(expr))
    return isLink(forwardedBy(*call));
  if (const auto *cast = dyn_cast<CXXStaticCastExpr>(expr))
    return isLink(forwardedBy(*cast));
  if (const auto *name = dyn_cast<DeclRefExpr>(expr))
    return name->isGLValue();
  return isa<OverloadExpr, DependentScopeDeclRefExpr, StringLiteral, PredefinedExpr>(expr);
}

bool isFixed(const Expr *link);

bool isFixedEntity(const ValueDecl &decl) {
  if (const auto *variable = dyn_cast<VarDecl>(&decl))
    return variable->getTLSKind() == VarDecl::TLS_None && !variable->hasAttr<CUDASharedAttr>();
  if (const auto *field = dyn_cast<FieldDecl>(&decl))
    return !field->getType()->isReferenceType();
  // The name of a member's binding stands for the access to that member.
  if (const auto *binding = dyn_cast<BindingDecl>(&decl))
    return binding->getBinding() && (isa<ArraySubscriptExpr>(binding->getBinding()) ||
                                     isChain(binding->getBinding(), isFixed));
  return isa<FunctionDecl, EnumConstantDecl, NonTypeTemplateParmDecl, TemplateParamObjectDecl>(
      decl);
}

bool isFixed(const Expr *link) {
  if (const auto *name = dyn_cast<DeclRefExpr>(link))
    return isFixedEntity(*name->getDecl());
  if (const auto *member = dyn_cast<MemberExpr>(link))
    return isFixedEntity(*member->getMemberDecl());
  return !findsVirtualBase(link) && !isa<CXXDependentScopeMemberExpr>(link);
}

/// Whether no reference could keep it. `T::name` may be a set of overloads.
bool hasNoAddress(const Expr *expr) {
  expr = expr->IgnoreParenImpCasts();
  return expr->refersToBitField() || expr->getType()->isFunctionType() || expr->isPRValue() ||
         isa<OverloadExpr, DependentScopeDeclRefExpr>(expr) || isPackedMember(expr);
}

} // namespace

bool isName(const Expr *expr) {
  return isChain(expr, [](const Expr *) { return true; });
}

bool isPlace(const Expr *expr, const Body &body) {
  if (const auto *expansion = dyn_cast<PackExpansionExpr>(expr))
    expr = operandAt(expansion->getPattern()).core;
  const auto isProved = [&](const Expr *version) {
    return isChain(version, isFixed) && (body.options.shortcuts || hasNoAddress(version));
  };
  const ArrayRef<Use> uses = body.facts.usesOf(expr);
  if (uses.empty() || !expr->isInstantiationDependent())
    return isProved(expr);
  return isName(expr) && llvm::all_of(uses, [&](const Use &use) {
           // An instance has resolved a set of overloads, or the address of one, to a function.
           return isa<OverloadExpr, UnaryOperator>(expr->IgnoreParens()) || isProved(use.core) ||
                  (isa<DeclRefExpr>(use.core) && use.core->isPRValue());
         });
}

bool findsVirtualBase(const Expr *cast) {
  const auto *conversion = dyn_cast<CastExpr>(cast);
  return conversion && llvm::any_of(conversion->path(),
                                    [](const CXXBaseSpecifier *base) { return base->isVirtual(); });
}

bool isPackedMember(const Expr *expr) {
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(expr->IgnoreParenImpCasts()))
    return element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() &&
           isPackedMember(element->getBase());
  const auto *member = dyn_cast<MemberExpr>(expr->IgnoreParenImpCasts());
  const auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  if (!field || field->getType()->isReferenceType() || field->getType()->isDependentType())
    return false;
  // GCC packs neither what needs no alignment, nor a class that is not plain old data.
  const ASTContext &ast = field->getASTContext();
  if (ast.getTypeAlignInChars(field->getType()).isOne() || !field->getType().isCXX98PODType(ast))
    return false;
  return field->hasAttr<PackedAttr>() || field->getParent()->hasAttr<PackedAttr>() ||
         (!member->isArrow() && isPackedMember(member->getBase()));
}

} // namespace decoro
