//===- ByValue.cpp - What an object that is passed by value can bear ------===//

#include "analysis/ByValue.h"

#include "analysis/Moves.h"
#include "analysis/Sinks.h"

using namespace clang;

namespace decoro {
namespace {

/// Whether <decoro/in_place.h> can tell, on every compiler, how an object of this type is passed.
bool hasEvidentPassing(QualType type, Sema &sema) {
  CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record)
    return true;
  record = record->getDefinition();
  const auto isUsable = [](const CXXConstructorDecl *each) {
    return each->getAccess() == AS_public && !each->isDeleted();
  };
  const auto isOdd = [&](const CXXConstructorDecl *each) {
    unsigned qualifiers = 0;
    return (each->isCopyConstructor(qualifiers) && qualifiers != Qualifiers::Const) ||
           (each->isCopyOrMoveConstructor() && !each->isDeleted() && !isUsable(each));
  };
  if (record->hasNonTrivialDestructor())
    return !record->canPassInRegisters();
  const auto copiesConstants = [&](const CXXConstructorDecl *each) {
    unsigned qualifiers = 0;
    return each->isCopyConstructor(qualifiers) && qualifiers == Qualifiers::Const && isUsable(each);
  };
  if (!record->canPassInRegisters() && record->hasNonTrivialCopyConstructor() &&
      llvm::any_of(record->ctors(), copiesConstants))
    return true;
  // With no move constructor, a template may be the better match for an rvalue.
  const auto movesTrivially = [&] {
    const CXXConstructorDecl *chosen = sema.LookupMovingConstructor(record, 0);
    return chosen && chosen->isTrivial();
  };
  return llvm::none_of(record->ctors(), isOdd) &&
         (!record->canPassInRegisters() ||
          (!record->hasNonTrivialCopyConstructor() && !record->hasNonTrivialMoveConstructor() &&
           (record->hasMoveConstructor() || movesTrivially())));
}

} // namespace

bool canPassInPlace(const Invocation &invocation, const Body &body) {
  return !invocation.type->isVariadic() && invocation.type->getCallConv() == CC_C &&
         !invocation.type->getMethodQuals().hasVolatile() &&
         llvm::all_of(invocation.type->param_types(),
                      [&](QualType type) { return hasEvidentPassing(type, body.sema); });
}

bool isByAddress(const Use &use) {
  return use.outer()->isPRValue() && isPassedByAddress(use.outer()->getType());
}

bool mayMissArguments(const Expr *call, const Body &body) {
  return llvm::any_of(invocationsOf(call), [&](const Invocation &invocation) {
    return llvm::any_of(invocation.byAddress(), [&](unsigned position) {
      return !body.judge.allowsShortcut(
          [&](Evidence &read) { return diesUnseen(invocation, position, read); });
    });
  });
}

bool mayMissArguments(ArrayRef<Use> calls, const Body &body) {
  return llvm::any_of(calls, [&](const Use &use) { return mayMissArguments(use.core, body); });
}

void requireUnseenDeaths(const Body &body, const Expr *call, TokenRange where,
                         const FunctionDecl *instance, ArrayRef<const Expr *> copied) {
  for (const Invocation &invocation : invocationsOf(call))
    for (const unsigned position : invocation.byAddress())
      if (!llvm::is_contained(copied, invocation.arguments[position]) &&
          !body.judge.accepts(
              [&](Evidence &read) { return diesUnseen(invocation, position, read); }))
        return body.refuse(
            where,
            "a '" + invocation.type->getParamType(position).getAsString() +
                "' is passed by value here, and would be destroyed before the end of the "
                "full-expression, which this callee could notice",
            "give the result a variable of its own, before the statement that suspends", instance);
}

SmallVector<const Expr *> argumentsToCopy(const Expr *core, const Body &body) {
  SmallVector<const Expr *> operands, arguments;
  const ArrayRef<Use> calls = body.facts.usesOf(core);
  for (const Operand &operand : body.syntax.operandsOf(core)) {
    const ArrayRef<Use> uses = body.facts.usesOf(operand.core);
    const auto isCopied = [&](const Use &use, const Use &call) {
      return llvm::any_of(invocationsOf(call.core), [&](const Invocation &invocation) {
        const unsigned position =
            llvm::find(invocation.arguments, use.outer()) - invocation.arguments.begin();
        return llvm::is_contained(invocation.byAddress(), position) &&
               isSharedOwner(use.outer()->getType()) && body.judge.accepts([&](Evidence &read) {
                 return isOnlyCopied(invocation, position, read);
               });
      });
    };
    if (uses.empty() || !llvm::all_of_zip(uses, calls, isCopied))
      continue;
    operands.push_back(operand.core);
    for (const Use &use : uses)
      arguments.push_back(use.outer());
  }
  for (const Use &call : calls)
    requireUnseenDeaths(body, call.core, body.rangeOf(core), call.instance, arguments);
  return operands;
}

bool prefersNoMove(const Operand &operand, const Body &body) {
  return llvm::any_of(body.facts.usesOf(patternOf(operand.core)), [&](const Use &use) {
    return isByAddress(use) && !body.judge.allowsShortcut([&](Evidence &read) {
      return isMoveUnobservable(use.outer()->getType(), read);
    });
  });
}

bool mustNotMove(const Plan &plan, const Body &body) {
  return !plan.object.isNull() &&
         !body.judge.accepts([&](Evidence &read) { return isMoveUnobservable(plan.object, read); });
}

bool isDirect(const Operand &operand, const Body &body) {
  return llvm::none_of(operand.wrappers, llvm::IsaPred<CXXConstructExpr, CallExpr>) &&
         mustNotMove(planFor(operand, body.ast), body);
}

bool initializesDirectly(const Expr *core, const Body &body) {
  return llvm::any_of(body.facts.usesOf(core), [&](const Use &use) { return isDirect(use, body); });
}

void refuseGainedMove(const Body &body, TokenRange where, const FunctionDecl *instance) {
  body.refuse(where,
              "this value is passed by value and is ready before a suspension, so it would "
              "gain a move that the program could notice",
              "give it a variable, or a std::tuple for a pack, and pass that with std::move",
              instance);
}

} // namespace decoro
