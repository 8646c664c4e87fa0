//===- Defaults.cpp - What a call or a list leaves unwritten --------------===//

#include "analysis/Defaults.h"

#include "analysis/Moves.h"
#include "analysis/Sinks.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace decoro {
namespace {

/// An empty object with no destructor to speak of, such as an allocator, cannot dangle to any
/// effect.
bool isInert(QualType type, const Body &body) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && record->isEmpty() &&
         body.judge.accepts([type](Evidence &read) { return isPlainValue(type, read); });
}

} // namespace

Asked askedBy(const Stmt *statement) {
  if (!statement || isa<LambdaExpr>(statement))
    return Asked::Nothing;
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(statement))
    return askedBy(argument->getExpr());
  if (const auto *member = dyn_cast<CXXDefaultInitExpr>(statement))
    return askedBy(member->getExpr());
  if (const auto *asking = dyn_cast<SourceLocExpr>(statement))
    return llvm::is_contained({SourceLocIdentKind::Function, SourceLocIdentKind::FuncSig,
                               SourceLocIdentKind::SourceLocStruct},
                              asking->getIdentKind())
               ? Asked::Function
               : Asked::Line;
  Asked most = Asked::Nothing;
  for (const Stmt *child : statement->children())
    most = std::max(most, askedBy(child));
  return most;
}

SourceLocation placeOfDefaults(const Expr *core) {
  for (const Stmt *child : callIn(core)->children())
    if (const auto *argument = dyn_cast_if_present<CXXDefaultArgExpr>(child))
      return argument->getUsedLocation().isValid() ? argument->getUsedLocation()
                                                   : core->getExprLoc();
    else if (const auto *member = dyn_cast_if_present<CXXDefaultInitExpr>(child))
      return member->getUsedLocation();
  return core->getExprLoc();
}

bool missesNoArgument(const Expr *call, const Body &body) {
  return llvm::all_of(invocationsOf(call), [&](const Invocation &invocation) {
    return llvm::all_of(invocation.byAddress(), [&](unsigned position) {
      return body.judge.accepts(
          [&](Evidence &read) { return diesUnseen(invocation, position, read); });
    });
  });
}

bool isConstantValue(const Stmt *statement, const ASTContext &ast) {
  const auto *expr = dyn_cast<Expr>(statement);
  return expr && expr->isPRValue() && !expr->isValueDependent() && expr->isCXX11ConstantExpr(ast);
}

bool hasTemporary(const Stmt *statement, const Body &body) {
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(statement))
    return hasTemporary(argument->getExpr(), body);
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(statement);
      temporary && !isInert(temporary->getType(), body))
    return true;
  if (const auto *expr = dyn_cast<Expr>(statement); expr && !missesNoArgument(expr, body))
    return true;
  return !isa<LambdaExpr>(statement) && llvm::any_of(statement->children(), [&](const Stmt *child) {
    return child && hasTemporary(child, body);
  }) && !isConstantValue(statement, body.ast);
}

const Expr *callIn(const Expr *core) {
  const auto *cast = dyn_cast<CXXFunctionalCastExpr>(core);
  return cast ? cast->getSubExpr()->IgnoreImplicit() : core;
}

Operands defaultsToWrite(const Expr *core, Defaults wanted, const Body &body) {
  auto defaults = defaultArgumentsOf(callIn(core));
  while (!defaults.empty() && wanted != Defaults::All &&
         askedBy(defaults.back()) == Asked::Nothing &&
         !(wanted == Defaults::Temporaries && hasTemporary(defaults.back(), body)))
    defaults.pop_back();
  return llvm::map_to_vector<2>(
      defaults, [](const CXXDefaultArgExpr *argument) { return operandAt(argument->getExpr()); });
}

bool hasMemberTemporary(const Stmt *list, const Body &body) {
  const auto isPlain = [&](QualType type) {
    return body.judge.accepts([type](Evidence &read) { return isPlainValue(type, read); });
  };
  return isa<InitListExpr, CXXParenListInitExpr>(list) &&
         llvm::any_of(list->children(), [&](const Stmt *member) {
           const auto *byDefault = dyn_cast_if_present<CXXDefaultInitExpr>(member);
           if (!byDefault)
             return member && hasMemberTemporary(member, body);
           // A number, or a class of the standard library's with a destructor, owns what it has.
           const QualType type = byDefault->getField()->getType();
           if (!type->isArithmeticType() && !(type.isDestructedType() && type->isRecordType() &&
                                              isStandard(*type->getAsCXXRecordDecl())))
             return hasTemporary(byDefault->getExpr(), body);
           for (SmallVector<const Stmt *> open{byDefault->getExpr()}; !open.empty();) {
             const Stmt *part = open.pop_back_val();
             if (const auto *made = dyn_cast_if_present<MaterializeTemporaryExpr>(part);
                 made && !isPlain(made->getType()))
               return true;
             if (part && !isa<LambdaExpr>(part))
               llvm::append_range(open, part->children());
           }
           return false;
         });
}

bool hasDefaultTemporaries(const Use &use, const Body &body) {
  return hasMemberTemporary(callIn(use.core), body) ||
         llvm::any_of(defaultArgumentsOf(callIn(use.core)),
                      [&](const Expr *argument) { return hasTemporary(argument, body); });
}

bool hasDefaultTemporaries(const Expr *core, const Body &body) {
  return llvm::any_of(body.facts.usesOf(core),
                      [&](const Use &use) { return hasDefaultTemporaries(use, body); });
}

void refuseDefault(const Body &body, TokenRange call, const FunctionDecl *instance) {
  body.refuse(call,
              "a default argument of this call is a temporary that must outlive a "
              "suspension, and it cannot be written out here",
              "pass that argument explicitly", instance);
}

} // namespace decoro
